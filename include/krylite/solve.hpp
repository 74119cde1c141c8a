// Iterative solution of A x = b.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include <krylite/operator.hpp>

namespace krylite {

enum class preconditioner {
  none,
  /// Divides by the magnitude of the diagonal, wherever that is known and not zero.
  jacobi,
};

struct solve_progress {
  index_t iterations = 0;
  /// The method's own estimate of the relative residual that must fall below the tolerance.
  double residual = 0;
};

struct solve_options {
  /// Relative to the norm of b. By default 1e-8 in double precision and 1e-4 in single.
  std::optional<double> tolerance{};
  /// A residual norm that is small enough, whatever the norm of b.
  double absolute_tolerance = 0;
  /// By default max(1000, 10 n).
  std::optional<index_t> max_iterations{};
  krylite::preconditioner preconditioner = krylite::preconditioner::jacobi;
  /// Called on the caller's thread every few iterations.
  std::function<void(const solve_progress&)> progress{};
};

enum class stop_reason {
  converged,
  iteration_limit,
  /// Rounding errors or a singular matrix keep the residual from falling further.
  stagnation,
  /// The matrix has eigenvalues of both signs.
  indefinite,
  /// The recurrence would divide by zero, or has overflowed.
  breakdown,
  /// A, b or the starting guess holds an Inf or a NaN.
  non_finite_input,
};

/// Such as "iteration limit".
std::string_view to_string(stop_reason reason);

struct solve_result {
  stop_reason reason = stop_reason::iteration_limit;
  index_t iterations = 0;
  /// |b - A x| / |b|, computed afresh from the x returned.
  double residual = 0;
  /// The same with the preconditioner applied to both vectors.
  double scaled_residual = 0;

  /// Whether both residuals are within the tolerance.
  bool converged() const { return reason == stop_reason::converged; }
};

/// Conjugate gradients, for a Hermitian matrix that is positive or negative definite. x holds the
/// starting guess and receives the solution or, on failure, the best iterate whose residual was
/// checked. Waits.
template <scalar T>
[[nodiscard]] solve_result cg(queue& q, const linear_operator<T>& A, in_vector<T> b,
                              out_vector<T> x, const solve_options& options = {});

}  // namespace krylite
