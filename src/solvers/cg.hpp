#pragma once

#include <krylite/solve.hpp>

namespace krylite::detail {

/// The options of a solve, checked and with their defaults filled in.
struct solve_settings {
  double tolerance;
  double absolute_tolerance;
  index_t max_iterations;
  krylite::preconditioner preconditioner;
  const std::function<void(const solve_progress&)>& progress;
};

template <scalar T, class Backend>
solve_result run_cg(Backend on, const linear_operator<T>& A, vector_view<const T> b,
                    vector_view<T> x, const solve_settings& settings);

}  // namespace krylite::detail
