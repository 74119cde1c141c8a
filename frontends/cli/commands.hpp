// The three commands. Each returns its exit status, or throws.
#pragma once

#include <optional>
#include <string>

#include <krylite/queue.hpp>
#include <krylite/solve.hpp>

namespace krylite::cli {

inline constexpr int exit_done = 0;
inline constexpr int exit_not_converged = 1;
inline constexpr int exit_error = 2;

struct arguments {
  std::string matrix;
  /// X of a product, or b of a solve.
  std::optional<std::string> operand;
  std::optional<std::string> output;
  std::string format = "auto";
  bool transpose = false;
  solve_options solver;
  bool json = false;
};

int run_info(queue& q, const arguments& given);
int run_multiply(queue& q, const arguments& given);
int run_solve(queue& q, const arguments& given);

}  // namespace krylite::cli
