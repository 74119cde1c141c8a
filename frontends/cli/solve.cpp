#include <cmath>

#include <fmt/core.h>

#include <krylite/krylite.hpp>

#include "commands.hpp"
#include "matrix_source.hpp"
#include "report.hpp"

namespace krylite::cli {
namespace {

std::string_view advice_for(stop_reason reason) {
  switch (reason) {
    case stop_reason::iteration_limit:
      return "raise --max-iterations, and check that A is symmetric or Hermitian";
    case stop_reason::stagnation:
      return "the tolerance may be too small for this matrix, or A singular or not symmetric";
    case stop_reason::non_finite_input:
      return "A or b holds an Inf or a NaN";
    default:
      return "CG needs a symmetric or Hermitian matrix whose eigenvalues have one sign";
  }
}

template <scalar T>
block<T> right_hand_side(queue& q, const csr<T>& A, std::optional<matrix_market_file>& file) {
  if (file) return file->read_block<T>(q);
  const vector<T> ones(q, A.cols(), 1);
  block<T> b(q, A.rows(), 1);
  multiply(q, A, ones, b);
  return b;
}

/// |x - ones| / |ones|
template <scalar T>
double error_from_ones(queue& q, const vector<T>& x) {
  vector<T> difference(q, x.size(), 1);
  axpby(q, 1, x, -1, difference);
  return vector_two_norm(q, difference) / std::sqrt(std::max<index_t>(x.size(), 1));
}

}  // namespace

int run_solve(queue& q, const arguments& given) {
  matrix_source source(given.matrix);
  std::optional<matrix_market_file> b_file;
  if (given.operand) b_file.emplace(*given.operand);
  const matrix_market_header* b_header = b_file ? &b_file->header() : nullptr;

  return with_scalar_for(source.header(), b_header, [&]<scalar T>(T) {
    const csr_matrix<T> A = source.load<T>(q);
    if (b_header != nullptr && (b_header->rows != A.rows() || b_header->cols != 1)) {
      throw invalid_argument(fmt::format("{0}: b is {1}x{2}, but must be {3}x1 as A has {3} rows",
                                         *given.operand, b_header->rows, b_header->cols, A.rows()));
    }
    const block<T> b = right_hand_side(q, A, b_file);
    vector<T> x(q, A.cols());

    q.wait();
    const stopwatch timer;
    const solve_result result = [&] {
      status_line status;
      solve_options options = given.solver;
      options.progress = [&](const solve_progress& now) {
        status.show(fmt::format("iteration {}   residual {:.2e}   {:.1f} s", now.iterations,
                                now.residual, timer.seconds()));
      };
      return cg(q, A, b.view().column(0), x, options);
    }();
    const double seconds = timer.seconds();

    report fields = describe(q, given.matrix, A);
    fields.update({{"method", "cg"},
                   {"converged", result.converged()},
                   {"reason", to_string(result.reason)},
                   {"iterations", result.iterations},
                   {"residual", result.residual},
                   {"scaled_residual", result.scaled_residual}});
    if (!b_file) fields["error"] = error_from_ones(q, x);
    fields["seconds"] = seconds;

    if (given.output) write_matrix_market(q, x, *given.output);
    given.json ? print_json(fields) : print_table(fields);
    if (result.converged()) return exit_done;
    fmt::print(stderr, "krylite: not converged ({}): {}\n", to_string(result.reason),
               advice_for(result.reason));
    return exit_not_converged;
  });
}

}  // namespace krylite::cli
