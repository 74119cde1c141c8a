#include <algorithm>
#include <bit>
#include <cstdint>

#include <cuda_pipeline.h>

#include "runtime/divisor.cuh"
#include "runtime/launch.cuh"
#include "runtime/shared_memory.cuh"
#include "transfer/local_copy.hpp"

namespace krylite::detail {
namespace {

constexpr int threads = 256;

template <class Word>
constexpr int words_per_block = threads * batch_of<Word>;

/// Numbers the words of a nest in the order of its loops.
template <class Word>
struct word_order {
  divisor run, axis_1, axis_2;
  unsigned count;

  explicit word_order(const copy_nest& nest)
      : run(nest.counts[0] / sizeof(Word)),
        axis_1(nest.counts[1]),
        axis_2(nest.counts[2]),
        count(nest.bytes() / sizeof(Word)) {}

  __device__ copy_nest::extents operator[](unsigned n) const {
    const unsigned runs = run.quotient(n);
    const unsigned lines = axis_1.quotient(runs);
    const index_t byte = run.remainder(n) * sizeof(Word);
    return {byte, axis_1.remainder(runs), axis_2.remainder(lines), axis_2.quotient(lines)};
  }
};

/// Neighbouring threads take neighbouring words of the destination.
template <class Word>
__global__ __launch_bounds__(threads) void copy_kernel(gate start, copy_nest::side from,
                                                       copy_nest::side to, word_order<Word> order) {
  if (!start.opens()) return;
  for (unsigned first = start.block() * words_per_block<Word> + threadIdx.x; first < order.count;
       first += gridDim.x * words_per_block<Word>) {
    Word words[batch_of<Word>];
    Word* places[batch_of<Word>];
#pragma unroll
    for (int k = 0; k < batch_of<Word>; ++k) {
      const unsigned n = first + k * threads;
      const copy_nest::extents position = order[n];
      places[k] = reinterpret_cast<Word*>(to.at(position));
      if (n < order.count) words[k] = *reinterpret_cast<const Word*>(from.at(position));
    }
#pragma unroll
    for (int k = 0; k < batch_of<Word>; ++k) {
      if (first + k * threads < order.count) *places[k] = words[k];
    }
  }
}

/// A block's share of a transposition: 2^log_1 words along axis 1, by 2^log_2 along axis 2.
template <class Word>
struct transposed_tile {
  static constexpr int log_words = sizeof(Word) <= 4 ? 12 : sizeof(Word) == 8 ? 11 : 10;
  static constexpr int words_per_thread = (1 << log_words) / threads;

  int log_1;
  int log_2;
  unsigned tiles_1;
  unsigned tiles_2;

  /// Square, unless one axis is short.
  explicit transposed_tile(const copy_nest& nest) {
    const auto bits = [](index_t count) -> int { return std::bit_width<std::uint64_t>(count - 1); };
    log_1 =
        std::min(bits(nest.counts[1]), log_words - std::min(bits(nest.counts[2]), log_words / 2));
    log_2 = log_words - log_1;
    tiles_1 = divide_up(nest.counts[1], 1 << log_1);
    tiles_2 = divide_up(nest.counts[2], 1 << log_2);
  }

  /// The padding spreads the words that a warp writes to the destination over the banks.
  __device__ int slot(int i, int j) const {
    return i * ((1 << log_2) + max(1, (128 / int{sizeof(Word)}) >> log_1)) + j;
  }
};

/// Reads a tile along the source into shared memory, and writes it along the destination.
template <class Word>
__global__ __launch_bounds__(threads) void transpose_kernel(gate start, copy_nest nest,
                                                            transposed_tile<Word> tile) {
  constexpr int count = transposed_tile<Word>::words_per_thread;
  __shared__ Word slots[count * threads * 3 / 2];
  if (!start.opens()) return;
  const copy_nest::extents corner{0, index_t{start.block() % tile.tiles_1} << tile.log_1,
                                  index_t{start.block() / tile.tiles_1} << tile.log_2, 0};
  const int size_1 = min(nest.counts[1] - corner[1], index_t{1} << tile.log_1);
  const int size_2 = min(nest.counts[2] - corner[2], index_t{1} << tile.log_2);
  const std::byte* const from = nest.from.at(corner);
  std::byte* const to = nest.to.at(corner);

#pragma unroll
  for (int k = 0; k < count; ++k) {
    const int n = k * threads + threadIdx.x;
    const int i = n >> tile.log_2;
    const int j = n - (i << tile.log_2);
    if (i >= size_1 || j >= size_2) continue;
    const Word* const word = reinterpret_cast<const Word*>(from + i * nest.from.steps[1]) + j;
    __pipeline_memcpy_async(&slots[tile.slot(i, j)], word, sizeof(Word));
  }
  await_fetches();
#pragma unroll
  for (int k = 0; k < count; ++k) {
    const int n = k * threads + threadIdx.x;
    const int j = n >> tile.log_1;
    const int i = n - (j << tile.log_1);
    if (i >= size_1 || j >= size_2) continue;
    reinterpret_cast<Word*>(to + j * nest.to.steps[2])[i] = slots[tile.slot(i, j)];
  }
}

template <class Word>
void copy_words(gpu_backend on, const copy_nest& nest, index_t max_blocks) {
  if constexpr (sizeof(Word) >= 4) {
    if (nest.transposes() && nest.counts[0] == sizeof(Word) && nest.counts[3] == 1) {
      const transposed_tile<Word> tile(nest);
      return launch(on, transpose_kernel<Word>,
                    {index_t{tile.tiles_1} * tile.tiles_2, threads, sweep::either_way}, nest, tile);
    }
  }
  const nest_pieces pieces(nest, index_t{sizeof(Word)} << 30);
  for (index_t k = 0; k < pieces.count(); ++k) {
    const copy_nest piece = pieces[k];
    const word_order<Word> order(piece);
    const index_t blocks = std::min(divide_up(order.count, words_per_block<Word>), max_blocks);
    launch(on, copy_kernel<Word>, {blocks, threads, sweep::either_way}, piece.from, piece.to,
           order);
  }
}

/// Uses the widest word that every run's start and length allow.
void copy_with(gpu_backend on, const copy_nest& any, index_t max_blocks) {
  const copy_nest nest = any.following(&copy_nest::to);
  index_t bits = nest.counts[0];
  for (const auto& [data, steps] : {nest.from, nest.to}) {
    bits |= reinterpret_cast<std::intptr_t>(data) | steps[1] | steps[2] | steps[3];
  }
  if (bits % 16 == 0) return copy_words<uint4>(on, nest, max_blocks);
  if (bits % 8 == 0) return copy_words<std::uint64_t>(on, nest, max_blocks);
  if (bits % 4 == 0) return copy_words<std::uint32_t>(on, nest, max_blocks);
  copy_words<std::uint8_t>(on, nest, max_blocks);
}

}  // namespace

void local_copy(gpu_backend on, const copy_nest& nest) { copy_with(on, nest, 1 << 20); }

// 64 blocks keep 512 KB in flight, several times what PCIe 5 needs.
void copy_over_link(gpu_backend on, const copy_nest& nest) { copy_with(on, nest, 64); }

}  // namespace krylite::detail
