// Adds up the terms of each row (Gustavson's method) in two passes: one counts the row's distinct
// columns, and one writes them and their values. Neither keeps the contributions, so their number
// takes no memory. An update is the second pass with the columns known.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>

#include "runtime/backend.hpp"
#include "sparse/algebra/terms.hpp"

namespace krylite::detail {

/// What the workers of a pass may have together. A single one takes what it needs.
inline constexpr index_t worker_memory = 200'000'000;

/// How many of `wanted` workers there is memory for.
constexpr index_t affordable_workers(index_t wanted, index_t bytes_each) {
  return std::clamp<index_t>(worker_memory / std::max<index_t>(bytes_each, 1), 1, wanted);
}

/// Calls run(lengths) for the rows with so few entries that all `wanted` workers can have their
/// sums, and then for any others. A few very long rows thus take no workers from the rest.
template <class Run>
void for_each_length_class(index_t longest, index_t wanted, index_t sum_bytes, Run run) {
  const index_t modest = std::min(longest, worker_memory / 2 / (wanted * sum_bytes));
  run(interval{1, modest + 1});
  if (modest < longest) run(interval{modest + 1, longest + 1});
}

/// Terms of up to this many entries on average count as short.
inline constexpr double short_term = 4;

/// Rows that get the same kind of accumulator.
struct row_bin {
  /// Those that no earlier bin took, in any order. Empty for the first that is tried.
  buffer<std::int32_t> offered;
  /// The entries of the longest row that did fit.
  index_t longest = 0;
};

/// The CPU has one bin.
struct row_bins {
  static constexpr int count = 5;

  std::array<row_bin, count> bins{};
  buffer<std::uint8_t> bin_of_row{};
  /// A count, and that many rows of the last bin, whose terms several workers share.
  buffer<std::int32_t> heavy{};
  /// From find_repeats, or empty.
  buffer<std::uint8_t> repeats{};
};

struct counted_rows {
  offset_buffer offsets;
  index_t entries = 0;
  row_bins bins;
};

/// The arrays of a result whose offsets are known.
template <class T>
struct result_arrays {
  offset_pointer offsets;
  std::int32_t* columns;
  T* values;
  /// Whether the columns are still to be written.
  bool has_new_columns;

  constexpr interval row(index_t i) const { return {offsets[i], offsets[i + 1]}; }
};

template <template <class> class Terms, class Backend>
struct count_pass {
  /// Waits. Calls `before_long_rows` ahead of any work on rows of thousands of entries.
  static counted_rows run(Backend on, const Terms<void>& terms,
                          const std::function<void()>& before_long_rows);
};

template <scalar T, template <class> class Terms, class Backend>
struct write_pass {
  using number = native_t<T>;

  /// An entry is summed in an order that the patterns fix. Terms with columns that C does not have
  /// give wrong values, but no stray writes.
  static void run(Backend on, const Terms<number>& terms, const row_bins& bins,
                  const result_arrays<number>& C);
};

/// The unknowns of one node have rows with the same columns. Up to this many terms from such a run
/// form a group, whose entries are added up first and then looked up once.
inline constexpr int largest_group = 4;

/// Flags the rows of B that have the columns of the row before. Empty if that is unlikely to pay.
template <class Backend>
buffer<std::uint8_t> find_repeats(Backend on, const product_terms<void>& terms);
template <class Backend>
buffer<std::uint8_t> find_repeats(Backend /*on*/, const sum_terms<void>& /*terms*/) {
  return {};
}

/// Waits.
template <class Backend>
index_t longest_row(Backend on, const csr_arrays<void>& B);

/// A bound from below on the entries of A B: a row has at least those of its longest term.
/// `distinct` are the offsets that B would have without duplicates. Waits.
template <class Backend>
index_t least_entries(Backend on, const product_terms<void>& terms, offset_pointer distinct);

template <class Backend>
offset_buffer offsets_of_empty(Backend on, index_t rows);

}  // namespace krylite::detail
