#include <algorithm>

#include <krylite/krylite.hpp>

#include "commands.hpp"
#include "formats.hpp"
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

/// An integer where one can hold it.
report whole_number(double value) {
  return value < 0x1p63 ? report(static_cast<std::int64_t>(value)) : report(value);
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
    fields["csr_bytes"] = csr_bytes(A);
    fields["csr5_bytes"] = csr5_bytes(q, A);
    for (const auto& [name, format] : padded_formats) {
      fields[std::string(name) + "_bytes"] = whole_number(padded_bytes(q, A, format));
    }
    given.json ? print_json(fields) : print_table(fields);
    return exit_done;
  });
}

}  // namespace krylite::cli
