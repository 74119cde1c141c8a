#include <krylite/operator.hpp>

#include "runtime/check.hpp"
#include "runtime/portable.hpp"
#include "sparse/composed.hpp"

namespace krylite {

void detail::refuse_transpose() { fail("multiply: this operator has no transposed product"); }

template <scalar T>
void transposed_operator<T>::apply_transposed(queue& q, block_view<const T> x, block_view<T> y,
                                              const epilogue<T>& steps,
                                              conjugation elements) const {
  if (real_scalar<T> || elements == elements_) return A_->apply(q, x, y, steps);
  detail::apply_in_two_passes(
      q, x, y, steps, conjugation::conjugate,
      [&](block_view<const T> input, block_view<T> output) { A_->apply(q, input, output, {}); });
}

template <scalar T>
bool transposed_operator<T>::diagonal(queue& q, vector_view<T> d) const {
  if (rows() != cols() || !A_->diagonal(q, d)) return false;
  if (elements_ == conjugation::conjugate) conjugate(q, d);
  return true;
}

KRYLITE_INSTANTIATE_CLASS(transposed_operator);

}  // namespace krylite
