#include <fmt/core.h>

#include <krylite/krylite.hpp>

#include "commands.hpp"
#include "formats.hpp"
#include "matrix_source.hpp"
#include "report.hpp"

namespace krylite::cli {

int run_multiply(queue& q, const arguments& given) {
  matrix_source source(given.matrix);
  matrix_market_file x_file(*given.operand);
  const matrix_market_header& x_header = x_file.header();
  if (x_header.format == matrix_market_header::format_kind::coordinate && x_header.cols > 1) {
    throw invalid_argument(fmt::format(
        "{}: X is a sparse matrix, but must be an array file or one column", *given.operand));
  }

  return with_scalar_for(source.header(), &x_header, [&]<scalar T>(T) {
    const csr_matrix<T> A = source.load<T>(q);
    if (x_header.rows != (given.transpose ? A.rows() : A.cols())) {
      throw invalid_argument(
          fmt::format("{}: A is {}x{}{} but X has {} rows", *given.operand, A.rows(), A.cols(),
                      given.transpose ? " before it is transposed," : "", x_header.rows));
    }
    const block<T> X = x_file.read_block<T>(q);
    block<T> Y(q, given.transpose ? A.cols() : A.rows(), X.cols());
    with_format(q, A, given.format, [&](const linear_operator<T>& stored) {
      given.transpose ? multiply(q, transposed(stored), X, Y) : multiply(q, stored, X, Y);
    });
    write_matrix_market(q, Y, *given.output);

    if (given.json) {
      report fields = describe(q, given.matrix, A);
      fields["vectors"] = Y.cols();
      print_json(fields);
    }
    return exit_done;
  });
}

}  // namespace krylite::cli
