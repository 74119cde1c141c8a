// The work behind elementwise.hpp and reductions.hpp, on checked operands.
#pragma once

#include <krylite/coefficient.hpp>
#include <krylite/view.hpp>

namespace krylite::detail {

template <scalar T, class Backend>
struct block_kernels {
  static void fill(Backend on, const coefficient<T>& value, block_view<T> y);
  static void axpby(Backend on, const coefficient<T>& a, block_view<const T> x,
                    const coefficient<T>& b, block_view<T> y);
  static void dotc(Backend on, block_view<const T> x, block_view<const T> y, vector_view<T> result);
  static void two_norm(Backend on, block_view<const T> x, vector_view<real_t<T>> result);
};

}  // namespace krylite::detail
