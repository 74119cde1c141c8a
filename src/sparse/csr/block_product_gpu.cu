// The product of a CSR or CSR5 matrix and several vectors on the GPU.
//
// A block is one worker of the merge path. It copies its entries to shared memory, and its threads
// form teams, in which each thread has one pack of columns. Teams take neighbouring rows, so the
// rows of x that those have in common come from the L1 cache. That cache's bandwidth is the limit
// on all but the shortest rows.
#include "sparse/csr/long_rows.cuh"
#include "sparse/csr/share.cuh"
#include "sparse/leftovers.cuh"
#include "sparse/panels.hpp"

namespace krylite::detail {
namespace {

// Tuned on an H100 with the suites spmm, spmm-more and fused.
constexpr int threads = 128;
constexpr int blocks_per_multiprocessor = 8;
/// Shared memory for a share, of short rows and of long ones. More leaves too little of the L1
/// cache for the loads in flight: with 22 KB, graph takes 75% longer on an H200.
constexpr int staged_bytes = 14'400;
constexpr int staged_bytes_of_long_rows = 18'800;
/// More of y for each block pushes the rows of x that are in use out of the L2 cache.
constexpr int result_bytes = 16 << 10;

/// As many loads in flight as the registers hold.
template <bool Fused, class T, int N>
constexpr int batch = !Fused && (std::is_same_v<T, double> || N * sizeof(T) < 16) ? 8 : 6;

/// How a launch divides its work.
struct team_split {
  /// log2 of a team's threads.
  int team_bits;
  /// The blocks that have the same columns, but other rows.
  divisor workers;
  /// Null if each block is to search for its own.
  const merge_path::border* borders;
};

template <bool Fused, class T, int N>
__global__ __launch_bounds__(threads, blocks_per_multiprocessor - Fused) void block_product_kernel(
    gate start, compressed_rows<T> A, merge_path path, team_split split, panel<T, N> x,
    block_epilogue<T> steps, leftovers<T> left) {
  __shared__ typename long_rows<threads, T, N>::chunk_sums chunk_sums;
  const int worker = split.workers.remainder(blockIdx.x);
  const int team_size = 1 << split.team_bits;
  const int teams = threads >> split.team_bits;
  const int p = split.workers.quotient(blockIdx.x) * team_size + (threadIdx.x & (team_size - 1));
  const bool is_active = p < x.width;
  const auto strip = x[p];
  if (!start.opens()) return;

  const bool searches = split.borders == nullptr;
  const share work =
      searches ? find_share(path, worker) : share{split.borders[worker], split.borders[worker + 1]};
  if (searches && p == 0 && threadIdx.x == 0) {
    left.head_rows[worker] = path.head_between(work.begin, work.end);
  }
  const int first_row = work.begin.row;
  const int head = work.begin.splits_row ? 0 : -1;
  const int tail = work.end.row - work.begin.row;
  const staged_share<T> own(A, work, path.span + path.short_row);
  const long_rows<threads, T, N> shared_rows(own, split.team_bits, chunk_sums);
  shared_rows.template sum_chunks<batch<Fused, T, N>>(strip, is_active);

  // A warp's rows start at a round number, so that it writes whole sectors of a column of y.
  const int team = threadIdx.x >> split.team_bits;
  pack_dots<T, N> dots;
  for (int r = (team - first_row) & (teams - 1); is_active && r < own.rows; r += teams) {
    const pack<T, N> sum = shared_rows.is_long(r)
                               ? shared_rows.sum(r)
                               : own.template row_sum<batch<Fused, T, N>>(r, strip);
    if (r == tail || r == head) {
      store_pack(r == tail ? left.tails : left.heads, worker, p * N, sum);
    } else {
      steps.template finish<Fused>(first_row + r, p * N, sum, dots);
    }
  }
  if constexpr (Fused) leave_block_dots<threads>(left, worker, p * N, dots, team_size);
}

/// A pass of its own, since a block that searched would hold its shared memory idle for
/// microseconds.
const merge_path::border* find_borders(gpu_backend on, scratch& frame, const merge_path& path,
                                       head_row* head_rows) {
  merge_path::border* const borders = frame.take<merge_path::border>(path.workers() + 1).data();
  for_each(on, path.workers() * warp_size, [=] __device__(index_t thread) {
    const index_t worker = thread / warp_size;
    const share work = find_share(path, worker);
    if (lane() != 0) return;
    if (worker == 0) borders[0] = work.begin;
    borders[worker + 1] = work.end;
    head_rows[worker] = path.head_between(work.begin, work.end);
  });
  return borders;
}

template <bool Fused, class T, int N>
void run_panel(gpu_backend on, const compressed_rows<T>& A, panel<T, N> x,
               const block_epilogue<T>& steps) {
  const int team_bits = team_bits_for(x, steps.y);
  const index_t groups = divide_up(x.width, 1 << team_bits);
  const index_t length = A.rows + A.nnz;
  const index_t row_length = length / A.rows;

  const index_t staged_steps =
      staged_share<T>::capacity_of(row_length < 24 ? staged_bytes : staged_bytes_of_long_rows);
  const index_t result_rows = result_bytes / (N * sizeof(T) << team_bits);
  const index_t capacity = std::min(staged_steps, round_up(result_rows * (row_length + 1), 256));
  const index_t longest_span = capacity - capacity / 16;

  // A small matrix is spread over the whole GPU, and its blocks search to save a launch.
  const index_t resident = gpu_context_of(on.q).multiprocessors() * blocks_per_multiprocessor;
  const index_t even_span = std::max<index_t>(divide_up(length * groups, resident), threads);
  const index_t span = std::min(even_span, longest_span);
  const merge_path path{A.offsets, A.rows, length, span, capacity - span};

  scratch frame(on.q);
  const leftovers<T> left(frame, path.workers(), steps, row_sharing::possible);
  const team_split split{
      team_bits, divisor(path.workers()),
      span == even_span ? nullptr : find_borders(on, frame, path, left.head_rows)};
  launch(on, block_product_kernel<Fused, T, N>,
         {path.workers() * groups, threads, sweep::forwards, staged_share<T>::bytes(capacity)}, A,
         path, split, x, steps, left);
  finish_leftovers(on, left, steps);
}

/// Dots slow the kernel by a quarter, for their registers and each block's sum. Where the vectors
/// are small beside the matrix, reading them again costs less.
template <class T>
bool dots_go_apart(const csr_arrays<T>& A, const block_epilogue<T>& steps) {
  return steps.has_dots && !steps.without_dots().is_fused() &&
         A.nnz / A.rows >= std::min<index_t>(3 * steps.y.cols() / 2, 24);
}

}  // namespace

template <class T, class Backend>
void csr_block_product(Backend on, const compressed_rows<T>& A, const block_epilogue<T>& steps) {
  const bool is_apart = dots_go_apart(A, steps);
  for_each_panel(on, A.nnz, is_apart ? steps.without_dots() : steps,
                 [&](auto fused, auto x, const auto& part) { run_panel<fused>(on, A, x, part); });
  if (is_apart) sum_dots(on, steps);
}

KRYLITE_INSTANTIATE_NATIVE(csr_block_product, gpu_backend);

}  // namespace krylite::detail
