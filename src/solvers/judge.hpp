// The host's half of the stopping test: what to do when the monitor has paused, given the true
// residual. It holds the one definition of "converged".
#pragma once

#include <algorithm>
#include <limits>
#include <optional>

#include <krylite/solve.hpp>

#include "solvers/monitor.hpp"

namespace krylite::detail {

class judge {
 public:
  struct verdict {
    std::optional<stop_reason> stop;
    /// Whether this iterate is the best so far.
    bool keep;
    /// Whether the recurrence must start again from the true residual.
    bool restart;
  };

  /// `threshold` bounds both relative residuals; `epsilon` is the precision of the vectors.
  judge(double threshold, double epsilon, index_t max_iterations)
      : threshold_(threshold), epsilon_(epsilon) {
    watch_.max_iterations = max_iterations;
    watch_.best = watch_.lowest = std::numeric_limits<double>::infinity();
  }

  /// The state in which the device is to go on.
  const monitor& watch() const { return watch_; }

  /// `seen` is the device's monitor, or watch() before the first iteration.
  verdict decide(const monitor& seen, double plain, double scaled) {
    watch_ = seen;
    const pause why = seen.reason;
    const bool finite = is_finite(plain) && is_finite(scaled);
    const double residual = std::max(plain, scaled);
    const bool keep = why == pause::none || (finite && residual < seen.best);
    if (keep) {
      watch_.best = residual;
      result_.residual = plain;
      result_.scaled_residual = scaled;
    }

    // A recurrence that has arrived while the true residual has not gets another start, but only
    // as long as that keeps paying.
    const bool drifted =
        why == pause::arrived || (why == pause::rebound && residual > 1.5 * seen.estimate);
    if (drifted) idle_restarts_ = residual < 0.8 * at_last_restart_ ? 0 : idle_restarts_ + 1;
    const bool restart = drifted || why == pause::none;
    if (restart) {
      at_last_restart_ = std::min(at_last_restart_, residual);
      watch_.estimate = watch_.lowest = residual;
      watch_.target =
          std::max(drifted ? threshold_ / 2 : threshold_, epsilon_ * std::min(residual, 1.0));
    }
    watch_.pause_for(pause::none);

    const std::optional<stop_reason> stop = reason_to_stop(why, finite, residual);
    result_.iterations = seen.iterations;
    if (stop) result_.reason = *stop;
    return {stop, keep, restart};
  }

  /// Describes the best iterate.
  const solve_result& result() const { return result_; }

 private:
  static constexpr int max_idle_restarts = 3;

  std::optional<stop_reason> reason_to_stop(pause why, bool finite, double residual) const {
    if (!finite) return why == pause::none ? stop_reason::non_finite_input : stop_reason::breakdown;
    if (residual <= threshold_) return stop_reason::converged;
    if (why == pause::indefinite) return stop_reason::indefinite;
    if (why == pause::breakdown) return stop_reason::breakdown;
    if (why == pause::diverged || idle_restarts_ >= max_idle_restarts)
      return stop_reason::stagnation;
    if (watch_.iterations >= watch_.max_iterations) return stop_reason::iteration_limit;
    return std::nullopt;
  }

  double threshold_;
  double epsilon_;
  monitor watch_;
  solve_result result_;
  double at_last_restart_ = std::numeric_limits<double>::infinity();
  int idle_restarts_ = 0;
};

}  // namespace krylite::detail
