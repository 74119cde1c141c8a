// The CSR product on the GPU, in one launch and with no analysis.
//
// A warp is one worker of the merge path, and never waits for another. It finds its share, then
// takes the entries a tile at a time and finishes the rows that end in each. Every entry, offset
// and element of y crosses the memory bus once; x comes from the caches as far as they hold it.
#include <algorithm>
#include <climits>
#include <utility>

#include <krylite/memory.hpp>

#include "runtime/launch.cuh"
#include "runtime/portable.hpp"
#include "sparse/csr_arrays.hpp"
#include "sparse/merge_path.hpp"
#include "sparse/product_tile.cuh"

namespace krylite::detail {
namespace {

// Tuned on an H100 with the suites csr and csr-more.
constexpr int warps = 4;
constexpr int threads = warps * warp_size;
constexpr int blocks_per_multiprocessor = 8;
/// A shorter span balances better but splits more rows: 1536 gains 1% on grids and loses 3% on
/// graph.
constexpr index_t longest_span = 2048;
constexpr index_t shortest_span = 224;
/// Splitting a row costs about a microsecond, the time of a tile.
constexpr index_t shortest_split_row = 512;

struct share {
  merge_path::border begin, end;
};

/// Each half of the warp searches for one border, 16 ways at a time. All warps probe the same rows
/// at first, so only the last rounds miss the cache.
__device__ share find_share(const merge_path& path, index_t worker) {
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

/// log2 of the lanes that sum one row: as many as still let a warp take a tile's rows in one round.
__device__ int team_bits(int rows, int entries, int tile_size) {
  const float rows_per_tile =
      __fdividef(static_cast<float>(rows) * tile_size, max(entries, tile_size));
  const int teams = min(static_cast<int>(rows_per_tile + 1.5F), warp_size);
  return __clz(teams - 1) - __clz(warp_size - 1);
}

/// Calls finish(row, sum) in one lane for each row that ends in the share, and returns the sum of
/// the entries after them.
template <class T, class Finish>
__device__ T sum_rows(const csr_arrays<T>& A, vector_view<const T> x, const share& work,
                      product_tile<T>& tile, Finish finish) {
  int row = work.begin.row;
  const int end_row = work.end.row;
  if (work.begin.entry == work.end.entry) {
    for (unsigned empty = row + lane(); empty < end_row; empty += warp_size) finish(empty, T{});
    return {};
  }

  // Positions count from the start of the tile, which is a multiple of 32 entries.
  index_t base = work.begin.entry & -warp_size;
  int first = work.begin.entry - base;
  int remaining = work.end.entry - base;
  T carry{};  // the sum of `row` in earlier tiles

  const int bits = team_bits(end_row - row, remaining - first, tile.size);
  const int own = lane() >> bits;
  const auto own_row_end = [&] {
    return static_cast<unsigned>(A.offsets[min(1U + row + own, static_cast<unsigned>(end_row))]);
  };

  for (; remaining > 0; first = 0, base += tile.size, remaining -= tile.size) {
    const int count = min(remaining, tile.size);
    unsigned row_end = own_row_end();
    tile.load(A, x, base, count);

    // In each round every team takes one row, until a row goes on past the tile.
    for (bool more = true; more;) {
      const unsigned own_row = static_cast<unsigned>(row) + own;
      const int stop = own < end_row - row ? row_end - static_cast<unsigned>(base) : INT_MAX;
      const int run_end = min(stop, count);
      const int previous_end = __shfl_up_sync(whole_warp, run_end, 1 << bits);
      const int finished_lanes = __popc(__ballot_sync(whole_warp, stop <= count));
      row += finished_lanes >> bits;
      more = finished_lanes == warp_size;
      if (more) row_end = own_row_end();

      T sum = tile.sum(own == 0 ? first : previous_end, run_end, 1 << bits);
      if (own == 0) sum += std::exchange(carry, T{});
      if (stop <= count && lane() == own << bits) finish(own_row, sum);
      if (more) {
        first = shuffle(run_end, warp_size - 1);
      } else {
        carry = shuffle(sum, finished_lanes);
      }
    }
  }
  return carry;
}

/// Where workers leave their parts of split rows. Each array has an element for each worker.
template <class T>
struct split_rows {
  T* heads;  ///< its part of the row that it finishes but does not start
  T* tails;  ///< its part of the row that it does not finish
  unsigned* arrivals;
  /// The dots' terms of the split row that it starts. Any worker may come to finish that row, so
  /// they stay out of that worker's own sum, whose bits would then depend on timing.
  fused_dots<T>* dots;

  /// Each lane hands in a part of a row, or passes -1. The worker that brings a row's last part
  /// sums them all in order, and finishes the row.
  template <bool Fused>
  __device__ void hand_in(const merge_path& path, int worker, int row, T part,
                          const column_epilogue<T>& column) const {
    int own_first = 0;
    int own_last = 0;
    bool completes = false;
    if (row >= 0) {
      own_first = path.first_worker(row);
      own_last = path.last_worker(row);
      (worker == own_last ? heads : tails)[worker] = part;
      completes = arrives_last(arrivals + own_first, own_last - own_first + 1);
    }
    __syncwarp();

    for_lanes_where(completes, [&](int owner) {
      const int first = shuffle(own_first, owner);
      const int last = shuffle(own_last, owner);
      T sum = lane() == 0 ? heads[last] : T{};
#pragma unroll 8
      for (int w = first + lane(); w < last; w += warp_size) sum += tails[w];
      sum = warp_sum(sum);
      if (lane() != owner) return;
      const fused_dots<T> terms = column.template finish_row<Fused>(row, sum);
      if (Fused && column.has_dots()) dots[first] = terms;
    });
  }
};

/// A thread's terms of the dots, and whether it has left any to split_rows::dots.
template <class T>
struct tally {
  fused_dots<T> dots;
  bool has_split_rows = false;

  friend __device__ tally operator+(tally a, tally b) {
    return {a.dots + b.dots, a.has_split_rows || b.has_split_rows};
  }
};

template <bool Fused, class T>
__device__ tally<T> run_worker(const csr_arrays<T>& A, const merge_path& path, int worker,
                               const column_epilogue<T>& column, const split_rows<T>& split,
                               product_tile<T>& tile) {
  const share work = find_share(path, worker);
  const bool finishes_rows = work.begin.row < work.end.row;
  const int head_row = work.begin.splits_row && finishes_rows ? work.begin.row : -1;
  const int tail_row = work.end.splits_row ? work.end.row : -1;

  tally<T> result{.has_split_rows = tail_row >= 0 && (finishes_rows || !work.begin.splits_row)};
  if (Fused && column.has_dots() && !result.has_split_rows && lane() == 0) split.dots[worker] = {};

  T head{};
  const T tail = sum_rows(A, column.x, work, tile, [&](int row, T sum) {
    if (row == head_row) {
      head = sum;
    } else {
      const fused_dots<T> terms = column.template finish_row<Fused>(row, sum);
      if constexpr (Fused) result.dots = result.dots + terms;
    }
  });

  const int row = lane() == 0 ? head_row : lane() == 1 ? tail_row : -1;
  split.template hand_in<Fused>(path, worker, row, lane() == 0 ? head : tail, column);
  return result;
}

template <bool Fused, class T>
__global__ __launch_bounds__(threads, blocks_per_multiprocessor) void product_kernel(
    gate start, csr_arrays<T> A, merge_path path, int workers, column_epilogue<T> column,
    split_rows<T> split, grid_sum<tally<T>> total) {
  __shared__ product_tile<T> tiles[warps];
  if (!start.opens()) return;
  const int warp = threadIdx.x / warp_size;
  const int worker = blockIdx.x * warps + warp;
  tally<T> sum;
  if (worker < workers) sum = run_worker<Fused>(A, path, worker, column, split, tiles[warp]);

  if constexpr (Fused) {
    if (!column.has_dots() || !total.template add<threads>(blockIdx.x, sum)) return;
    fused_dots<T> rest;
    if (__syncthreads_or(threadIdx.x == 0 && sum.has_split_rows)) {
#pragma unroll 4
      for (int w = threadIdx.x; w < workers; w += threads) rest = rest + split.dots[w];
      rest = block_sum<threads>(rest, 1);
    }
    if (threadIdx.x == 0) column.store(sum.dots + rest);
  }
}

template <bool Fused, class T>
void run_product(gpu_backend on, const csr_arrays<T>& A, const column_epilogue<T>& column) {
  constexpr auto kernel = product_kernel<Fused, T>;
  constexpr index_t max_workers = gpu_context::counter_count - 1;

  // A small matrix spreads over every warp of the GPU; a large one makes a whole number of waves.
  const index_t steps = A.rows + A.nnz;
  const index_t per_warp = divide_up(steps, resident_blocks<kernel, threads>(on) * warps);
  const index_t waves = divide_up(per_warp, longest_span);
  const index_t span =
      std::max({divide_up(per_warp, waves), shortest_span, divide_up(steps, max_workers)});
  const merge_path path{A.offsets, A.rows, steps, span, std::max(span, shortest_split_row)};
  const int workers = static_cast<int>(path.workers());
  const int blocks = static_cast<int>(divide_up(workers, warps));

  scratch frame(on.q);
  unsigned* const counters = gpu_context_of(on.q).counters();
  const split_rows<T> split{frame.take<T>(workers).data(), frame.take<T>(workers).data(), counters,
                            frame.take<fused_dots<T>>(Fused ? workers : 0).data()};
  const grid_sum<tally<T>> total{frame.take<tally<T>>(Fused ? blocks : 0).data(),
                                 counters + max_workers, blocks};
  launch(on, kernel, {blocks, threads}, A, path, workers, column, split, total);
}

}  // namespace

template <scalar T, class Backend>
void csr_product(Backend on, const csr<T>& A, const column_epilogue<native_t<T>>& column) {
  column.is_fused() ? run_product<true>(on, native(A), column)
                    : run_product<false>(on, native(A), column);
}

KRYLITE_INSTANTIATE(csr_product, gpu_backend);

}  // namespace krylite::detail
