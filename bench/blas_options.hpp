#pragma once

#include <tuple>

#include <krylite/matrix_view.hpp>

namespace krylite::bench {

/// With `triangle` and `diagonal`, the options that each BLAS wrapper translates.
enum class operation { none, transpose, conjugate_transpose };

/// The one of four routines that is for T.
template <scalar T>
auto for_type(auto s, auto d, auto c, auto z) {
  return std::get<2 * complex_scalar<T> + (sizeof(real_t<T>) == 8)>(std::tuple(s, d, c, z));
}

}  // namespace krylite::bench
