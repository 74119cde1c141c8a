// The CSR product on the GPU, with no analysis, and in one launch unless there are dots.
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
#include "sparse/csr/arrays.hpp"
#include "sparse/csr/product_tile.cuh"
#include "sparse/csr/share.cuh"
#include "sparse/leftovers.hpp"

namespace krylite::detail {
namespace {

// Tuned on an H100 with the suites csr and csr-more.
constexpr int warps = 4;
constexpr int threads = warps * warp_size;
/// The fused kernel needs more registers. Spilling them would cost it 15%.
template <bool Fused, class T>
constexpr int blocks_per_multiprocessor = !Fused           ? 8
                                          : real_scalar<T> ? 7
                                                           : 6;
/// A shorter span balances better but splits more rows: 1536 gains 1% on grids and loses 3% on
/// graph.
constexpr index_t longest_span = 2048;
constexpr index_t shortest_span = 224;
/// Splitting a row costs about a microsecond, the time of a tile.
constexpr index_t shortest_split_row = 512;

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
                          const block_epilogue<T>& steps) const {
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
      const fused_dots<T> terms = steps.template finish<Fused>(row, 0, sum);
      if (Fused && steps.has_dots) dots[first] = terms;
    });
  }
};

/// Returns the lane's terms of the dots.
template <bool Fused, class T>
__device__ fused_dots<T> run_worker(const csr_arrays<T>& A, vector_view<const T> x,
                                    const merge_path& path, int worker,
                                    const block_epilogue<T>& steps, const split_rows<T>& split,
                                    product_tile<T>& tile) {
  const share work = find_share(path, worker);
  const bool finishes_rows = work.begin.row < work.end.row;
  const int head_row = work.begin.splits_row && finishes_rows ? work.begin.row : -1;
  const int tail_row = work.end.splits_row ? work.end.row : -1;

  const bool starts_split_row = tail_row >= 0 && (finishes_rows || !work.begin.splits_row);
  if (Fused && steps.has_dots && !starts_split_row && lane() == 0) split.dots[worker] = {};

  pack_dots<T, 1> dots;
  T head{};
  const T tail = sum_rows(A, x, work, tile, [&](int row, T sum) {
    if (row == head_row) {
      head = sum;
    } else {
      steps.template finish<Fused>(row, 0, pack<T, 1>{sum}, dots);
    }
  });

  const int row = lane() == 0 ? head_row : lane() == 1 ? tail_row : -1;
  split.template hand_in<Fused>(path, worker, row, lane() == 0 ? head : tail, steps);
  return dots.parts[0];
}

template <bool Fused, class T>
__global__ __launch_bounds__(threads, blocks_per_multiprocessor<Fused, T>) void product_kernel(
    gate start, csr_arrays<T> A, vector_view<const T> x, merge_path path, int workers,
    block_epilogue<T> steps, split_rows<T> split, fused_dots<T>* dots) {
  __shared__ product_tile<T> tiles[warps];
  const int warp = threadIdx.x / warp_size;
  const int worker = blockIdx.x * warps + warp;
  if (!start.opens() || worker >= workers) return;
  fused_dots<T> terms = run_worker<Fused>(A, x, path, worker, steps, split, tiles[warp]);
  if (Fused && steps.has_dots) {
    terms = warp_sum(terms);
    if (lane() == 0) dots[worker] = terms;
  }
}

template <bool Fused, class T>
void run_product(gpu_backend on, const csr_arrays<T>& A, const block_epilogue<T>& steps) {
  constexpr auto kernel = product_kernel<Fused, T>;

  // A small matrix spreads over every warp of the GPU; a large one makes a whole number of waves.
  const index_t length = A.rows + A.nnz;
  const index_t per_warp = divide_up(length, resident_blocks<kernel, threads>(on) * warps);
  const index_t waves = divide_up(per_warp, longest_span);
  const index_t span = std::max(
      {divide_up(per_warp, waves), shortest_span, divide_up(length, gpu_context::counter_count)});
  const merge_path path{A.offsets, A.rows, length, span, std::max(span, shortest_split_row)};
  const index_t workers = path.workers();

  // Each worker leaves two sets of dots: its own, and those of the split row that it starts.
  scratch frame(on.q);
  const leftovers<T> left(frame, 2 * workers, steps, row_sharing::none);
  const split_rows<T> split{frame.take<T>(workers).data(), frame.take<T>(workers).data(),
                            gpu_context_of(on.q).counters(),
                            left.dots.data() + (steps.has_dots ? workers : 0)};
  launch(on, kernel, {divide_up(workers, warps), threads}, A, steps.x.column(0), path,
         static_cast<int>(workers), steps, split, left.dots.data());
  finish_leftovers(on, left, steps);
}

}  // namespace

template <class T, class Backend>
void csr_product(Backend on, const csr_arrays<T>& A, const block_epilogue<T>& steps) {
  with_fusion(steps, [&](auto fused) { run_product<fused>(on, A, steps); });
}

KRYLITE_INSTANTIATE_NATIVE(csr_product, gpu_backend);

}  // namespace krylite::detail
