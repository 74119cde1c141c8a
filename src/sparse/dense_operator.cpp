#include <krylite/dense_operator.hpp>

#include <krylite/level2.hpp>
#include <krylite/tall_skinny.hpp>

#include "level2/stored_matrix.hpp"
#include "runtime/portable.hpp"
#include "sparse/composed.hpp"
#include "sparse/dense_product.hpp"
#include "sparse/format.hpp"

namespace krylite {
namespace {

/// Of a full matrix and several vectors. One that is tall or flat makes a tall-skinny product.
template <scalar T>
void block_product(queue& q, const matrix_view<const T>& A, block_view<const T> x, block_view<T> y,
                   const scaling<T>& factors) {
  constexpr index_t skinny = 64;
  const conjugation elements = real_scalar<T> ? conjugation::none : A.format().elements;
  if (A.rows() <= skinny) return inner_products(q, A.array().transposed(), x, y, factors, elements);
  if (elements == conjugation::none && A.cols() <= std::max(skinny, A.rows() / skinny)) {
    return matrix_product(q, A.array(), x, y, factors);
  }
  const epilogue<T> steps{.alpha = factors.alpha, .beta = factors.beta};
  detail::with_epilogue(q, x, y, steps, [&](auto on, const auto& kernel_steps) {
    detail::dense_block_product(on, detail::native(A.array()), elements, kernel_steps);
  });
}

template <scalar T>
void dense_product(queue& q, const matrix_view<const T>& A, block_view<const T> x, block_view<T> y,
                   const scaling<T>& factors) {
  // So many products with one vector are quicker than one with them all.
  const index_t few = q.location().is_gpu() ? 2 : 7;
  if (A.kind() == storage::full && x.cols() > few) return block_product(q, A, x, y, factors);
  for (index_t j = 0; j < x.cols(); ++j) {
    const auto own = [&](const coefficient<T>& a) -> coefficient<T> {
      if (!a.is_array() || a.values().size() == 1) return a;
      return a.values().subvector(j, 1);
    };
    matrix_vector_product(q, A, x.column(j), y.column(j), {own(factors.alpha), own(factors.beta)});
  }
}

}  // namespace

template <scalar T>
void dense_operator<T>::apply(queue& q, block_view<const T> x, block_view<T> y,
                              const epilogue<T>& steps) const {
  detail::check_outputs_avoid(q, {"A", A_.array()}, y, steps);
  if (detail::only_scales(steps)) return dense_product(q, A_, x, y, {steps.alpha, steps.beta});
  detail::apply_in_two_passes(q, x, y, steps, [&](block_view<const T> input, block_view<T> output) {
    dense_product(q, A_, input, output, {});
  });
}

template <scalar T>
void dense_operator<T>::apply_transposed(queue& q, block_view<const T> x, block_view<T> y,
                                         const epilogue<T>& steps, conjugation elements) const {
  dense_operator(elements == conjugation::none ? transposed(A_) : conjugate_transposed(A_))
      .apply(q, x, y, steps);
}

/// The diagonal of a full or band matrix has one stride. That of a packed one has not.
template <scalar T>
bool dense_operator<T>::diagonal(queue& q, vector_view<T> d) const {
  detail::check_diagonal(q, *this, d, {"A", A_.array()});
  if (A_.kind() == storage::packed) return false;
  const auto A = detail::stored_matrix_of(A_);
  const index_t n = std::min(rows(), cols());
  const vector_view<const T> elements(location(), reinterpret_cast<const T*>(A.data), n,
                                      n > 1 ? A.down.stride + A.across.stride : 1);
  copy(q, elements, d.subvector(0, n));
  fill(q, T{}, d.subvector(n, rows() - n));
  if (A.elements == conjugation::conjugate) conjugate(q, d);
  return true;
}

KRYLITE_INSTANTIATE_CLASS(dense_operator);

}  // namespace krylite
