// The product of the ELL family on the GPU: one kernel for every format and number of vectors.
//
// A lane has one pack of columns in one row, and may share that row's entries with other lanes.
// Neighbouring lanes follow memory, so the matrix is read once, in whole lines.
#include "runtime/load.cuh"
#include "runtime/sort.hpp"
#include "sparse/leftovers.cuh"
#include "sparse/padded/rows.hpp"
#include "sparse/panels.hpp"

namespace krylite::detail {
namespace {

// Tuned on an H100 with the suites formats and formats-more.
constexpr int threads = 128;
constexpr int blocks_per_multiprocessor = 8;
/// The elements that a lane gets in all its rounds. On an H200, 8 loses 7% on poisson3d.
constexpr int work_per_lane = 32;

/// As many loads in flight as the registers hold.
template <class T, int N>
constexpr int batch = N * sizeof(T) <= 8 ? 8 : 4;

/// Some bits of a lane's number.
struct lane_field {
  int shift;
  int bits;

  constexpr int count() const { return 1 << bits; }
  __device__ int own() const { return lane() >> shift & (count() - 1); }
};

/// Which bits choose a lane's pack, its row, and its part of that row.
struct warp_split {
  lane_field packs;
  lane_field rows;
  lane_field entries;
  /// The blocks that have the same columns, but other rows.
  divisor workers{1};
  /// How often a block moves on to further rows.
  int rounds = 1;
};

/// The sum over elements first, first + step and so on before `end`.
template <bool Aligned, class T, int N>
__device__ pack<T, N> sum_elements(const padded_rows<T>& A, index_t first, index_t end,
                                   index_t step, typename panel<T, N>::strip x) {
  constexpr int count = batch<T, N>;
  pack<T, N> sum{};
#pragma unroll 1
  for (; first < end; first += count * step) {
    int column[count];
    T value[count];
#pragma unroll
    for (int k = 0; k < count; ++k) {
      const bool exists = first + k * step < end;
      column[k] = exists ? load_once(A.columns + first + k * step) : -1;
      value[k] = exists ? load_once<Aligned>(A.values + first + k * step) : T{};
    }
    issue_loads_first();
    pack<T, N> gathered[count];
#pragma unroll
    for (int k = 0; k < count; ++k) {
      gathered[k] = A.is_entry(column[k], value[k]) ? x[column[k]] : pack<T, N>{};
    }
    // A float would lose single terms from the 2^24th on, so a batch is summed apart.
    pack<T, N> part{};
#pragma unroll
    for (int k = 0; k < count; ++k) part.add_product(column[k] >= 0 ? value[k] : T{}, gathered[k]);
    sum = sum + part;
  }
  return sum;
}

template <bool Fused, class T, int N>
__global__ __launch_bounds__(threads, blocks_per_multiprocessor - Fused) void product_kernel(
    gate start, padded_rows<T> A, warp_split split, panel<T, N> x, block_epilogue<T> steps,
    leftovers<T> left) {
  const index_t worker = split.workers.remainder(start.block());
  const index_t p = (split.workers.quotient(start.block()) << split.packs.bits) + split.packs.own();
  const int member = split.entries.own();
  const int block_rows = threads / warp_size << split.rows.bits;
  index_t i = worker * split.rounds * block_rows + (threadIdx.x / warp_size << split.rows.bits) +
              split.rows.own();
  if (!start.opens()) return;

  pack_dots<T, N> dots;
#pragma unroll 1
  for (int round = 0; round < split.rounds; ++round, i += block_rows) {
    const bool is_active = i < A.rows && p < x.width;
    const row_extent row = is_active ? A.extent(i) : row_extent{};
    pack<T, N> sum = with_alignment<T>(is_aligned(A.values), [&](auto aligned) {
      return sum_elements<aligned, T, N>(A, row.first + member * A.slices.height, row.end,
                                         A.slices.height << split.entries.bits, x[p]);
    });
#pragma unroll 1
    for (int bit = 0; bit < split.entries.bits; ++bit) {
      sum = sum + shuffle(sum, lane() ^ (1 << split.entries.shift << bit));
    }
    if (is_active && member == 0) steps.template finish<Fused>(row.row, p * N, sum, dots);
  }
  if constexpr (Fused) leave_block_dots<threads>(left, worker, p * N, dots, split.packs.count());
}

/// Lanes share a row as far as slices are too low for a warp, or rows too few for the GPU, but each
/// keeps a batch of elements. A fused epilogue takes long enough to want four rows in a warp.
template <bool Fused, int Batch>
warp_split split_warps(const padded_pattern& A, int pack_bits, int multiprocessors) {
  const index_t resident = multiprocessors * blocks_per_multiprocessor;
  const int free_bits = index_bits(warp_size) - pack_bits;
  const int batch_bits = index_bits(divide_up(A.size / A.rows, Batch));
  const int least_row_bits = std::max(index_bits(A.slices.height), Fused ? 2 : 0);
  const int for_lines = std::min(free_bits - least_row_bits, batch_bits - pack_bits);
  const int for_occupancy = index_bits(divide_up(resident * threads, A.rows << pack_bits));
  const int entry_bits =
      std::clamp(std::max(for_lines, std::min(for_occupancy, batch_bits)), 0, free_bits);
  const int row_bits = free_bits - entry_bits;
  const bool rows_are_runs = A.slices.height == 1;
  warp_split split{.packs = {0, pack_bits},
                   .rows = {pack_bits + (rows_are_runs ? entry_bits : 0), row_bits},
                   .entries = {pack_bits + (rows_are_runs ? 0 : row_bits), entry_bits}};

  // Where a lane has little to do in a row, several rounds share the start and the end of a block.
  const index_t row_groups = divide_up(A.rows, threads / warp_size << row_bits);
  const index_t per_lane = std::max<index_t>(A.size / A.rows >> entry_bits, Batch);
  split.rounds =
      std::max<index_t>(std::min(row_groups / (2 * resident), work_per_lane / per_lane), 1);
  split.workers = divisor(divide_up(row_groups, split.rounds));
  return split;
}

template <bool Fused, class T, int N>
void run_panel(gpu_backend on, const padded_rows<T>& A, panel<T, N> x,
               const block_epilogue<T>& steps) {
  gpu_context& gpu = gpu_context_of(on.q);
  const warp_split split =
      split_warps<Fused, batch<T, N>>(A, team_bits_for(x, steps.y), gpu.multiprocessors());
  const index_t blocks = split.workers * divide_up(x.width, split.packs.count());
  scratch frame(on.q);
  const leftovers<T> left(frame, split.workers, steps, row_sharing::none);
  launch(on, product_kernel<Fused, T, N>, {blocks, threads, sweep::either_way}, A, split, x, steps,
         left);

  // The sum of the dots leaves the cache much as it is, so it does not count as a sweep.
  const bool swept_backwards = gpu.swept_backwards;
  finish_leftovers(on, left, steps);
  gpu.swept_backwards = swept_backwards;
}

}  // namespace

template <class T, class Backend>
void padded_product(Backend on, const padded_rows<T>& A, const block_epilogue<T>& steps) {
  for_each_panel(on, A.size, steps, [&](auto fused, auto x, const block_epilogue<T>& part) {
    run_panel<fused>(on, A, x, part);
  });
}

KRYLITE_INSTANTIATE_NATIVE(padded_product, gpu_backend);

}  // namespace krylite::detail
