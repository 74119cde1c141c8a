// The test that runs on the device after each iteration. It watches the recurrence's residual,
// which is cheap but drifts from the true one, so it never declares success: it only pauses the
// iteration for the host to look (judge.hpp).
#pragma once

#include <algorithm>

#include <krylite/scalar.hpp>

#include "runtime/number.hpp"

namespace krylite::detail {

enum class pause {
  none,
  /// The estimate has reached the target.
  arrived,
  /// The estimate is rising from a low worth keeping.
  rebound,
  iteration_limit,
  /// The estimate is running away from its low, as on a singular matrix.
  diverged,
  indefinite,
  breakdown,
};

/// Residuals here are the larger of the plain and the scaled relative residual.
struct monitor {
  pause reason = pause::none;
  /// The flag that makes the iteration's kernels do nothing.
  int paused = 0;
  index_t iterations = 0;
  index_t max_iterations = 0;
  double target = 0;
  /// The true residual of the best iterate kept so far.
  double best = 0;
  double estimate = 0;
  double lowest = 0;

  constexpr void pause_for(pause why) {
    reason = why;
    paused = why != pause::none;
  }

  constexpr void count_iteration(double new_estimate) {
    ++iterations;
    estimate = new_estimate;
    lowest = std::min(lowest, estimate);
    if (!is_finite(estimate)) {
      pause_for(pause::breakdown);
    } else if (estimate <= target) {
      pause_for(pause::arrived);
    } else if (iterations >= max_iterations) {
      pause_for(pause::iteration_limit);
    } else if (estimate > 1.5 * lowest && estimate < best / 2) {
      // Each such pause halves `best`, so a solve has few, and none if it converges steadily.
      pause_for(pause::rebound);
    }
  }
};

}  // namespace krylite::detail
