#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include <krylite/convert.hpp>
#include <krylite/matrix_market.hpp>

#include "io/market_format.hpp"
#include "io/text_output.hpp"
#include "runtime/check.hpp"
#include "runtime/parallel.hpp"

namespace krylite::detail {
namespace {

constexpr std::string_view call = "write_matrix_market";

template <scalar T>
matrix_market_header make_header(format_kind format, index_t rows, index_t cols,
                                 const write_options& options) {
  const bool is_complex = complex_scalar<T> && options.field == field_kind::real;
  const matrix_market_header header{.format = format,
                                    .field = is_complex ? field_kind::complex : options.field,
                                    .symmetry = options.symmetry,
                                    .rows = rows,
                                    .cols = cols};
  if (const std::string cause = contradiction_in(header); !cause.empty())
    fail("{}: {}", call, cause);
  return header;
}

[[noreturn]] void fail_symmetry(symmetry_kind symmetry, index_t row) {
  fail("{}: the matrix is not {}: see row {}", call, to_string(symmetry), row);
}

/// Room for two indices and two numbers of the longest kind.
constexpr std::size_t longest_line = 80;

/// Numbers get the fewest digits that read back exactly.
template <scalar T>
char* print_line(char* at, const listed_entries<T>& list, index_t k, field_kind field) {
  const auto print = [&](auto number) {
    at = std::to_chars(at, at + longest_line, number).ptr;
    *at++ = ' ';
  };
  if (!list.rows.empty()) {
    print(list.rows[k] + 1);
    print(list.cols[k] + 1);
  }
  if (field == field_kind::integer) print(static_cast<index_t>(std::real(list.values[k])));
  if (field == field_kind::real || field == field_kind::complex) print(std::real(list.values[k]));
  if (field == field_kind::complex) print(std::imag(list.values[k]));
  at[-1] = '\n';
  return at;
}

template <scalar T>
void write_file(const std::filesystem::path& path, const matrix_market_header& header,
                const listed_entries<T>& list) {
  const auto is_whole = [](T value) {
    return value == std::trunc(std::real(value)) && std::abs(value) < 0x1p63F;
  };
  if (header.field == field_kind::integer && !std::ranges::all_of(list.values, is_whole)) {
    fail("{}: an integer file needs whole numbers", call);
  }

  const index_t n = std::ssize(list.values);
  text_output file(path);
  file.write(fmt::format("%%MatrixMarket matrix {} {} {}\n{} {}", to_string(header.format),
                         to_string(header.field), to_string(header.symmetry), header.rows,
                         header.cols));
  file.write(header.format == format_kind::coordinate ? fmt::format(" {}\n", n) : "\n");

  // Each thread prints one piece at a time; the pieces are then written in order.
  const index_t pieces = divide_up(n, task_size);
  std::vector<std::string> texts(std::min<index_t>(pieces, host_threads()),
                                 std::string((task_size + 1) * longest_line, '\0'));
  std::vector<std::string_view> printed(texts.size());
  for (index_t first = 0; first < pieces; first += std::ssize(texts)) {
    const index_t count = std::min<index_t>(std::ssize(texts), pieces - first);
    run_tasks(count, [&](index_t t) {
      const index_t start = (first + t) * task_size;
      char* at = texts[t].data();
      for (index_t k = start; k < std::min(n, start + task_size); ++k) {
        at = print_line(at, list, k, header.field);
      }
      printed[t] = {texts[t].data(), at};
    });
    for (index_t t = 0; t < count; ++t) file.write(printed[t]);
  }
  file.commit();
}

/// The entries of a host matrix for which keep(i, j) holds.
template <scalar T, class Keep>
listed_entries<T> entries_of(const csr<T>& A, Keep keep) {
  listed_entries<T> list;
  for (std::int32_t i = 0; A.nnz() > 0 && i < A.rows(); ++i) {
    for (index_t k = A.offsets()[i]; k < A.offsets()[i + 1]; ++k) {
      if (!keep(i, A.columns()[k])) continue;
      list.rows.push_back(i);
      list.cols.push_back(A.columns()[k]);
      list.values.push_back(A.values()[k]);
    }
  }
  return list;
}

constexpr auto everything = [](index_t, index_t) { return true; };

/// Compares A with its mirror image, both with sorted columns and no duplicates.
template <scalar T>
void check_symmetry(queue& host, const csr<T>& A, const matrix_market_header& header) {
  listed_entries<T> list = entries_of(A, everything);
  if (header.field == field_kind::pattern) std::ranges::fill(list.values, T{});
  const auto in_order = [&](const auto& rows, const auto& cols) {
    return entries_of(assemble<T>(host, {A.rows(), A.cols(), rows, cols, list.values}), everything);
  };
  const listed_entries<T> a = in_order(list.rows, list.cols);
  const listed_entries<T> b = in_order(list.cols, list.rows);
  for (std::size_t k = 0; k < a.values.size(); ++k) {
    if (a.rows[k] != b.rows[k] || a.cols[k] != b.cols[k] ||
        a.values[k] != mirrored(header.symmetry, b.values[k])) {
      fail_symmetry(header.symmetry, std::min(a.rows[k], b.rows[k]));
    }
  }
}

}  // namespace

template <scalar T>
void write_sparse(queue& q, const csr<T>& matrix, const std::filesystem::path& path,
                  const write_options& options) {
  const auto header =
      make_header<T>(format_kind::coordinate, matrix.rows(), matrix.cols(), options);
  const csr_matrix<T> fetched = matrix.location().is_gpu() ? to_host(q, matrix) : csr_matrix<T>();
  const csr<T>& A = matrix.location().is_gpu() ? fetched : matrix;

  queue host(device::cpu());
  validate(host, A);
  if (header.symmetry != symmetry_kind::general) check_symmetry(host, A, header);
  write_file(path, header, entries_of(A, [&](index_t i, index_t j) {
               return i >= first_listed_row(header.symmetry, j);
             }));
}

template <scalar T>
void write_dense(queue& q, block_view<const T> x, const std::filesystem::path& path,
                 const write_options& options) {
  const auto header = make_header<T>(format_kind::array, x.rows(), x.cols(), options);
  listed_entries<T> list{{}, {}, to_host(q, x)};
  if (header.symmetry != symmetry_kind::general) {
    const std::vector<T> whole = std::exchange(list.values, {});
    const block_view A(device::cpu(), whole.data(), x.rows(), x.cols());
    for (index_t j = 0; j < A.cols(); ++j) {
      for (index_t i = j; i < A.rows(); ++i) {
        if (A(j, i) != mirrored(header.symmetry, A(i, j))) fail_symmetry(header.symmetry, j);
        if (i >= first_listed_row(header.symmetry, j)) list.values.push_back(A(i, j));
      }
    }
  }
  write_file(path, header, list);
}

KRYLITE_INSTANTIATE(write_sparse);
KRYLITE_INSTANTIATE(write_dense);

}  // namespace krylite::detail
