// Streams the rows of two panels through shared memory. Loads are asynchronous and run two tiles
// ahead, so a kernel keeps the memory busy whatever it does with a tile, and in whatever order.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <cuda_pipeline.h>

#include "block/panel_tile.cuh"
#include "runtime/launch.cuh"
#include "runtime/shared_memory.cuh"

namespace krylite::detail {

/// 2048, 1792, 1536, ..., 128, 112, 96, ..., 32, 16, 8: whole passes of a block's threads, or
/// nearly.
inline int next_height(int height) {
  return height == 16 ? 8 : height - std::max<int>(std::bit_floor(height - 1U) / 4, 16);
}

template <class T, class Second>
struct tile_stream {
  static constexpr int stages = 3;

  panel_tile<const T> V;
  panel_tile<Second> W;
  bool reads_W;
  index_t tiles = divide_up(V.rows, V.height);

  /// The tallest tiles that let so many blocks share a multiprocessor, and leave each one some.
  /// A tile of V has room for `width` columns.
  static tile_stream fitting(gpu_backend on, int blocks, indexed<const T> V, int width,
                             indexed<Second> W, bool reads_W) {
    constexpr int reserved_per_block = 1024;
    const gpu_context& gpu = gpu_context_of(on.q);
    const int room = (gpu.shared_memory() + reserved_per_block) / blocks - reserved_per_block;
    const index_t tallest = std::max<index_t>(V.rows() / gpu.multiprocessors(), 128);
    for (int height = 2048;; height = next_height(height)) {
      if (height > tallest) continue;
      const tile_stream stream{
          {V, height, width}, {W, height, static_cast<int>(W.cols())}, reads_W};
      if (height == (real_scalar<T> ? 16 : 8) || stream.shared_bytes() <= room) return stream;
    }
  }

  int shared_bytes() const { return stages * (V.size + W.size) * sizeof(T); }

  index_t blocks(gpu_backend on, int per_multiprocessor) const {
    return std::min<index_t>(tiles, per_multiprocessor * gpu_context_of(on.q).multiprocessors());
  }

  __device__ T* tile_of_V(int stage) const {
    return dynamic_shared_memory<T>() + stage * (V.size + W.size);
  }

  /// Starts the first loads.
  __device__ void begin(bool backwards) const {
#pragma unroll 1
    for (int stage = 0; stage < stages - 1; ++stage) {
      fetch(first_row(backwards) + stage * step(backwards), stage);
    }
  }

  /// The whole block calls use(first row, tile of V, tile of W) for each of its tiles. Rows past
  /// the panels' end hold anything, as does W's tile if W is not read.
  template <class Use>
  __device__ void run(bool backwards, Use use) const {
    int stage = 0;
    int vacant = stages - 1;
    for (index_t first = first_row(backwards); is_row(first); first += step(backwards)) {
      __pipeline_wait_prior(stages - 2);
      __syncthreads();
      fetch(first + (stages - 1) * step(backwards), vacant);
      use(first, tile_of_V(stage), tile_of_V(stage) + V.size);
      vacant = stage;
      stage = stage + 1 == stages ? 0 : stage + 1;
    }
  }

 private:
  __device__ index_t first_row(bool backwards) const {
    return (backwards ? tiles - 1 - blockIdx.x : blockIdx.x) * V.height;
  }
  __device__ int step(bool backwards) const {
    return int(gridDim.x) * (backwards ? -V.height : V.height);
  }
  __device__ bool is_row(index_t i) const { return static_cast<std::uint64_t>(i) < V.rows; }

  __device__ void fetch(index_t first, int stage) const {
    if (is_row(first)) {
      V.load(first, tile_of_V(stage));
      if (reads_W) W.load(first, tile_of_V(stage) + V.size);
    }
    __pipeline_commit();
  }
};

}  // namespace krylite::detail
