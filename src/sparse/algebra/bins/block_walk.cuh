// How blocks share out rows, and go through the terms of one.
#pragma once

#include <utility>

#include <cub/block/block_scan.cuh>

#include "runtime/shared_pointer.cuh"
#include "sparse/algebra/bins/bin.cuh"

namespace krylite::detail::by_blocks {

inline constexpr int threads = 512;

/// A number of items for each thread, laid end to end.
template <class Integer>
struct item_line {
  using scan = cub::BlockScan<Integer, threads, cub::BLOCK_SCAN_WARP_SCANS>;

  typename scan::TempStorage scan_space;
  Integer ends[threads];

  /// Returns where this thread's items start and the total, after a barrier.
  __device__ std::pair<Integer, Integer> lay_out(Integer items) {
    Integer total;
    scan(scan_space).InclusiveSum(items, ends[threadIdx.x], total);
    __syncthreads();
    return {ends[threadIdx.x] - items, total};
  }
};

/// The thread of an item in a line.
template <class Integer>
__device__ int owner_of(shared_pointer<Integer> ends, Integer item) {
  return ends.template lower_bound<threads>(item + 1) - ends;
}

/// The block visits the contributions to a row in order, one in each thread. A thread past the end
/// gets the column -1.
template <class Terms, class Visit>
__device__ void walk(const Terms& terms, interval row, Visit visit) {
  using number = typename Terms::number;
  __shared__ item_line<index_t> line;
  __shared__ entry_cursor<number> cursors[threads];
  const shared_pointer ends(line.ends);

  const auto term_at = [&](index_t k) { return k < row.end ? terms[k] : term<number>{}; };
  term<number> next_term = term_at(row.first + threadIdx.x);
  for (index_t first_term = row.first; first_term < row.end; first_term += threads) {
    const term<number> mine = next_term;
    const auto [start, total] = line.lay_out(mine.length);
    cursors[threadIdx.x] = mine.entries + -start;
    __syncthreads();
    const auto fetch = [&, total = total](index_t item) {
      return item < total ? cursors[owner_of(ends, item)][item] : contribution<number>{-1};
    };
    auto next = fetch(threadIdx.x);
    next_term = term_at(first_term + threads + threadIdx.x);
#pragma unroll 2
    for (index_t first = 0; first < total; first += threads) {
      const auto current = next;
      next = fetch(first + threads + threadIdx.x);
      visit(current);
    }
    __syncthreads();
  }
}

/// Calls work(k) for each k < count. A block takes the next when it is done with one.
template <class Work>
__device__ void share_out(unsigned count, unsigned* counter, Work work) {
  __shared__ unsigned ticket;
  while (true) {
    // Every block draws once in vain, and the last draw returns the counter to zero.
    if (threadIdx.x == 0) ticket = atomicInc(counter, count + gridDim.x - 1);
    __syncthreads();
    const unsigned k = ticket;
    __syncthreads();
    if (k >= count) return;
    work(k);
  }
}

}  // namespace krylite::detail::by_blocks
