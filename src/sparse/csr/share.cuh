// How a warp finds a worker's share of the merge path.
#pragma once

#include "runtime/launch.cuh"
#include "sparse/csr/merge_path.hpp"

namespace krylite::detail {

struct share {
  merge_path::border begin, end;
};

/// Each half of the warp searches for one border, 16 ways at a time. All warps probe the same rows
/// at first, so only the last rounds miss the cache.
__device__ inline share find_share(const merge_path& path, index_t worker) {
  constexpr int ways = warp_size / 2;
  const int half = lane() / ways;
  const index_t step = path.first_step_of_worker(worker + half);
  unsigned row = 0;
  for (unsigned stride = path.rows + 1; stride > 1;) {
    stride = (stride + ways - 1) / ways;
    const unsigned probe = row + lane() % ways * stride;
    const bool reached = probe <= path.rows && path.first_step_of_row(probe) <= step;
    row += (__popc(__ballot_sync(whole_warp, reached) >> half * ways & 0xffff) - 1) * stride;
  }
  const merge_path::border found = path.border_at(step, row);
  const auto from = [&](int source) -> merge_path::border {
    return {shuffle(row, source), shuffle(found.entry, source),
            shuffle<int>(found.splits_row, source) != 0};
  };
  return {from(0), from(ways)};
}

}  // namespace krylite::detail
