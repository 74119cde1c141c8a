#include <krylite/solve.hpp>

#include <algorithm>
#include <cmath>

#include "runtime/backend.hpp"
#include "runtime/check.hpp"
#include "runtime/portable.hpp"
#include "solvers/cg.hpp"

namespace krylite {
namespace {

template <scalar T>
detail::solve_settings checked_settings(const detail::checker& check, const linear_operator<T>& A,
                                        vector_view<const T> b, vector_view<T> x,
                                        const solve_options& options) {
  const index_t n = A.rows();
  check.require(A.cols() == n, "A is {}x{}, but must be square", n, A.cols());
  check.require(b.size() == n, "A is {0}x{0} but b has {1} rows", n, b.size());
  check.require(x.size() == n, "A is {0}x{0} but x has {1} rows", n, x.size());
  check.on_device("A", A.location());
  check.input({"b", b});
  check.output({"x", x});
  check.disjoint({"x", x}, {"b", b});

  const detail::solve_settings settings{
      .tolerance = options.tolerance.value_or(std::same_as<real_t<T>, float> ? 1e-4 : 1e-8),
      .absolute_tolerance = options.absolute_tolerance,
      .max_iterations = options.max_iterations.value_or(std::max<index_t>(1000, 10 * n)),
      .preconditioner = options.preconditioner,
      .progress = options.progress};
  for (const double tolerance : {settings.tolerance, settings.absolute_tolerance}) {
    check.require(std::isfinite(tolerance) && tolerance >= 0,
                  "a tolerance must be finite and not negative, but is {}", tolerance);
  }
  check.require(settings.max_iterations >= 0, "max_iterations is negative: {}",
                settings.max_iterations);
  return settings;
}

}  // namespace

std::string_view to_string(stop_reason reason) {
  switch (reason) {
    case stop_reason::converged:
      return "converged";
    case stop_reason::iteration_limit:
      return "iteration limit";
    case stop_reason::stagnation:
      return "stagnation";
    case stop_reason::indefinite:
      return "indefinite";
    case stop_reason::breakdown:
      return "breakdown";
    case stop_reason::non_finite_input:
      return "non-finite input";
  }
  return "unknown";
}

template <scalar T>
solve_result cg(queue& q, const linear_operator<T>& A, in_vector<T> b, out_vector<T> x,
                const solve_options& options) {
  const auto settings = checked_settings(detail::checker("cg", q), A, b, x, options);
  return detail::dispatch(q, [&](auto on) { return detail::run_cg(on, A, b, x, settings); });
}

KRYLITE_INSTANTIATE(cg);

}  // namespace krylite
