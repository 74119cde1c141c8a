#include <krylite/matrix_free.hpp>

#include "runtime/portable.hpp"
#include "sparse/composed.hpp"
#include "sparse/format.hpp"
#include "sparse/stencil.hpp"

namespace krylite {

template <scalar T>
three_point_stencil<T>::three_point_stencil(device where, index_t n, const weights& stencil)
    : location_(where), n_(n), weights_(stencil) {
  if (n < 0) detail::fail("three_point_stencil: there cannot be {} points", n);
}

template <scalar T>
void three_point_stencil<T>::apply(queue& q, block_view<const T> x, block_view<T> y,
                                   const epilogue<T>& steps) const {
  using detail::native;
  detail::with_epilogue(q, x, y, steps, [&](auto on, const auto& kernel_steps) {
    detail::stencil_product(on, native(weights_.below), native(weights_.centre),
                            native(weights_.above), kernel_steps);
  });
}

template <scalar T>
void three_point_stencil<T>::apply_transposed(queue& q, block_view<const T> x, block_view<T> y,
                                              const epilogue<T>& steps,
                                              conjugation elements) const {
  const auto mirrored = [&](T weight) {
    if constexpr (complex_scalar<T>) {
      if (elements == conjugation::conjugate) return std::conj(weight);
    }
    return weight;
  };
  const weights stencil{mirrored(weights_.above), mirrored(weights_.centre),
                        mirrored(weights_.below)};
  three_point_stencil(location_, n_, stencil).apply(q, x, y, steps);
}

template <scalar T>
bool three_point_stencil<T>::diagonal(queue& q, vector_view<T> d) const {
  detail::check_diagonal(q, *this, d, {"", vector_view<T>()});
  fill(q, weights_.centre, d);
  return true;
}

template <scalar T>
callback_operator<T>::callback_operator(device where, index_t rows, index_t cols, product forward,
                                        product transposed)
    : location_(where),
      rows_(rows),
      cols_(cols),
      forward_(std::move(forward)),
      transposed_(std::move(transposed)) {
  if (rows < 0 || cols < 0) detail::fail("callback_operator: it cannot be {}x{}", rows, cols);
  if (!forward_) detail::fail("callback_operator: the function is empty");
}

template <scalar T>
void callback_operator<T>::apply(queue& q, block_view<const T> x, block_view<T> y,
                                 const epilogue<T>& steps) const {
  detail::apply_in_two_passes(q, x, y, steps, std::bind_front(std::cref(forward_), std::ref(q)));
}

template <scalar T>
void callback_operator<T>::apply_transposed(queue& q, block_view<const T> x, block_view<T> y,
                                            const epilogue<T>& steps, conjugation elements) const {
  if (!transposed_) detail::refuse_transpose();
  detail::apply_in_two_passes(q, x, y, steps, elements,
                              std::bind_front(std::cref(transposed_), std::ref(q)));
}

KRYLITE_INSTANTIATE_CLASS(three_point_stencil);
KRYLITE_INSTANTIATE_CLASS(callback_operator);

}  // namespace krylite
