#include <fmt/core.h>

#include <krylite/krylite.hpp>

#include "commands.hpp"
#include "formats.hpp"
#include "matrix_source.hpp"
#include "report.hpp"

namespace krylite::cli {
namespace {

// Both write Y, and return what the report says of it.

template <scalar T>
report multiply_dense(queue& q, const arguments& given, const csr<T>& A, const block<T>& X) {
  block<T> Y(q, given.transpose ? A.cols() : A.rows(), X.cols());
  with_format(q, A, given.format, [&](const linear_operator<T>& stored) {
    given.transpose ? multiply(q, transposed(stored), X, Y) : multiply(q, stored, X, Y);
  });
  write_matrix_market(q, Y, *given.output);
  return {{"vectors", Y.cols()}};
}

template <scalar T>
report multiply_sparse(queue& q, const arguments& given, const csr<T>& A, const csr<T>& X) {
  const csr_matrix<T> Y = given.transpose ? multiply(q, transpose(q, A), X) : multiply(q, A, X);
  write_matrix_market(q, Y, *given.output);
  return {{"result_rows", Y.rows()}, {"result_cols", Y.cols()}, {"result_nnz", Y.nnz()}};
}

}  // namespace

int run_multiply(queue& q, const arguments& given) {
  matrix_source source(given.matrix);
  matrix_market_file x_file(*given.operand);
  const matrix_market_header& x_header = x_file.header();
  const bool is_sparse = x_header.format == matrix_market_header::format_kind::coordinate;
  if (is_sparse && given.format != "auto" && given.format != "csr") {
    throw invalid_argument(
        fmt::format("{}: X is a sparse matrix, so A must be stored as csr, not as {}",
                    *given.operand, given.format));
  }

  return with_scalar_for(source.header(), &x_header, [&]<scalar T>(T) {
    const csr_matrix<T> A = source.load<T>(q);
    if (x_header.rows != (given.transpose ? A.rows() : A.cols())) {
      throw invalid_argument(
          fmt::format("{}: A is {}x{}{} but X has {} rows", *given.operand, A.rows(), A.cols(),
                      given.transpose ? " before it is transposed," : "", x_header.rows));
    }
    report fields = describe(q, given.matrix, A);
    fields.update(is_sparse ? multiply_sparse(q, given, A, x_file.read_csr<T>(q))
                            : multiply_dense(q, given, A, x_file.read_block<T>(q)));
    if (given.json) print_json(fields);
    return exit_done;
  });
}

}  // namespace krylite::cli
