// Dots and norms, summed in double precision and in a fixed order. The forms with a `result` write
// one element for each column to the queue's device and do not wait; the others return a number.
#pragma once

#include <krylite/memory.hpp>
#include <krylite/queue.hpp>
#include <krylite/transfer.hpp>
#include <krylite/view.hpp>

namespace krylite {

namespace detail {

template <scalar T>
void dotc(queue& q, block_view<const T> x, block_view<const T> y, vector_view<T> result);
template <scalar T>
void vector_two_norm(queue& q, block_view<const T> x, vector_view<real_t<T>> result);

/// Runs a reduction to one number in scratch memory, and waits for it.
template <class T, class Reduction>
T awaited(queue& q, Reduction reduce_into) {
  scratch frame(q);
  const vector_view<T> result = frame.take<T>(1);
  reduce_into(result);
  T value{};
  krylite::copy(q, result, vector_view(device::cpu(), &value, 1));
  return value;
}

}  // namespace detail

/// result[j] = sum over i of conj(x(i, j)) y(i, j)
template <dense X, scalar T = value_t<X>>
void dotc(queue& q, X&& x, in_block<T> y, out_vector<T> result) {
  detail::dotc<T>(q, x, y, result);
}

template <dense X, scalar T = value_t<X>>
T dotc(queue& q, X&& x, in_vector<T> y) {
  return detail::awaited<T>(q, [&](auto result) { detail::dotc<T>(q, x, y, result); });
}

/// result[j] = the Euclidean norm of column j. It overflows or underflows only if the norm does.
template <dense X, scalar T = value_t<X>>
void vector_two_norm(queue& q, X&& x, out_vector<real_t<T>> result) {
  detail::vector_two_norm<T>(q, x, result);
}

template <dense X, scalar T = value_t<X>>
real_t<T> vector_two_norm(queue& q, X&& x) {
  return detail::awaited<real_t<T>>(q,
                                    [&](auto result) { detail::vector_two_norm<T>(q, x, result); });
}

}  // namespace krylite
