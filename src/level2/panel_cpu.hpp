// The CPU's inner loop for products and solves: one pass down a few columns.
#pragma once

#include <array>

#include "level2/simd.hpp"
#include "level2/stored_matrix.hpp"
#include "runtime/parallel.hpp"

namespace krylite::detail {

/// Neighbouring columns of a column-major matrix, within some rows. The rows that all of them have
/// go in whole registers, and the ragged ends one by one.
template <class T>
class column_panel {
 public:
  static constexpr int width = 4;
  using per_column = std::array<T, width>;

  column_panel(const stored_matrix<const T>& A, interval rows, interval columns)
      : stride_(A.down.stride) {
    for (int c = 0; c < columns.size() && c < width; ++c) {
      starts_[c] = A.data + A.across.offset(columns.first + c);
      rows_[c] = A.rows_of(interval::at(columns.first + c)) & rows;
    }
    const interval common = rows_.front() & rows_.back();
    const index_t size = common.size() / simd<T>::size * simd<T>::size;
    const bool ends_evenly =
        rows_.front().end == rows_.back().end && rows_.front().first != common.first;
    body_ = interval::at(ends_evenly ? common.end - size : common.first, size);
    if (stride_ != 1 || body_.size() == 0) body_ = {rows.end, rows.end};
  }

  /// Short columns hide from the processor that memory is read in order. This asks for what lies
  /// some panels further on, or back.
  void prefetch_ahead(int direction) const {
    constexpr index_t line = 64 / sizeof(T), distance = 4096 / sizeof(T);
    if (body_.size() == 0) return;
    const index_t extent = (starts_[width - 1] - starts_[0]) / (width - 1) * width;
    if (extent > distance) return;
    for (index_t k = -line; k < extent; k += line)
      prefetch(starts_[0], body_.first + k + direction * distance);
  }

  /// The operands of two products, which one pass can form together.
  struct operands {
    /// y[i - origin] += the sum over c of A(i, c) factors[c]
    conjugation in_rows = conjugation::none;
    per_column factors{};
    T* y = nullptr;
    index_t origin = 0;

    /// result[c] = the sum over i of A(i, c) x[i]
    conjugation in_columns = conjugation::none;
    const T* x = nullptr;
  };

  template <bool ByRows, bool ByColumns>
  per_column multiply(const operands with) const {
    const simd<T> row_signs = simd<T>::signs(with.in_rows);
    const simd<T> column_signs = simd<T>::signs(with.in_columns);
    simd<T> factors[width], sums[width];
    for (int c = 0; c < width; ++c) factors[c] = simd<T>(with.factors[c]);

    const std::array starts = starts_;
    for (index_t i = body_.first, end = body_.end; i < end; i += simd<T>::size) {
      simd<T> y_i, x_i;
      if constexpr (ByRows) y_i = simd<T>::load(with.y + (i - with.origin));
      if constexpr (ByColumns) x_i = simd<T>::load(with.x + i);
#pragma GCC unroll 4
      for (int c = 0; c < width; ++c) {
        const auto a = simd<T>::load(starts[c] + i);
        if constexpr (ByRows) y_i.add_product(a.conjugated(row_signs), factors[c]);
        if constexpr (ByColumns) sums[c].add_product(a.conjugated(column_signs), x_i);
      }
      if constexpr (ByRows) y_i.store(with.y + (i - with.origin));
    }

    per_column result;
#pragma GCC unroll 4
    for (int c = 0; c < width; ++c) {
      result[c] = sums[c].sum();
      const auto one_by_one = [&](index_t first, index_t end) {
        for (index_t i = first; i < end; ++i) {
          const T a = starts_[c][i * stride_];
          if constexpr (ByRows)
            with.y[i - with.origin] += conj_if(with.in_rows, a) * with.factors[c];
          if constexpr (ByColumns) result[c] += conj_if(with.in_columns, a) * with.x[i];
        }
      };
      one_by_one(rows_[c].first, std::min(body_.first, rows_[c].end));
      one_by_one(body_.end, rows_[c].end);
    }
    return result;
  }

 private:
  std::array<const T*, width> starts_{};
  std::array<interval, width> rows_{};
  interval body_{};
  index_t stride_;
};

}  // namespace krylite::detail
