#pragma once

#include "level2/solve.hpp"

namespace krylite::detail {

inline constexpr int widest_narrow_band = 4;

/// For a lower system with no more diagonals below the main one than that.
template <scalar T>
void narrow_solve(gpu_backend on, const triangular_system<native_t<T>>& system);

}  // namespace krylite::detail
