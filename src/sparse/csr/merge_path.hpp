// Equal shares of a CSR product, found without analysis (Merrill and Garland, 2016).
#pragma once

#include <algorithm>

#include <krylite/csr.hpp>

#include "sparse/leftovers.hpp"

namespace krylite::detail {

/// Lists each row's entries, then one step for storing its result, and gives every worker `span`
/// consecutive steps. Huge rows and long runs of empty ones are thus shared out like any others.
/// A border that falls in a short row moves back to that row's start, so only long rows are split.
struct merge_path {
  /// Where one worker's share ends and the next one's begins.
  struct border {
    index_t row;
    index_t entry;
    /// Whether entries of `row` lie before the border.
    bool splits_row;
  };

  offset_pointer offsets;
  index_t rows;
  index_t steps;
  index_t span;
  /// The longest row that is never split.
  index_t short_row;

  constexpr index_t workers() const { return divide_up(steps, span); }

  constexpr index_t first_step_of_row(index_t row) const { return offsets[row] + row; }
  /// The offsets may be some rows of a larger matrix, and then start above zero.
  constexpr index_t first_step_of_worker(index_t w) const {
    return std::max(std::min(w * span, steps), first_step_of_row(0));
  }

  /// The workers among which a split row is shared.
  constexpr index_t first_worker(index_t row) const { return first_step_of_row(row) / span; }
  constexpr index_t last_worker(index_t row) const {
    return (first_step_of_row(row + 1) - 1) / span;
  }

  /// The border at `step`, given the last row that starts at or before it.
  constexpr border border_at(index_t step, index_t row) const {
    const index_t start = offsets[row];
    const bool is_long = row < rows && offsets[row + 1] - start > short_row;
    const index_t entry = is_long ? step - row : start;
    return {row, entry, entry > start};
  }

  constexpr head_row head_between(const border& begin, const border& end) const {
    if (!begin.splits_row || begin.row == end.row) return {};
    return {static_cast<int>(begin.row), static_cast<int>(first_worker(begin.row))};
  }
};

}  // namespace krylite::detail
