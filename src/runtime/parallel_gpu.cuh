// The primitives of parallel.hpp on CUDA.
#pragma once

#include <algorithm>
#include <limits>

#include <krylite/memory.hpp>

#include "runtime/column_of.hpp"
#include "runtime/divisor.cuh"
#include "runtime/launch.cuh"
#include "runtime/store.hpp"

namespace krylite::detail {

using backend = gpu_backend;

inline constexpr int block_threads = 256;

/// Elements that a thread loads before it uses the first. An H100 needs about 48 KB in flight on
/// each multiprocessor.
template <class Element>
inline constexpr int batch_of = sizeof(Element) <= 4 ? 8 : 4;
/// Floats are summed as doubles, so a term of that size may stand for half the bytes.
template <class Sum>
inline constexpr int batch_of_terms = sizeof(Sum) <= 8 ? 8 : 4;

/// Spreads a shape over blocks. A thread stays in one column. A block covers `lanes` neighbouring
/// columns, so that it touches contiguous memory in either order, and shares them with the other
/// `down` - 1 blocks of its group.
template <int Batch>
struct gpu_tiling {
  index_t rows;
  index_t cols;
  index_t groups;
  divisor lanes;
  int height;
  divisor down{1};

  /// A block takes at most `widest` columns.
  gpu_tiling(shape s, index_t wanted_blocks, int widest = block_threads)
      : rows(s.rows),
        cols(s.cols),
        groups(divide_up(cols, s.order == layout::row_major ? widest : 1)),
        lanes(divide_up(cols, groups)),
        height(block_threads / lanes) {
    const index_t batches = divide_up(rows, height * Batch);
    down = divisor(std::max<index_t>(std::min(batches, wanted_blocks / groups), 1));
  }

  index_t blocks() const { return groups * down; }

  __device__ unsigned group() const { return down.quotient(blockIdx.x); }
  __device__ unsigned part() const { return down.remainder(blockIdx.x); }
  __device__ index_t column() const {
    return index_t{group()} * lanes + lanes.remainder(threadIdx.x);
  }
  __device__ bool active() const { return threadIdx.x < height * lanes && column() < cols; }

  __device__ index_t first_row() const {
    return index_t{part()} * (height * Batch) + lanes.quotient(threadIdx.x);
  }
  __device__ index_t rows_between_batches() const { return index_t{down} * (height * Batch); }

  /// Visits a batch of an active thread's rows, from i on: use(i, load(i)), with all loads in
  /// flight.
  template <class Load, class Use>
  __device__ void visit_batch(index_t i, Load load, Use use) const {
    if (i + (Batch - 1) * height < rows) {
      decltype(load(i)) values[Batch];
#pragma unroll
      for (int k = 0; k < Batch; ++k) values[k] = load(i + k * height);
#pragma unroll
      for (int k = 0; k < Batch; ++k) use(i + k * height, values[k]);
    } else {
#pragma unroll 1
      for (; i < rows; i += height) use(i, load(i));
    }
  }
};

template <class F>
__global__ __launch_bounds__(block_threads) void for_each_kernel(gate start, index_t n,
                                                                 const __grid_constant__ F f) {
  if (!start.opens()) return;
  const index_t step = index_t{gridDim.x} * block_threads;
#pragma unroll 1
  for (index_t i = index_t{blockIdx.x} * block_threads + threadIdx.x; i < n; i += step) f(i);
}

template <class Tiling, class Output, class F>
__global__ __launch_bounds__(block_threads, 4) void transform_kernel(gate start, Tiling tiles,
                                                                     Output y, F f) {
  if (!start.opens() || !tiles.active()) return;
  const index_t j = tiles.column();
  const auto column = column_of(f, j);
  tiles.visit_batch(
      tiles.first_row(), [&](index_t i) -> value_t<Output> { return column(i); },
      [&](index_t i, value_t<Output> value) { store(y(i, j), value); });
}

template <class Sum, class Term, class Finish>
__global__ __launch_bounds__(block_threads, sizeof(Sum) <= 32 ? 4 : 2) void reduce_kernel(
    gate start, gpu_tiling<batch_of_terms<Sum>> tiles, Sum* partials, unsigned* counters,
    const __grid_constant__ Term term, Finish finish) {
  if (!start.opens()) return;
  const index_t j = tiles.column();
  Sum sum{};
  if (tiles.active()) {
    const auto column = column_of(term, j);
#pragma unroll 1
    for (index_t first = tiles.first_row(); first < tiles.rows;
         first += tiles.rows_between_batches()) {
      tiles.visit_batch(
          first, [&](index_t i) -> Sum { return column(i); },
          [&](index_t, Sum value) { sum = sum + value; });
    }
  }

  const index_t group = tiles.group();
  const grid_sum<Sum> total{partials + group * tiles.down * tiles.lanes, counters + group,
                            tiles.down, tiles.lanes};
  const bool has_total = total.template add<block_threads>(tiles.part(), sum);
  if (has_total && threadIdx.x < tiles.lanes && j < tiles.cols) finish(j, sum);
}

template <class F>
void for_each(gpu_backend on, index_t n, F f) {
  const index_t blocks = std::min<index_t>(divide_up(n, block_threads), 1 << 20);
  launch(on, for_each_kernel<F>, {blocks, block_threads}, n, f);
}

template <int Batch = 0, class Output, class F>
void transform(gpu_backend on, shape s, Output y, F f) {
  if (s.rows == 0 || s.cols == 0) return;
  using tiling = gpu_tiling<Batch != 0 ? Batch : batch_of<value_t<Output>>>;
  const tiling tiles(s, std::numeric_limits<int>::max());  // a batch for each thread
  launch(on, transform_kernel<tiling, Output, F>, {tiles.blocks(), block_threads}, tiles, y, f);
}

template <class Sum, class Term, class Finish>
void reduce_columns(gpu_backend on, shape s, Term term, Finish finish) {
  if (s.cols == 0) return;
  constexpr auto kernel = reduce_kernel<Sum, Term, Finish>;
  const int blocks = resident_blocks<kernel, block_threads>(on);
  // One block adds up a group's partial sums. Where those would be many beside the terms, narrow
  // groups share that work out.
  const bool is_short = s.rows < index_t{blocks} * 1024;
  const gpu_tiling<batch_of_terms<Sum>> tiles(s, blocks, is_short ? 16 : block_threads);
  scratch frame(on.q);
  Sum* const partials = frame.take<Sum>(tiles.down > 1 ? tiles.blocks() * tiles.lanes : 0).data();
  launch(on, kernel, {tiles.blocks(), block_threads}, tiles, partials,
         gpu_context_of(on.q).counters(), term, finish);
}

}  // namespace krylite::detail
