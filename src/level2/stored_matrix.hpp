// Full, band and packed storage as one map. An element's address is a sum of two offsets, one for
// its row and one for its column, and the elements that exist lie between two diagonals. Storages,
// layouts, triangles and transposes are all values of that map, so one kernel serves them all.
#pragma once

#include <algorithm>
#include <cstdlib>

#include <krylite/matrix_view.hpp>

#include "runtime/interval.hpp"
#include "runtime/number.hpp"

namespace krylite::detail {

/// Neighbouring positions are `stride` apart at first. That distance grows by `bend` with each
/// position: by 1 or -1 between the lines of packed storage, and otherwise not at all.
struct matrix_axis {
  index_t count;
  index_t stride;
  index_t bend = 0;

  constexpr index_t offset(index_t k) const { return k * stride + bend * (k * (k - 1) >> 1); }

  constexpr matrix_axis part(interval range) const {
    return {range.size(), stride + bend * range.first, bend};
  }
  constexpr matrix_axis reversed() const { return {count, -stride - bend * (count - 2), bend}; }
};

template <class T>
struct stored_matrix {
  using value_type = std::remove_const_t<T>;

  /// Where element (0, 0) is, or would be.
  T* data;
  matrix_axis down;
  matrix_axis across;
  /// Element (i, j) exists if -above <= i - j <= below. With -1, the main diagonal does not.
  index_t below;
  index_t above;
  conjugation elements;

  constexpr index_t rows() const { return down.count; }
  constexpr index_t cols() const { return across.count; }
  constexpr index_t diagonals() const { return below + above + 1; }
  constexpr index_t longest_row() const { return std::min(cols(), diagonals()); }
  constexpr bool is_packed() const { return down.bend != 0 || across.bend != 0; }

  constexpr T& stored(index_t i, index_t j) const {
    return data[down.offset(i) + across.offset(j)];
  }
  constexpr value_type operator()(index_t i, index_t j) const {
    return conj_if(elements, stored(i, j));
  }

  /// The rows in which some of these columns have an element, and the converse.
  constexpr interval rows_of(interval columns) const {
    return interval{columns.first - above, columns.end + below} & interval{0, rows()};
  }
  constexpr interval columns_of(interval some_rows) const {
    return interval{some_rows.first - below, some_rows.end + above} & interval{0, cols()};
  }

  constexpr bool has_all(interval some_rows, interval columns) const {
    return some_rows.end - 1 - columns.first <= below && columns.end - 1 - some_rows.first <= above;
  }

  /// Whether memory follows the columns, rather than the rows.
  constexpr bool is_column_major() const {
    if (is_packed()) return down.bend == 0;
    if (rows() == 1 || cols() == 1) return cols() == 1;
    return std::abs(down.stride) <= std::abs(across.stride);
  }

  constexpr stored_matrix transposed() const {
    return {data, across, down, above, below, elements};
  }

  constexpr stored_matrix conjugated_if(conjugation choice) const {
    return {data, down, across, below, above, combined(elements, choice)};
  }

  /// Of a square matrix: with rows and columns numbered from the end.
  constexpr stored_matrix reversed() const {
    return {&stored(rows() - 1, cols() - 1),
            down.reversed(),
            across.reversed(),
            above,
            below,
            elements};
  }

  constexpr stored_matrix part(interval some_rows, interval columns) const {
    const index_t shift = some_rows.first - columns.first;
    return {&stored(some_rows.first, columns.first),
            down.part(some_rows),
            across.part(columns),
            below - shift,
            above + shift,
            elements};
  }

  /// One triangle, with the main diagonal or without.
  constexpr stored_matrix only(triangle side, bool with_diagonal) const {
    stored_matrix result = *this;
    (side == triangle::lower ? result.above : result.below) = with_diagonal ? 0 : -1;
    return result;
  }
};

/// For a view that is not empty.
template <class T>
stored_matrix<native_t<T>> stored_matrix_of(const matrix_view<T>& A) {
  const matrix_format& format = A.format();
  const block_view array = native(A.array());
  if (A.kind() != storage::full && format.order == layout::row_major) {
    return stored_matrix_of(krylite::transposed(A)).transposed();
  }

  const auto [below, above] = format.band;
  stored_matrix<native_t<T>> result{
      array.data(),
      {A.rows(), array.row_stride()},
      {A.cols(), array.col_stride()},
      std::min(below, A.rows() - 1),
      std::min(above, A.cols() - 1),
      real_scalar<std::remove_const_t<T>> ? conjugation::none : format.elements};
  if (A.kind() == storage::band) {
    result.data += above;
    result.across.stride -= 1;
  } else if (A.kind() == storage::packed) {
    result.across = below > 0 ? matrix_axis{A.cols(), below, -1} : matrix_axis{A.cols(), 1, 1};
  }
  return result;
}

}  // namespace krylite::detail
