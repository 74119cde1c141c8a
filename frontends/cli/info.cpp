#include <algorithm>

#include <krylite/krylite.hpp>

#include "commands.hpp"
#include "matrix_source.hpp"
#include "report.hpp"

namespace krylite::cli {
namespace {

template <scalar T>
void add_row_lengths(report& fields, const csr<T>& on_host) {
  index_t shortest = on_host.nnz();
  index_t longest = 0;
  index_t empty = 0;
  for (index_t i = 0; i < on_host.rows(); ++i) {
    const index_t length = on_host.offsets()[i + 1] - on_host.offsets()[i];
    shortest = std::min(shortest, length);
    longest = std::max(longest, length);
    empty += length == 0 ? 1 : 0;
  }
  fields["min_row_length"] = shortest;
  fields["max_row_length"] = longest;
  fields["empty_rows"] = empty;
}

}  // namespace

int run_info(queue& q, const arguments& given) {
  matrix_source source(given.matrix);
  return with_scalar_for(source.header(), nullptr, [&]<scalar T>(T) {
    const csr_matrix<T> A = source.load<T>(q);
    report fields = describe(q, given.matrix, A);
    if (const matrix_market_header* header = source.header()) {
      fields["format"] = to_string(header->format);
      fields["field"] = to_string(header->field);
      fields["symmetry"] = to_string(header->symmetry);
    }
    fields["frobenius_norm"] = vector_two_norm(q, A.values());
    q.location().is_gpu() ? add_row_lengths(fields, to_host(q, A)) : add_row_lengths(fields, A);
    fields["csr_bytes"] =
        A.nnz() * (4 + sizeof(T)) + (A.rows() + 1) * (A.offsets().is_wide() ? 8 : 4);
    given.json ? print_json(fields) : print_table(fields);
    return exit_done;
  });
}

}  // namespace krylite::cli
