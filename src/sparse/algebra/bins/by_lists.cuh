// Short rows of many very short terms, as in a product with a prolongation: a thread keeps its row
// as a sorted list in shared memory.
#pragma once

#include <bit>

#include "sparse/algebra/bins/thread_rows.cuh"

namespace krylite::detail::by_lists {

using namespace thread_rows;

inline constexpr int most_entries = 31;
/// A row with more would hold up its warp.
inline constexpr int most_terms = 256;
inline constexpr int most_further_entries = 256;

/// Visits the contributions to a row. Returns false if they are too many, or once `is_full` says
/// so.
template <class Terms, class Visit, class IsFull>
__device__ bool walk(const Terms& terms, interval row, Visit visit, IsFull is_full) {
  using number = typename Terms::number;
  // A term takes three loads in a row, and the cache cannot keep each lane's sectors for long.
  constexpr int batch = 8;
  if (row.end - row.first > most_terms) return false;
  const int count = row.end - row.first;
  const auto source = terms.from(row.first);
  int allowed = most_further_entries;

#pragma unroll 1
  for (int k = 0; k < count; k += batch) {
    term<number> fetched[batch];
#pragma unroll
    for (int u = 0; u < batch; ++u) fetched[u] = source[min(k + u, count - 1)];
    contribution<number> heads[batch];
    unsigned have_more = 0;
#pragma unroll
    for (int u = 0; u < batch; ++u) {
      heads[u] = {no_column};
      if (k + u < count && fetched[u].length > 0) heads[u] = fetched[u].entries[0];
      if (k + u < count && fetched[u].length > 1) have_more |= 1 << u;
    }
#pragma unroll
    for (const auto& head : heads) {
      if (head.column != no_column) visit(head);
    }

    for (; have_more != 0 && !is_full(); have_more &= have_more - 1) {
      const auto [entries, length] = source[k + __ffs(have_more) - 1];
      if (length > allowed) return false;
      allowed -= length;
#pragma unroll 1
      for (int p = 1; p < static_cast<int>(length); ++p) visit(entries[p]);
    }
    if (is_full()) return false;
  }
  return true;
}

/// The columns of this thread's row, padded with `no_column` to 8, 16 or 32.
struct column_list {
  list<int> first;
  int capacity;
  int length = 0;

  static constexpr int slots(int entries) { return entries < 8 ? 8 : entries < 16 ? 16 : 32; }

  __device__ column_list(int* block_space, int entries)
      : first(block_space + threadIdx.x), capacity(entries) {
#pragma unroll 8
    for (int k = 0; k < slots(capacity); ++k) first[k] = no_column;
  }

  __device__ bool has_overflowed() const { return length > capacity; }

  /// The first place with at least this column.
  __device__ list<int> find(int column) const {
    list<int> place = first;
    if (length >= 16 && place[15] < column) place += 16;
    if (length >= 8 && place[7] < column) place += 8;
    return place.lower_bound<8>(column);
  }

  /// Returns the place of a column. If it is new and fits, move(p) is called for each place p that
  /// takes over from p - 1, and then start(place).
  template <class Move, class Start>
  __device__ list<int> insert(int column, Move move, Start start) {
    const list<int> place = find(column);
    if (*place == column || ++length > capacity) return place;
#pragma unroll 1
    for (list<int> p = first + (length - 1); p != place; p += -1) {
      *p = p[-1];
      move(p);
    }
    *place = column;
    start(place);
    return place;
  }
};

template <class Terms>
__global__ __launch_bounds__(threads) void count_kernel(gate start, Terms terms,
                                                        offered_rows rows) {
  column_list columns(dynamic_shared_memory<int>(), most_entries);
  if (!start.opens()) return;
  const index_t i = my_row(rows);
  if (i < 0) return;
  const auto nothing = [](list<int>) {};
  const bool fits = walk(
      terms, terms.of_row(i),
      [&](contribution<void> c) { columns.insert(c.column, nothing, nothing); },
      [&] { return columns.has_overflowed(); });
  rows.decide(i, fits, columns.length);
}

template <class Terms, class T>
__global__ __launch_bounds__(threads) void entry_kernel(gate start, Terms terms, offered_rows rows,
                                                        result_arrays<T> C) {
  int* const column_space = dynamic_shared_memory<int>();
  T* const sum_space =
      reinterpret_cast<T*>(column_space + column_list::slots(rows.longest) * stride);
  column_list columns(column_space, rows.longest);
  const list<T> sums(sum_space + threadIdx.x);
  if (!start.opens()) return;
  const warp_rows warp(terms, rows, C.offsets);
  const auto sum_at = [&](list<int> place) { return place.counterpart(columns.first, sums); };
  const auto add_terms = [&](auto place_of) {
    const auto add = [&](contribution<T> c) {
      T& sum = *sum_at(place_of(c.column));
      sum = plus_product(sum, c);
    };
    walk(terms, warp.my_terms, add, [] { return false; });
  };

  if (C.has_new_columns) {
    const auto move = [&](list<int> p) { *sum_at(p) = sum_at(p)[-1]; };
    const auto clear = [&](list<int> p) { *sum_at(p) = T{}; };
    add_terms([&](int column) { return columns.insert(column, move, clear); });
  } else {
    warp.for_each_entry(0, most_entries, [&](index_t p, int slot) {
      fetch_async(C.columns + p, column_space + slot);
    });
    for (int k = 0; k < warp.longest; ++k) sums[k] = T{};
    columns.length = warp.my_length;
    await_fetches();
    add_terms([&](int column) { return columns.find(column); });
  }
  warp.for_each_entry(0, most_entries, [&](index_t p, int slot) {
    if (C.has_new_columns) C.columns[p] = column_space[slot];
    store(C.values[p], tile_element(sum_space + slot));
  });
}

struct accumulator {
  template <class Terms>
  static bool is_worth_trying(const Terms& terms) {
    return terms.rows() >= fewest_rows && terms.mean_length() <= 10;
  }

  template <class Terms>
  static void count(gpu_backend on, const Terms& terms, const offered_rows& rows) {
    launch(on, count_kernel<Terms>, grid_for(rows, bytes_of_lists<int>(most_entries + 1)), terms,
           rows);
  }

  template <class Terms, class T>
  static void write(gpu_backend on, const Terms& terms, const offered_rows& rows,
                    const result_arrays<T>& C) {
    const int bytes =
        bytes_of_lists<int>(column_list::slots(rows.longest)) + bytes_of_lists<T>(rows.longest + 1);
    launch(on, entry_kernel<Terms, T>, grid_for(rows, bytes), terms, rows, C);
  }
};

}  // namespace krylite::detail::by_lists
