// The CPU's inner loops: one pass down a few columns at once.
#pragma once

#include <algorithm>
#include <array>
#include <type_traits>

#include "level2/simd.hpp"
#include "level2/stored_matrix.hpp"
#include "runtime/parallel.hpp"

namespace krylite::detail {

inline constexpr int panel_columns = 4;

template <class T>
using per_column = std::array<T, panel_columns>;

/// Neighbouring columns of a column-major matrix, within some rows. A body of rows that all of them
/// have goes in whole registers, and the ragged ends one by one.
template <class T>
struct column_panel {
  per_column<T*> starts{};
  per_column<interval> rows{};
  interval body{};
  index_t stride;

  column_panel(const stored_matrix<T>& A, interval within, interval columns)
      : stride(A.down.stride) {
    constexpr index_t unit = simd<std::remove_const_t<T>>::size;
    for (int c = 0; c < columns.size() && c < panel_columns; ++c) {
      starts[c] = A.data + A.across.offset(columns.first + c);
      rows[c] = A.rows_of(interval::at(columns.first + c)) & within;
    }
    // The body keeps to an even edge, where a solve's latest unknowns are.
    const interval common = rows.front() & rows.back();
    const index_t size = common.size() / unit * unit;
    const bool ends_evenly =
        rows.front().end == rows.back().end && rows.front().first != common.first;
    body = interval::at(ends_evenly ? common.end - size : common.first, size);
    if (stride != 1 || size == 0) body = {within.end, within.end};
  }

  /// Calls visit(i, element) for the elements of column c outside the body.
  template <class Visit>
  void visit_ends(int c, Visit visit) const {
    for (index_t i = rows[c].first; i < std::min(body.first, rows[c].end); ++i) {
      visit(i, starts[c][i * stride]);
    }
    for (index_t i = body.end; i < rows[c].end; ++i) visit(i, starts[c][i * stride]);
  }

  /// Short columns hide from the processor that memory is read in order. This asks for what lies
  /// some panels further on, or back.
  void prefetch_ahead(int direction) const {
    constexpr index_t line = 64 / sizeof(T), distance = 4096 / sizeof(T);
    if (body.size() == 0) return;
    const index_t extent = (starts[1] - starts[0]) * panel_columns;
    if (extent > distance + distance / 2) return;
    for (index_t k = -line; k < extent; k += line) {
      prefetch(starts[0], body.first + direction * (distance + k));
    }
  }
};

/// The operands of two products with a panel, which one pass can form together.
template <class T>
struct panel_operands {
  /// y[i - origin] += the sum over c of A(i, c) factors[c]
  conjugation in_rows = conjugation::none;
  per_column<T> factors{};
  T* y = nullptr;
  index_t origin = 0;

  /// result[c] = the sum over i of A(i, c) x[i]
  conjugation in_columns = conjugation::none;
  const T* x = nullptr;
};

template <bool ByRows, bool ByColumns, class T>
per_column<T> multiply_panel(const column_panel<const T> A, const panel_operands<T> with) {
  const simd<T> row_signs = simd<T>::signs(with.in_rows);
  const simd<T> column_signs = simd<T>::signs(with.in_columns);
  per_column<simd<T>> factors, sums;
  for (int c = 0; c < panel_columns; ++c) factors[c] = simd<T>(with.factors[c]);

  for (index_t i = A.body.first; i < A.body.end; i += simd<T>::size) {
    simd<T> y_i, x_i;
    if constexpr (ByRows) y_i = simd<T>::load(with.y + (i - with.origin));
    if constexpr (ByColumns) x_i = simd<T>::load(with.x + i);
#pragma GCC unroll 4
    for (int c = 0; c < panel_columns; ++c) {
      const auto a = simd<T>::load(A.starts[c] + i);
      if constexpr (ByRows) y_i.add_product(a.conjugated(row_signs), factors[c]);
      if constexpr (ByColumns) sums[c].add_product(a.conjugated(column_signs), x_i);
    }
    if constexpr (ByRows) y_i.store(with.y + (i - with.origin));
  }

  per_column<T> result;
#pragma GCC unroll 4
  for (int c = 0; c < panel_columns; ++c) {
    result[c] = sums[c].sum();
    A.visit_ends(c, [&](index_t i, T a) {
      if constexpr (ByRows) with.y[i - with.origin] += conj_if(with.in_rows, a) * with.factors[c];
      if constexpr (ByColumns) result[c] += conj_if(with.in_columns, a) * with.x[i];
    });
  }
  return result;
}

}  // namespace krylite::detail
