// Element-wise operations on vectors and blocks. Operands have one shape, in any layouts, and are
// on the queue's device. An input is the output itself or does not overlap it. None waits.
#pragma once

#include <krylite/coefficient.hpp>
#include <krylite/queue.hpp>
#include <krylite/view.hpp>

namespace krylite {

namespace detail {
template <scalar T>
void fill(queue& q, const coefficient<T>& value, block_view<T> y);
template <scalar T>
void axpby(queue& q, const coefficient<T>& a, block_view<const T> x, const coefficient<T>& b,
           block_view<T> y);
}  // namespace detail

/// y = value
template <writable_dense Y, scalar T = value_t<Y>>
void fill(queue& q, const in_coefficient<T>& value, Y&& y) {
  detail::fill<T>(q, value, y);
}

/// y = a x + b y. Where b is zero, y is not read.
template <writable_dense Y, scalar T = value_t<Y>>
void axpby(queue& q, const in_coefficient<T>& a, in_block<T> x, const in_coefficient<T>& b, Y&& y) {
  detail::axpby<T>(q, a, x, b, y);
}

}  // namespace krylite
