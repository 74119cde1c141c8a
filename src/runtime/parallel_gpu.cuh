// The primitives of parallel.hpp on CUDA.
#pragma once

#include <algorithm>

#include <krylite/memory.hpp>

#include "runtime/column_of.hpp"
#include "runtime/divisor.cuh"
#include "runtime/launch.cuh"
#include "runtime/store.hpp"

namespace krylite::detail {

using backend = gpu_backend;

inline constexpr int block_threads = 256;

/// Floats are summed as doubles, so a term of that size may stand for half the bytes.
template <class Sum>
inline constexpr int batch_of_terms = sizeof(Sum) <= 8 ? 8 : 4;

/// Spreads a shape over blocks. A thread stays in one column. A block covers `lanes` neighbouring
/// columns, so that it touches contiguous memory in either order, and `height` rows at a time. The
/// `down` blocks of a group share the rows of their columns.
struct gpu_tiling {
  index_t rows;
  index_t cols;
  index_t groups;
  divisor lanes;
  int height;
  divisor down{1};

  /// A block takes at most `widest` columns.
  gpu_tiling(shape s, int widest)
      : rows(s.rows),
        cols(s.cols),
        groups(divide_up(cols, s.order == layout::row_major ? widest : 1)),
        lanes(divide_up(cols, groups)),
        height(block_threads / lanes) {}

  index_t blocks() const { return groups * down; }

  /// Where a thread stands.
  struct place {
    index_t group;
    index_t part;
    index_t column;
    int row;
    bool active;
  };

  __device__ place locate(unsigned block) const {
    const index_t group = down.quotient(block);
    const index_t column = group * lanes + lanes.remainder(threadIdx.x);
    const int row = lanes.quotient(threadIdx.x);
    return {group, down.remainder(block), column, row, row < height && column < cols};
  }
};

/// Calls use(i, load(i)) for the rows i = first + k height that exist, with all loads in flight.
template <int Batch, class Exists, class Load, class Use>
__device__ void visit_batch(index_t first, int height, Exists exists, Load load, Use use) {
  decltype(load(first)) values[Batch];
#pragma unroll
  for (int k = 0; k < Batch; ++k) {
    if (exists(k * height)) values[k] = load(first + k * height);
  }
#pragma unroll
  for (int k = 0; k < Batch; ++k) {
    if (exists(k * height)) use(first + k * height, values[k]);
  }
}

struct all_rows {
  constexpr bool operator()(int /*offset*/) const { return true; }
};

template <class F>
__global__ __launch_bounds__(block_threads) void for_each_kernel(gate start, index_t n,
                                                                 const __grid_constant__ F f) {
  if (!start.opens()) return;
  const index_t step = index_t{gridDim.x} * block_threads;
#pragma unroll 1
  for (index_t i = index_t{blockIdx.x} * block_threads + threadIdx.x; i < n; i += step) f(i);
}

/// A thread does one batch.
template <int Batch, class Output, class F>
__global__ __launch_bounds__(block_threads, 4) void transform_kernel(gate start, gpu_tiling tiles,
                                                                     Output y, F f) {
  const auto at = tiles.locate(start.block());
  const index_t first = at.part * (tiles.height * Batch) + at.row;
  if (!start.opens() || !at.active || first >= tiles.rows) return;
  const auto column = column_of(f, at.column);
  const auto load = [&](index_t i) -> value_t<Output> { return column(i); };
  const auto use = [&](index_t i, value_t<Output> value) { store(y(i, at.column), value); };
  if (first + (Batch - 1) * tiles.height < tiles.rows) {
    visit_batch<Batch>(first, tiles.height, all_rows(), load, use);
  } else {
    const int left = tiles.rows - first;
    visit_batch<Batch>(first, tiles.height, [=](int offset) { return offset < left; }, load, use);
  }
}

/// The rows up to `batched` go in whole batches. The group's last blocks share the rest.
template <int Batch, class Sum, class Term, class Finish>
__global__ __launch_bounds__(block_threads, sizeof(Sum) <= 32 ? 4 : 2) void reduce_kernel(
    gate start, gpu_tiling tiles, index_t batched, Sum* partials, unsigned* counters,
    const __grid_constant__ Term term, Finish finish) {
  const auto at = tiles.locate(blockIdx.x);
  if (!start.opens()) return;
  Sum sum{};
  if (at.active) {
    const auto column = column_of(term, at.column);
    const auto load = [&](index_t i) -> Sum { return column(i); };
    const auto add = [&](index_t, Sum value) { sum = sum + value; };
    const int step = tiles.down * tiles.height;
#pragma unroll 1
    for (index_t i = at.part * tiles.height * Batch + at.row; i < batched; i += step * Batch) {
      visit_batch<Batch>(i, tiles.height, all_rows(), load, add);
    }
#pragma unroll 1
    for (index_t i = batched + step - (at.part + 1) * tiles.height + at.row; i < tiles.rows;
         i += step) {
      add(i, load(i));
    }
  }

  const grid_sum<Sum> total{partials + at.group * tiles.down * tiles.lanes, counters + at.group,
                            tiles.down, tiles.lanes};
  const bool has_total = total.template add<block_threads>(at.part, sum);
  if (has_total && threadIdx.x < tiles.lanes && at.active) finish(at.column, sum);
}

template <class F>
void for_each(gpu_backend on, index_t n, F f) {
  const index_t blocks = std::min<index_t>(divide_up(n, block_threads), 1 << 20);
  launch(on, for_each_kernel<F>, {blocks, block_threads}, n, f);
}

template <int Batch = 0, class Output, class F>
void transform(gpu_backend on, shape s, Output y, F f) {
  if (s.rows == 0 || s.cols == 0) return;
  constexpr int batch = Batch != 0 ? Batch : batch_of<value_t<Output>>;
  gpu_tiling tiles(s, block_threads);
  tiles.down = divisor(divide_up(s.rows, tiles.height * batch));
  launch(on, transform_kernel<batch, Output, F>, {tiles.blocks(), block_threads, sweep::either_way},
         tiles, y, f);
}

template <class Sum, int Batch = batch_of_terms<Sum>, class Term, class Finish>
void reduce_columns(gpu_backend on, shape s, Term term, Finish finish) {
  if (s.cols == 0) return;
  constexpr auto kernel = reduce_kernel<Batch, Sum, Term, Finish>;
  const int blocks = resident_blocks<kernel, block_threads>(on);
  // One block adds up a group's partial sums. Where those would be many beside the terms, narrow
  // groups share that work out.
  const bool is_short = s.rows < index_t{blocks} * 1024;
  gpu_tiling tiles(s, is_short ? 16 : block_threads);
  const int batch_rows = tiles.height * Batch;
  const index_t batches = s.rows / batch_rows;
  const index_t batched = batches * batch_rows;
  if (batches > 0 && blocks > tiles.groups) {
    const index_t shares = batches + divide_up(s.rows - batched, tiles.height);
    tiles.down = divisor(std::min(shares, blocks / tiles.groups));
  }

  scratch frame(on.q);
  Sum* const partials = frame.take<Sum>(tiles.down > 1 ? tiles.blocks() * tiles.lanes : 0).data();
  launch(on, kernel, {tiles.blocks(), block_threads}, tiles, batched, partials,
         gpu_context_of(on.q).counters(), term, finish);
}

}  // namespace krylite::detail
