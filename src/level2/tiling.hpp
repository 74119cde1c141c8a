#pragma once

#include <algorithm>

#include "level2/stored_matrix.hpp"
#include "runtime/backend.hpp"

namespace krylite::detail {

/// Cuts a column-major matrix into strips of columns, and the rows of each strip into tiles.
template <class T>
struct tiling {
  /// A strip starts at a multiple of so many rows, where an aligned matrix is aligned.
  static constexpr index_t row_unit = 16;

  stored_matrix<T> A;
  index_t height;
  index_t width;
  index_t strips = divide_up(A.cols(), width);
  /// The most tiles in a strip. In a triangle, half of all are empty.
  index_t depth = divide_up(std::min(A.rows(), A.diagonals() + width + row_unit), height);

  struct tile {
    interval rows;
    interval columns;
  };

  constexpr index_t count() const { return strips * depth; }
  constexpr interval columns_of(index_t strip) const {
    return interval{0, A.cols()}.piece(strip, width);
  }
  constexpr interval rows_of(index_t strip) const {
    const interval rows = A.rows_of(columns_of(strip));
    return {rows.size() > 0 ? rows.first & -row_unit : rows.first, rows.end};
  }

  constexpr index_t levels_of(index_t strip) const {
    return divide_up(rows_of(strip).size(), height);
  }

  /// The strips in which some of these rows have elements.
  constexpr interval strips_of(interval rows) const {
    const interval columns = A.columns_of(rows);
    return {columns.first / width, columns.size() == 0 ? 0 : divide_up(columns.end, width)};
  }

  constexpr tile at(index_t strip, index_t level) const {
    return {rows_of(strip).piece(level, height), columns_of(strip)};
  }
};

}  // namespace krylite::detail
