// Dots and norms, summed in double precision and in a fixed order. The forms with a `result` write
// it to the queue's device and do not wait; the others return a number.
#pragma once

#include <initializer_list>
#include <span>

#include <krylite/memory.hpp>
#include <krylite/queue.hpp>
#include <krylite/selection.hpp>
#include <krylite/transfer.hpp>

namespace krylite {

template <class T>
struct vector_pair {
  vector_view<const T> x;
  vector_view<const T> y;
};

namespace detail {

/// The compiled form of the functions below.
template <scalar T>
struct reductions {
  using input = selected_view<const T>;

  static void dotc(queue& q, input x, input y, vector_view<T> result);
  static void dotc_pairs(queue& q, std::span<const vector_pair<T>> pairs, vector_view<T> result);
  static void two_norm(queue& q, input x, vector_view<real_t<T>> result);
};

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
template <readable X, scalar T = value_t<X>>
void dotc(queue& q, X&& x, in_selected<T> y, out_vector<T> result) {
  detail::reductions<T>::dotc(q, x, y, result);
}

template <readable X, scalar T = value_t<X>>
T dotc(queue& q, X&& x, in_selected<T> y) {
  return detail::awaited<T>(q, [&](auto result) { krylite::dotc(q, x, y, result); });
}

/// result[k] = pairs[k].x^H pairs[k].y. The vectors have one length, and may be shared by pairs.
template <writable_dense Result, scalar T = value_t<Result>>
void dotc_pairs(queue& q, std::type_identity_t<std::span<const vector_pair<T>>> pairs,
                Result&& result) {
  detail::reductions<T>::dotc_pairs(q, pairs, result);
}

template <writable_dense Result, scalar T = value_t<Result>>
void dotc_pairs(queue& q, std::type_identity_t<std::initializer_list<vector_pair<T>>> pairs,
                Result&& result) {
  detail::reductions<T>::dotc_pairs(q, pairs, result);
}

/// result[j] = the Euclidean norm of column j. It overflows or underflows only if the norm does.
template <readable X, scalar T = value_t<X>>
void vector_two_norm(queue& q, X&& x, out_vector<real_t<T>> result) {
  detail::reductions<T>::two_norm(q, x, result);
}

template <readable X, scalar T = value_t<X>>
real_t<T> vector_two_norm(queue& q, X&& x) {
  return detail::awaited<real_t<T>>(q,
                                    [&](auto result) { krylite::vector_two_norm(q, x, result); });
}

}  // namespace krylite
