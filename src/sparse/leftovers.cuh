#pragma once

#include "runtime/launch.cuh"
#include "sparse/leftovers.hpp"

namespace krylite::detail {

/// Leaves a block's dots as those of a worker. Threads that are a multiple of `lanes` apart have
/// the same columns. The whole block calls it.
template <int Threads, class T, int N>
__device__ void leave_block_dots(const leftovers<T>& left, index_t worker, index_t j,
                                 pack_dots<T, N> dots, int lanes) {
  if (left.dots.empty()) return;
#pragma unroll
  for (fused_dots<T>& part : dots.parts) part = block_sum<Threads>(part, lanes);
  if (threadIdx.x < lanes) left.leave_dots(worker, j, dots);
}

}  // namespace krylite::detail
