// The rules of the Matrix Market format that reading and writing share.
#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include <krylite/matrix_market.hpp>

namespace krylite::detail {

using format_kind = matrix_market_header::format_kind;
using field_kind = matrix_market_header::field_kind;
using symmetry_kind = matrix_market_header::symmetry_kind;

/// Entries as a file lists them, but counted from 0. An array file gives no positions.
template <scalar T>
struct listed_entries {
  std::vector<std::int32_t> rows;
  std::vector<std::int32_t> cols;
  std::vector<T> values;
};

/// Why the format forbids this header, or nothing.
std::string contradiction_in(const matrix_market_header& header);

/// The first row that an array file lists in a column.
inline index_t first_listed_row(symmetry_kind symmetry, index_t column) {
  if (symmetry == symmetry_kind::general) return 0;
  return symmetry == symmetry_kind::skew_symmetric ? column + 1 : column;
}

/// How many values an array file lists.
inline index_t array_entries(const matrix_market_header& header) {
  if (header.symmetry == symmetry_kind::general) return header.rows * header.cols;
  const index_t n = header.rows - first_listed_row(header.symmetry, 0);
  return n * (n + 1) / 2;
}

/// A(j, i), given A(i, j).
template <scalar T>
T mirrored(symmetry_kind symmetry, T value) {
  if constexpr (complex_scalar<T>) {
    if (symmetry == symmetry_kind::hermitian) return std::conj(value);
  }
  return symmetry == symmetry_kind::skew_symmetric ? -value : value;
}

/// Reads the banner and the size line.
matrix_market_header read_header(text_input& input);

}  // namespace krylite::detail
