// Rows of up to several hundred entries: a warp keeps the columns in a word_table. An entry's place
// is that of its word's first, plus the bits before it.
#pragma once

#include "runtime/store.hpp"
#include "sparse/algebra/bins/word_table.cuh"

namespace krylite::detail::by_warps {

inline constexpr int most_entries = 768;
/// The most contributions that any row may have, as its sums are no wider than its values.
inline constexpr int any_work = 1 << 20;

/// The row of this warp, or -1.
__device__ inline index_t my_row(const offered_rows& rows) {
  const index_t k = index_t{blockIdx.x} * warps + my_warp();
  return k < rows.count ? rows[k] : -1;
}

template <class Table, class Terms>
__global__ __launch_bounds__(threads) void count_kernel(gate start, Terms terms, offered_rows rows,
                                                        int most_work) {
  const Table table;
  if (!start.opens()) return;
  const index_t i = my_row(rows);
  if (i < 0) return;
  int words = 0, columns = 0;
  const bool fits = walk(terms, terms.of_row(i), rows.repeats, most_work, [&](addend<void> c) {
    const auto grown = table.add(c.column, c.is_spare);
    words += count_bits(__ballot_sync(whole_warp, grown.has_new_word));
    columns += count_bits(__ballot_sync(whole_warp, grown.has_new_column));
    return words <= Table::most_words && columns <= most_entries;
  });
  const int entries = table.entries();
  if (lane() == 0) rows.decide(i, fits, entries);
}

template <class Table, class Terms>
__global__ __launch_bounds__(threads) void column_kernel(gate start, Terms terms, offered_rows rows,
                                                         offset_pointer offsets,
                                                         std::int32_t* result) {
  const Table table;
  if (!start.opens()) return;
  const index_t i = my_row(rows);
  if (i < 0 || !rows.has_taken(i)) return;
  result += offsets[i];
  walk(terms, terms.of_row(i), rows.repeats, any_work, [&](addend<void> c) {
    table.add(c.column, c.is_spare);
    return true;
  });

  const int words = table.sort();
  for (int first = 0; first < words; first += warp_size) {
    const int length = count_bits(table.slots[first + lane()].bits);
    const int before = running_sum(length) - length;
    const int total = shuffle(before + length, warp_size - 1);
    for (int p = lane(); p - lane() < total; p += warp_size) {
      const int owner = last_with_rank([&](int k) { return shuffle(before, k); }, p);
      const column_word word = table.slots[first + owner];
      const int column = word.key * 32 + nth_bit(word.bits, p - shuffle(before, owner));
      if (p < total) result[p] = column;
    }
    result += total;
  }
}

/// Fills a table from sorted columns, and notes the place of each word's first entry.
template <class Table>
__device__ void index_row(const Table& table, shared_pointer<std::uint16_t> first_places,
                          const std::int32_t* columns, int length) {
  const unsigned up_to_mine = lanes_up_to_mine();
  int next = lane() < length ? columns[lane()] : 0;
  for (int p = lane(); p - lane() < length; p += warp_size) {
    const column_word word = p < length ? column_word::of(next) : column_word{};
    if (p + warp_size < length) next = columns[p + warp_size];
    const unsigned heads =
        __ballot_sync(whole_warp, word.key != __shfl_up_sync(whole_warp, word.key, 1)) | 1;
    const int head = 31 - __clz(heads & up_to_mine);
    // The bits of a word are distinct, so their sum is their union.
    const unsigned sum = running_sum(word.bits);
    const unsigned bits = sum - shuffle(sum - word.bits, head);
    if (p < length && (lane() == warp_size - 1 || has_bit(heads, lane() + 1))) {
      int slot = Table::home(word.key);
      if (table.claim(slot, word.key)) first_places[slot] = p - lane() + head;
      atomicOr(&table.slots[slot].bits, bits);
    }
  }
  __syncwarp();
}

template <class Table, class Terms, class T>
__global__ __launch_bounds__(threads) void value_kernel(gate start, Terms terms, offered_rows rows,
                                                        result_arrays<T> C) {
  const Table table;
  if (!start.opens()) return;
  const index_t i = my_row(rows);
  if (i < 0 || !rows.has_taken(i)) return;
  const interval row = C.row(i), row_terms = terms.of_row(i);
  const int length = row.size();
  const auto first_places = of_my_warp<std::uint16_t>(Table::bytes, Table::size);
  const auto sums = of_my_warp<T>(Table::bytes_with_places, rows.longest);
#pragma unroll 1
  for (int p = lane(); p < length; p += warp_size) sums[p] = T{};
  index_row(table, first_places, C.columns + row.first, length);

  const unsigned up_to_mine = lanes_up_to_mine();
  walk(terms, row_terms, rows.repeats, any_work, [&](addend<T> c) {
    const auto wanted = column_word::of(c.column);
    const auto [slot, word] = table.find(wanted.key);
    const auto sum = sums + (first_places[slot] + count_bits(word.bits & (wanted.bits - 1)));
    const bool adds = !c.is_spare && (word.bits & wanted.bits) != 0;

    // Lanes whose columns rise cannot meet at an entry. Such runs take turns, in order.
    const int previous = __shfl_up_sync(whole_warp, c.column, 1);
    unsigned runs = __ballot_sync(whole_warp, !c.is_spare && c.column <= previous);
    const unsigned later_runs = adds ? runs & ~up_to_mine : whole_warp;
#pragma unroll 1
    do {
      runs &= runs - 1;
      if (runs == later_runs) *sum += c.value;
      __syncwarp();
    } while (runs != 0);
    return true;
  });
#pragma unroll 1
  for (int p = lane(); p < length; p += warp_size) store(C.values[row.first + p], sums[p]);
}

template <int SlotBits>
struct accumulator {
  using table = word_table<SlotBits>;

  static grid grid_for(const offered_rows& rows, int shared_bytes) {
    return {divide_up(rows.count, warps), threads, sweep::forwards, shared_bytes, 90 << 10};
  }

  template <class Terms>
  static bool is_worth_trying(const Terms& /*terms*/) {
    return true;
  }

  template <class Terms>
  static void count(gpu_backend on, const Terms& terms, const offered_rows& rows) {
    // A row with far more than a warp's share of the job would finish long after the others.
    const double share =
        terms.mean_terms() * (terms.mean_length() + 4) * (2 + terms.rows() / 4000.0);
    launch(on, count_kernel<table, Terms>, grid_for(rows, table::bytes), terms, rows,
           static_cast<int>(std::min<double>(3000 + share, any_work)));
  }

  template <template <class> class Terms, class T>
  static void write(gpu_backend on, const Terms<T>& terms, const offered_rows& rows,
                    const result_arrays<T>& C) {
    if (C.has_new_columns) {
      launch(on, column_kernel<table, Terms<void>>, grid_for(rows, table::bytes), terms.pattern(),
             rows, C.offsets, C.columns);
    }
    launch(on, value_kernel<table, Terms<T>, T>,
           grid_for(rows, table::bytes_with_places + warps * rows.longest * sizeof(T)), terms, rows,
           C);
  }
};

}  // namespace krylite::detail::by_warps
