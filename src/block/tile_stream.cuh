// Streams the rows of two panels through shared memory. Loads are asynchronous and run two tiles
// ahead, so a kernel keeps the memory busy whatever it does with a tile, and in whatever order.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <cuda_pipeline.h>

#include "block/access.hpp"
#include "runtime/launch.cuh"

namespace krylite::detail {

inline constexpr int stream_threads = 256;
inline constexpr int stream_warps = stream_threads / warp_size;

/// How a tile of one panel lies in shared memory: as lines that follow the panel's own memory.
template <class T>
struct panel_tile {
  using number = std::remove_const_t<T>;
  static constexpr int pack_bytes = 16;
  static constexpr int pack_size = pack_bytes / sizeof(T);

  indexed<T> panel;
  bool lines_are_rows;
  int height;
  int pitch;
  /// Whether the lines are contiguous and aligned, so that a thread can move a pack at a time.
  bool has_packs;
  /// 2^log_team threads share a line.
  int log_team;

  panel_tile(indexed<T> x, int rows)
      : panel(x),
        lines_are_rows(x.cols() > 1 && std::abs(x.across.stride) < std::abs(x.down.stride)),
        height(rows) {
    const int length = lines_are_rows ? x.cols() : rows;
    // An odd multiple of 4 puts a fragment, of 4 by 8 or 8 by 4 elements, in distinct banks.
    pitch = (length + 3) / 8 * 8 + 4;
    const auto [along, between] =
        lines_are_rows ? std::pair(x.across, x.down) : std::pair(x.down, x.across);
    has_packs =
        along.list == nullptr && along.stride == 1 &&
        reinterpret_cast<std::uintptr_t>(x.data) % pack_bytes == 0 &&
        (between.stride % pack_size == 0 || (between.count == 1 && between.list == nullptr));
    const unsigned moves = divide_up(length, has_packs ? pack_size : 1);
    log_team = std::bit_width(std::min<unsigned>(moves, stream_threads) - 1);
  }

  constexpr int size() const { return (lines_are_rows ? height : int(panel.cols())) * pitch; }
  __device__ int row_step() const { return lines_are_rows ? pitch : 1; }
  __device__ int col_step() const { return lines_are_rows ? 1 : pitch; }

  /// Starts to fetch the rows from `first` on.
  __device__ void load(index_t first, number* tile) const {
    using R = decltype(real(number{}));
    for_each_move(
        first,
        [&](const T* pack, int slot) { __pipeline_memcpy_async(tile + slot, pack, pack_bytes); },
        [&](const T* element, int slot) {
#pragma unroll
          for (int part = 0; part < sizeof(T) / sizeof(R); ++part) {
            __pipeline_memcpy_async(reinterpret_cast<R*>(tile + slot) + part,
                                    reinterpret_cast<const R*>(element) + part, sizeof(R));
          }
        });
  }

  __device__ void store(index_t first, const number* tile) const {
    for_each_move(
        first,
        [&](T* pack, int slot) {
          *reinterpret_cast<uint4*>(pack) = *reinterpret_cast<const uint4*>(tile + slot);
        },
        [&](T* element, int slot) { *element = tile[slot]; });
  }

  __device__ int rows_from(index_t first) const {
    return min(panel.rows() - first, index_t{height});
  }

 private:
  /// Shares a tile out among the block's threads.
  template <class MovePack, class MoveElement>
  __device__ void for_each_move(index_t first, MovePack move_pack, MoveElement move_element) const {
    const auto along = lines_are_rows ? panel.across : panel.down;
    const auto between = lines_are_rows ? panel.down : panel.across;
    const int lines = lines_are_rows ? rows_from(first) : int(panel.cols());
    const int length = lines_are_rows ? int(panel.cols()) : rows_from(first);
    const index_t first_line = lines_are_rows ? first : 0;
    const index_t start = lines_are_rows ? 0 : first;
    const int packed = has_packs ? length / pack_size * pack_size : 0;
    const int team = 1 << log_team;
    const int member = threadIdx.x & (team - 1);

#pragma unroll 1
    for (int line = threadIdx.x >> log_team; line < lines; line += stream_threads >> log_team) {
      T* const data = panel.data + between.offset(first_line + line);
#pragma unroll 1
      for (int k = member * pack_size; k < packed; k += team * pack_size) {
        move_pack(data + start + k, line * pitch + k);
      }
#pragma unroll 1
      for (int k = packed + member; k < length; k += team) {
        move_element(data + along.offset(start + k), line * pitch + k);
      }
    }
  }
};

/// An element of a tile, which unlike one of a panel is aligned to its whole size.
template <class T>
__device__ T& tile_element(T* tile, int slot) {
  return *static_cast<T*>(__builtin_assume_aligned(tile + slot, sizeof(T)));
}

template <class T, class Second>
struct tile_stream {
  static constexpr int stages = 3;

  panel_tile<const T> V;
  panel_tile<Second> W;

  /// The tallest tiles that let so many blocks share a multiprocessor.
  static tile_stream fitting(gpu_backend on, indexed<const T> V, indexed<Second> W, int blocks) {
    constexpr int reserved_per_block = 1024;
    const int room = gpu_context_of(on.q).shared_memory() / blocks - reserved_per_block;
    for (int height = 2048;; height /= 2) {
      const tile_stream stream{{V, height}, {W, height}};
      if (height == 8 || stream.shared_bytes() <= room) return stream;
    }
  }

  int shared_bytes() const { return stages * (V.size() + W.size()) * sizeof(T); }
  constexpr index_t tiles() const { return divide_up(V.panel.rows(), V.height); }

  index_t blocks(gpu_backend on, int per_multiprocessor) const {
    return std::min<index_t>(tiles(), per_multiprocessor * gpu_context_of(on.q).multiprocessors());
  }

  /// The whole block calls use(first row, tile of V, tile of W) for each of its tiles. Rows past
  /// the panels' end hold anything, as does W's tile unless it `reads_W`.
  template <class Use>
  __device__ void run(T* shared, bool reads_W, Use use) const {
    const index_t step = index_t{gridDim.x} * V.height;
    const auto tile_of_V = [&](int stage) { return shared + stage * (V.size() + W.size()); };
    const auto fetch = [&](index_t first, int stage) {
      if (first < V.panel.rows()) {
        V.load(first, tile_of_V(stage));
        if (reads_W) W.load(first, tile_of_V(stage) + V.size());
      }
      __pipeline_commit();
    };

    index_t first = index_t{blockIdx.x} * V.height;
#pragma unroll 1
    for (int stage = 0; stage < stages - 1; ++stage) fetch(first + stage * step, stage);
    for (int stage = 0; first < V.panel.rows(); first += step, stage = (stage + 1) % stages) {
      __pipeline_wait_prior(stages - 2);
      __syncthreads();
      fetch(first + (stages - 1) * step, (stage + stages - 1) % stages);
      use(first, tile_of_V(stage), tile_of_V(stage) + V.size());
    }
  }
};

template <class T>
__device__ T* dynamic_shared_memory() {
  extern __shared__ uint4 dynamic_words[];
  return reinterpret_cast<T*>(dynamic_words);
}

}  // namespace krylite::detail
