// Element-wise operations on vectors, blocks and selected views. Operands have one shape, in any
// layouts, and are on the queue's device. An input is the output itself or does not overlap it.
// Each call is one pass over memory, and does not wait.
#pragma once

#include <cstdint>

#include <krylite/coefficient.hpp>
#include <krylite/queue.hpp>
#include <krylite/selection.hpp>

namespace krylite {

namespace detail {

/// The compiled form of the functions below.
template <scalar T>
struct elementwise {
  using factor = const coefficient<T>&;
  using input = selected_view<const T>;
  using output = selected_view<T>;
  using real_output = selected_view<real_t<T>>;

  static void fill(queue& q, factor value, output y);
  static void fill_random(queue& q, std::uint64_t seed, output y);
  static void copy(queue& q, input x, output y);
  static void conjugate(queue& q, output y);
  static void scale(queue& q, factor a, output y);
  static void axpy(queue& q, factor a, input x, output y);
  static void axpby(queue& q, factor a, input x, factor b, output y);
  static void axpbypcz(queue& q, factor a, input x, factor b, output y, factor c, input z);
  static void multiply_elements(queue& q, factor a, input x, input y, output z);
  static void split_complex(queue& q, input x, real_output re, real_output im);
};

}  // namespace detail

/// y = value
template <writable Y, scalar T = value_t<Y>>
void fill(queue& q, const in_coefficient<T>& value, Y&& y) {
  detail::elementwise<T>::fill(q, value, y);
}

/// Fills y with numbers that are uniform on (-0.5, 0.5], in real and imaginary part alike. Element
/// (i, j) depends on the seed, i and j alone: not on the device, the layout or the shape.
template <writable Y, scalar T = value_t<Y>>
void fill_random(queue& q, std::uint64_t seed, Y&& y) {
  detail::elementwise<T>::fill_random(q, seed, y);
}

/// y = x, where either is a selected view. transfer.hpp has the general `copy`.
template <readable X, writable Y, scalar T = value_t<Y>>
  requires(!dense<X> || !dense<Y>)
void copy(queue& q, X&& x, Y&& y) {
  detail::elementwise<T>::copy(q, x, y);
}

/// y = conj(y)
template <writable Y, scalar T = value_t<Y>>
void conjugate(queue& q, Y&& y) {
  detail::elementwise<T>::conjugate(q, y);
}

/// y = a y. Where a is zero, y is not read.
template <writable Y, scalar T = value_t<Y>>
void scale(queue& q, const in_coefficient<T>& a, Y&& y) {
  detail::elementwise<T>::scale(q, a, y);
}

/// y = a x + y
template <writable Y, scalar T = value_t<Y>>
void axpy(queue& q, const in_coefficient<T>& a, in_selected<T> x, Y&& y) {
  detail::elementwise<T>::axpy(q, a, x, y);
}

/// y = a x + b y. Where b is zero, y is not read.
template <writable Y, scalar T = value_t<Y>>
void axpby(queue& q, const in_coefficient<T>& a, in_selected<T> x, const in_coefficient<T>& b,
           Y&& y) {
  detail::elementwise<T>::axpby(q, a, x, b, y);
}

/// y = a x + b y + c z. Where b is zero, y is not read.
template <writable Y, scalar T = value_t<Y>>
void axpbypcz(queue& q, const in_coefficient<T>& a, in_selected<T> x, const in_coefficient<T>& b,
              Y&& y, const in_coefficient<T>& c, in_selected<T> z) {
  detail::elementwise<T>::axpbypcz(q, a, x, b, y, c, z);
}

/// z(i, j) = a x(i, j) y(i, j)
template <writable Z, scalar T = value_t<Z>>
void multiply_elements(queue& q, const in_coefficient<T>& a, in_selected<T> x, in_selected<T> y,
                       Z&& z) {
  detail::elementwise<T>::multiply_elements(q, a, x, y, z);
}

/// x = re + i im. No two of them overlap. For a real x, im becomes zero.
template <readable X, scalar T = value_t<X>>
void split_complex(queue& q, X&& x, out_selected<real_t<T>> re, out_selected<real_t<T>> im) {
  detail::elementwise<T>::split_complex(q, x, re, im);
}

}  // namespace krylite
