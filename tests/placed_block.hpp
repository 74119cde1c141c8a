// Blocks in every kind of placement, with a record on the host of what they should hold.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include "support.hpp"

namespace krylite::test {

/// How a block lies in its array.
enum class placement { by_columns, by_rows, padded_columns, padded_rows, backwards, selected };

inline constexpr std::array placements{placement::by_columns,     placement::by_rows,
                                       placement::padded_columns, placement::padded_rows,
                                       placement::backwards,      placement::selected};

/// Random elements on the queue's device. Every other place in their array holds NaN.
template <class T>
class placed_block {
 public:
  placed_block(queue& q, index_t rows, index_t cols, placement how, unsigned seed)
      : q_(q), rows_(rows), cols_(cols), row_list_(rows), col_list_(cols) {
    std::iota(row_list_.begin(), row_list_.end(), 0);
    std::iota(col_list_.begin(), col_list_.end(), 0);
    switch (how) {
      case placement::by_columns:
        lay_out(0, 1, rows);
        break;
      case placement::by_rows:
        lay_out(0, cols, 1);
        break;
      case placement::padded_columns:
        lay_out(1, 1, rows + 3);
        break;
      case placement::padded_rows:
        lay_out(4, (cols + 4) / 4 * 4, 1);
        break;
      case placement::backwards:
        lay_out(2 * rows, -2, 2 * rows + 1);
        break;
      case placement::selected:
        choose(seed);
        break;
    }
    values_.assign(
        first_ + 1 + parent_rows_ * std::max<index_t>(row_stride_, 0) + parent_cols_ * col_stride_,
        number<T>(nan));
    const auto elements = random_values<T>(rows * cols, seed);
    for (index_t k = 0; k < rows * cols; ++k) values_[position(k % rows, k / rows)] = elements[k];
    array_ = vector<T>(q, values_);
  }

  /// The element as it was at first.
  exact operator()(index_t i, index_t j) const { return values_[position(i, j)]; }

  block_view<T> parent() {
    return {q_.location(), array_.data() + first_, parent_rows_, parent_cols_, row_stride_,
            col_stride_};
  }

  selected_view<T> view() {
    return row_selection_ ? select(parent(), *row_selection_, *col_selection_) : parent();
  }

  /// Whether element (i, j) is now near want(i, j), and the rest of the array is as it was.
  template <class Want>
  testing::AssertionResult holds(Want want, double roundings = 8) const {
    std::vector<T> now = to_host(q_, array_);
    std::vector<T> got;
    std::vector<expected> wanted;
    for (index_t j = 0; j < cols_; ++j) {
      for (index_t i = 0; i < rows_; ++i) {
        got.push_back(std::exchange(now[position(i, j)], values_[position(i, j)]));
        wanted.push_back(want(i, j));
      }
    }
    if (!same_bits(now, values_)) return testing::AssertionFailure() << "a gap was written";
    return near(got, wanted, roundings);
  }

 private:
  void lay_out(index_t first, index_t row_stride, index_t col_stride) {
    first_ = first;
    row_stride_ = row_stride;
    col_stride_ = col_stride;
  }

  /// Shuffles the rows and columns of a larger parent, and keeps the first ones.
  void choose(unsigned seed) {
    std::mt19937 engine(seed);
    const auto some_of = [&](index_t total, index_t count) {
      std::vector<std::int32_t> list(total);
      std::iota(list.begin(), list.end(), 0);
      std::ranges::shuffle(list, engine);
      list.resize(count);
      return list;
    };
    parent_rows_ = rows_ + 5;
    parent_cols_ = cols_ + 2;
    seed % 2 == 0 ? lay_out(0, 1, parent_rows_) : lay_out(0, parent_cols_, 1);
    row_selection_.emplace(q_, row_list_ = some_of(parent_rows_, rows_));
    col_selection_.emplace(q_, col_list_ = some_of(parent_cols_, cols_));
  }

  index_t position(index_t i, index_t j) const {
    return first_ + row_list_[i] * row_stride_ + col_list_[j] * col_stride_;
  }

  queue& q_;
  index_t rows_, cols_;
  index_t parent_rows_ = rows_, parent_cols_ = cols_;
  index_t first_ = 0, row_stride_ = 0, col_stride_ = 0;
  std::vector<std::int32_t> row_list_, col_list_;
  std::optional<selection> row_selection_, col_selection_;
  std::vector<T> values_;
  vector<T> array_;
};

inline expected sum_of(std::initializer_list<exact> terms) {
  expected sum;
  for (const exact& term : terms) sum.add(term);
  return sum;
}

/// Calls test(a, b) with each placement twice, and with each beside another.
template <class Test>
void for_each_placement(Test test) {
  for (std::size_t k = 0; k < placements.size(); ++k) {
    for (const std::size_t other : {k, (k + 1) % placements.size()}) {
      SCOPED_TRACE(testing::Message() << "placements " << k << " and " << other);
      test(placements[k], placements[other]);
    }
  }
}

}  // namespace krylite::test
