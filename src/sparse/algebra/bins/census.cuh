// What the host must know after a bin's count. The sums that this takes are also the first half of
// a scan, so lengths become offsets while the host is still waiting for the answer.
#pragma once

#include <limits>

#include <cub/block/block_scan.cuh>

#include "sparse/algebra/bins/bin.cuh"

namespace krylite::detail {

struct census {
  /// Of all bins so far.
  index_t entries = 0;
  /// Of this one.
  int longest = 0;
  int pending_rows = 0;

  friend constexpr census operator+(census a, census b) {
    return {a.entries + b.entries, std::max(a.longest, b.longest), a.pending_rows + b.pending_rows};
  }

  constexpr bool gives_offsets() const {
    return pending_rows == 0 && entries <= std::numeric_limits<std::int32_t>::max();
  }
};

inline constexpr int census_threads = 256;
inline constexpr int census_batch = 4;
inline constexpr int census_tile = census_threads * census_batch;

/// Each block takes a run of rows, and leaves its part in `parts`.
__global__ __launch_bounds__(census_threads) void census_kernel(gate start, offered_rows bin,
                                                                interval rows, index_t run,
                                                                grid_sum<census> parts,
                                                                census* total) {
  if (!start.opens()) return;
  const interval mine = rows.piece(blockIdx.x, run);
  census sum;
#pragma unroll census_batch
  for (index_t i = mine.first + threadIdx.x; i < mine.end; i += census_threads) {
    const int length = bin.lengths[i];
    sum = sum + census{length, bin.has_taken(i) ? length : 0, bin.is_pending(i) ? 1 : 0};
  }
  if (parts.add<census_threads>(blockIdx.x, sum) && threadIdx.x == 0) *total = sum;
}

__global__ __launch_bounds__(census_threads) void offset_kernel(gate start, std::int32_t* lengths,
                                                                interval rows, index_t run,
                                                                const census* parts,
                                                                const census* total) {
  using scan = cub::BlockScan<int, census_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ scan::TempStorage space;
  if (!start.opens() || !total->gives_offsets()) return;
  if (blockIdx.x == 0 && threadIdx.x == 0) lengths[rows.end] = total->entries;

  int before = 0, added = 0;
  for (int b = threadIdx.x; b < blockIdx.x; b += census_threads) added += parts[b].entries;
  scan(space).ExclusiveSum(added, added, before);

  const interval mine = rows.piece(blockIdx.x, run);
  for (index_t tile = mine.first; tile < mine.end; tile += census_tile, before += added) {
    const index_t first = tile + threadIdx.x * census_batch;
    int items[census_batch];
#pragma unroll
    for (int k = 0; k < census_batch; ++k) items[k] = first + k < mine.end ? lengths[first + k] : 0;
    __syncthreads();
    scan(space).ExclusiveSum(items, items, added);
#pragma unroll
    for (int k = 0; k < census_batch; ++k) {
      if (first + k < mine.end) lengths[first + k] = before + items[k];
    }
  }
}

/// Turns the lengths into offsets if the result says so. Waits.
inline census take_census(gpu_backend on, const offered_rows& bin, index_t row_count) {
  const interval rows{0, row_count};
  const index_t most_blocks = 8 * gpu_context_of(on.q).multiprocessors();
  const index_t run = round_up(divide_up(row_count, most_blocks), census_tile);
  const grid size{divide_up(row_count, run), census_threads};

  scratch frame(on.q);
  census* const total = frame.take<census>(1).data();
  const grid_sum<census> parts{frame.take<census>(size.blocks).data(),
                               gpu_context_of(on.q).counters(), static_cast<int>(size.blocks)};
  launch(on, census_kernel, size, bin, rows, run, parts, total);
  launch(on, offset_kernel, size, bin.lengths, rows, run, parts.partials, total);
  return read_back(on.q, total);
}

}  // namespace krylite::detail
