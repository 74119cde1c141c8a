// From the entries that a file lists to the matrix that it means.
#include <algorithm>
#include <numeric>

#include <krylite/convert.hpp>
#include <krylite/matrix_market.hpp>

#include "io/market_entries.hpp"
#include "runtime/check.hpp"
#include "runtime/parallel.hpp"

namespace krylite {
namespace detail {
namespace {

/// Refuses, before any entry is read, a file that this call could not finish.
template <scalar T>
void check_readable(const text_input& input, const matrix_market_header& header, queue& q,
                    double bytes_on_device) {
  if (header.field == field_kind::complex && !complex_scalar<T>) {
    fail<file_error>("{}: the values are complex, and cannot be read as real", input.name());
  }
  const auto check_room = [&](device where, double needed, std::size_t available) {
    if (needed <= static_cast<double>(available)) return;
    fail<out_of_memory>(
        "{}:{}: reading a {}x{} matrix with {} listed entries needs {} on {}, which has {} "
        "available",
        input.name(), input.lines_read(), header.rows, header.cols, header.entries,
        format_bytes(needed), to_string(where), format_bytes(static_cast<double>(available)));
  };
  check_room(q.location(), bytes_on_device, q.available_memory());
  check_room(device::cpu(), static_cast<double>(header.entries) * 2 * sizeof(T),
             available_host_memory());
}

/// Calls visit(i, j, value) for each entry that one piece of a coordinate file stands for.
template <scalar T, class Visit>
void expand(const listed_entries<T>& listed, symmetry_kind symmetry, Visit visit) {
  for (std::size_t k = 0; k < listed.values.size(); ++k) {
    const std::int32_t i = listed.rows[k];
    const std::int32_t j = listed.cols[k];
    visit(i, j, listed.values[k]);
    if (symmetry != symmetry_kind::general && i != j)
      visit(j, i, mirrored(symmetry, listed.values[k]));
  }
}

/// The positions of an array file's values, in turn.
class array_walk {
 public:
  explicit array_walk(const matrix_market_header& header)
      : header_(header), i_(first_listed_row(header.symmetry, 0)) {}

  std::pair<std::int32_t, std::int32_t> next() {
    if (i_ == header_.rows) i_ = first_listed_row(header_.symmetry, ++j_);
    return {static_cast<std::int32_t>(i_++), static_cast<std::int32_t>(j_)};
  }

 private:
  const matrix_market_header& header_;
  index_t i_;
  index_t j_ = 0;
};

/// Turns an array file's values into the entries of a coordinate file, leaving out zeros.
template <scalar T>
void list_non_zeros(std::vector<listed_entries<T>>& pieces, const matrix_market_header& header) {
  array_walk walk(header);
  for (listed_entries<T>& piece : pieces) {
    for (const T value : std::exchange(piece.values, {})) {
      const auto [i, j] = walk.next();
      if (value == T{}) continue;
      piece.rows.push_back(i);
      piece.cols.push_back(j);
      piece.values.push_back(value);
    }
  }
}

template <class T>
buffer<T> moved_to(queue& q, buffer<T> on_host) {
  if (!q.location().is_gpu()) return on_host;
  buffer<T> on_device(q, on_host.size());
  krylite::copy(q, on_host.view(), on_device.view());
  return on_device;
}

template <scalar T>
csr_matrix<T> assemble_pieces(queue& q, std::vector<listed_entries<T>> pieces,
                              const matrix_market_header& header) {
  std::vector<index_t> starts(pieces.size() + 1);
  run_tasks(std::ssize(pieces), [&](index_t p) {
    index_t count = 0;
    expand(pieces[p], header.symmetry, [&](auto...) { ++count; });
    starts[p + 1] = count;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  queue host(device::cpu());
  buffer<std::int32_t> rows(host, starts.back());
  buffer<std::int32_t> cols(host, starts.back());
  buffer<T> values(host, starts.back());
  run_tasks(std::ssize(pieces), [&](index_t p) {
    expand(pieces[p], header.symmetry, [&, k = starts[p]](auto i, auto j, T value) mutable {
      rows.data()[k] = i;
      cols.data()[k] = j;
      values.data()[k++] = value;
    });
  });
  pieces.clear();

  rows = moved_to(q, std::move(rows));
  cols = moved_to(q, std::move(cols));
  values = moved_to(q, std::move(values));
  return assemble<T>(q, {header.rows, header.cols, rows.view(), cols.view(), values.view()});
}

}  // namespace

template <scalar T>
csr_matrix<T> read_sparse(queue& q, text_input& input, const matrix_market_header& header) {
  const bool is_array = header.format == format_kind::array;

  // At its peak, assembly holds each triplet, three 64-bit numbers for it, and the result.
  constexpr double entry_bytes = 8 + sizeof(T) + 24 + 4 + sizeof(T);
  const double copies = header.symmetry == symmetry_kind::general ? 1 : 2;
  const double entries = is_array ? 0 : copies * static_cast<double>(header.entries);
  check_readable<T>(input, header, q, entries * entry_bytes + 4 * static_cast<double>(header.rows));

  auto pieces = read_entries<T>(input, header);
  if (is_array) list_non_zeros(pieces, header);
  return assemble_pieces(q, std::move(pieces), header);
}

template <scalar T>
block<T> read_dense(queue& q, text_input& input, const matrix_market_header& header) {
  check_readable<T>(input, header, q, static_cast<double>(header.rows * header.cols) * sizeof(T));
  const auto pieces = read_entries<T>(input, header);

  queue host(device::cpu());
  block<T> result(host, header.rows, header.cols);
  const block_view<T> A = result;
  array_walk walk(header);
  for (const listed_entries<T>& piece : pieces) {
    if (header.format == format_kind::coordinate) {
      expand(piece, header.symmetry, [&](auto i, auto j, T value) { A(i, j) += value; });
      continue;
    }
    for (const T value : piece.values) {
      const auto [i, j] = walk.next();
      if (header.symmetry != symmetry_kind::general) A(j, i) = mirrored(header.symmetry, value);
      A(i, j) = value;
    }
  }
  return q.location().is_gpu() ? block<T>(q, A) : std::move(result);
}

KRYLITE_INSTANTIATE(read_sparse);
KRYLITE_INSTANTIATE(read_dense);

}  // namespace detail

matrix_market_file::matrix_market_file(const std::filesystem::path& path)
    : input_(std::make_shared<detail::text_input>(path)), header_(detail::read_header(*input_)) {}

std::shared_ptr<detail::text_input> matrix_market_file::take_input() {
  if (!input_) detail::fail("matrix_market_file: the entries have already been read");
  return std::move(input_);
}

}  // namespace krylite
