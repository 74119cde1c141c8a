// How blocks add contributions to a long row in a fixed order, which atomic additions do not have.
#pragma once

#include "runtime/bits.hpp"
#include "runtime/segments.hpp"
#include "sparse/algebra/bins/block_walk.cuh"

namespace krylite::detail::by_blocks {

/// Finds a column in a sorted row. A table over equal stretches of columns leaves a short search.
struct row_directory {
  static constexpr int bucket_bits = 10;

  const std::int32_t* columns;
  int length;
  int lowest;
  int shift;
  /// The first and the last place in each stretch that has any.
  int2* buckets;

  __device__ row_directory(const std::int32_t* row, int entries)
      : columns(row), length(entries), lowest(row[0]) {
    shift = max(32 - __clz(row[entries - 1] - lowest) - bucket_bits, 0);
    __shared__ int2 storage[1 << bucket_bits];
    buckets = storage;
#pragma unroll 4
    for (unsigned p = threadIdx.x; p < length; p += threads) {
      const int before = p > 0 ? bucket(__ldg(columns + p - 1)) : -1;
      const int after = p + 1 < length ? bucket(__ldg(columns + p + 1)) : -1;
      const int b = bucket(__ldg(columns + p));
      if (b != before) buckets[b].x = p;
      if (b != after) buckets[b].y = p;
    }
  }

  __device__ int bucket(int column) const {
    return (column - lowest) >> shift & ((1 << bucket_bits) - 1);
  }

  __device__ int place(int column) const {
    const int2 range = buckets[bucket(column)];
    const auto within_row = [&](unsigned p) -> int { return min(p, length - 1U); };
    return segment_at([&](int p) { return columns[p]; }, within_row(range.x), within_row(range.y),
                      column);
  }
};

/// Puts the threads that want the same place in order. In each round, the lowest to claim a place
/// has its turn. Claims are made, read and withdrawn in three tables that rotate, so a round needs
/// only one barrier.
class turn_keeper {
 public:
  __device__ turn_keeper() {
    __shared__ int storage[tables * slots];
    claims_ = storage;
    for (int s = threadIdx.x; s < tables * slots; s += threads) claims_[s] = nobody;
  }

  /// The whole block calls this. A thread's place is -1 if it has none.
  template <class Update>
  __device__ void in_order(int place, Update update) {
    for (int* won = nullptr;;) {
      table_ = (table_ + 1) % tables;
      int* const claim = claims_ + table_ * slots + (place & (slots - 1));
      if (place >= 0) atomicMin(claim, threadIdx.x);
      const bool anyone_waits = __syncthreads_or(place >= 0);
      if (won != nullptr) *std::exchange(won, nullptr) = nobody;
      if (!anyone_waits) return;
      if (place >= 0 && *claim == threadIdx.x) {
        update();
        won = claim;
        place = -1;
      }
    }
  }

 private:
  static constexpr int tables = 3;
  static constexpr int slots = 1024;
  static constexpr int nobody = threads;

  int* claims_;
  int table_ = 0;
};

/// Where a warp's places fall often, many may be the same, and would take a round each. The first
/// lane with a place then gets the sum of all, and the others give theirs up.
template <class Sum>
__device__ void combine_in_warp(int& place, Sum& value) {
  const bool falls = place <= __shfl_up_sync(whole_warp, place, 1) && place >= 0;
  if (count_bits(__ballot_sync(whole_warp, falls)) <= 4) return;
  const unsigned equals = __match_any_sync(whole_warp, place);
  if (bits_before(equals, lane()) > 0) place = -1;
  for (unsigned rest = place >= 0 ? equals & (equals - 1) : 0; __any_sync(whole_warp, rest != 0);
       rest &= rest - 1) {
    const Sum other = shuffle(value, __ffs(rest) - 1);
    if (rest != 0) value += other;
  }
}

/// The terms of a row that one block sums.
struct row_part {
  index_t row;
  interval terms;
  int number;
  int count;
  /// Which part may add to the result.
  unsigned* turn;

  /// The part before has an earlier ticket, so it is running and the wait ends.
  template <class Write>
  __device__ void in_turn(Write write) const {
    if (count == 1) return write();
    const cuda::atomic_ref<unsigned, cuda::thread_scope_device> next(*turn);
    while (threadIdx.x == 0 && next.load(cuda::memory_order_acquire) != number) __nanosleep(100);
    __syncthreads();
    write();
    __syncthreads();
    if (threadIdx.x == 0) next.store((number + 1) % count, cuda::memory_order_release);
  }
};

/// A row of very many terms would finish long after the others, so it is split among blocks. Such
/// heavy rows come first, each with a ticket for every part that it might have.
struct row_splitter {
  static constexpr int terms_in_part = 128;
  static constexpr int most_parts = 8;

  offered_rows rows;
  /// One for the tickets, and one for each heavy row.
  unsigned* counters;

  /// So many rows even out by themselves.
  constexpr int part_limit() const {
    return rows.count < gpu_context::counter_count ? most_parts : 1;
  }

  __device__ int parts(interval terms) const {
    return std::clamp<index_t>(terms.size() / terms_in_part, 1, part_limit());
  }

  /// One thread calls it for each row, during the count.
  __device__ void note(index_t i, interval terms) const {
    if (parts(terms) > 1) rows.heavy[1 + atomicAdd(rows.heavy, 1)] = i;
  }

  /// Calls work(row_part) in the block that draws it.
  template <class Terms, class Work>
  __device__ void for_each_part(const Terms& terms, Work work) const {
    const unsigned heavy_tickets = rows.heavy[0] * most_parts;
    share_out(heavy_tickets + rows.count, counters, [&](unsigned ticket) {
      const bool is_heavy = ticket < heavy_tickets;
      const unsigned slot = is_heavy ? 1 + ticket / most_parts : 0;
      const index_t i = is_heavy ? rows.heavy[slot] : rows[ticket - heavy_tickets];
      const interval all = terms.of_row(i);
      const int count = parts(all);
      const int number = is_heavy ? ticket % most_parts : 0;
      if (number >= count || is_heavy != (count > 1)) return;
      work(row_part{i, all.piece(number, divide_up(all.size(), count)), number, count,
                    counters + slot});
    });
  }
};

}  // namespace krylite::detail::by_blocks
