// The product by rows. A block takes a few rows, or a piece of them,
// and several threads share each row. A transpose changes only which threads are neighbours.
#include <algorithm>
#include <bit>
#include <cmath>

#include "level2/products_gpu.cuh"
#include "level2/walk.cuh"
#include "runtime/parallel.hpp"

namespace krylite::detail {
namespace {

/// Elements of A that a thread has in flight.
template <class T>
constexpr int batch = 64 / sizeof(T);

/// A block takes `height` rows and up to `length` columns. The `team` threads of a row take turns.
struct row_split {
  divisor height;
  divisor team;
  bool teams_are_neighbours;
  divisor groups;
  int length;
  int pieces;
};

/// The terms of row i of A x in every `step`th of the columns, starting `first` into them.
template <class T>
__device__ T sum_along(const stored_matrix<const T>& A, vector_view<const T> x, index_t i,
                       interval columns, int first, int step) {
  const window present(A.columns_of(interval::at(i)) & columns, columns.first);
  row_walk walk(A, i, columns.first + first, step);
  const T* x_j = &x[columns.first + first];
  const index_t x_step = x.stride() * step;
  T sum{};
#pragma unroll 1
  for (int k = first; k < present.end(); k += batch<T> * step) {
    T a[batch<T>], x_k[batch<T>];
#pragma unroll
    for (int n = 0; n < batch<T>; ++n, x_j += x_step) {
      a[n] = load_if(present.contains(k + n * step), walk.next());
      x_k[n] = load_if(present.contains(k + n * step), x_j);
    }
#pragma unroll
    for (int n = 0; n < batch<T>; ++n) sum += conj_if(A.elements, a[n]) * x_k[n];
  }
  return sum;
}

template <class T>
__global__ __launch_bounds__(block_threads,
                             4) void rows_kernel(gate start,
                                                 const __grid_constant__ dense_product<T> product,
                                                 row_split split, T* partials, unsigned* counters) {
  const int t = threadIdx.x;
  const int group = split.groups.remainder(start.block());
  const int piece = split.groups.quotient(start.block());
  const interval rows = interval{0, product.A.rows()}.piece(group, split.height);
  const interval columns = product.A.columns_of(rows);
  const int row = split.teams_are_neighbours ? split.team.quotient(t) : split.height.remainder(t);
  const int turn = split.teams_are_neighbours ? split.team.remainder(t) : split.height.quotient(t);
  const int pieces = split.pieces == 1 ? 1 : max(divide_up(columns.size(), split.length), 1L);
  if (!start.opens() || piece >= pieces) return;

  const bool is_active = row < rows.size() && turn < split.team;
  const index_t i = rows.first + row;
  T sum{};
  if (is_active) {
    if (turn == 0 && pieces == 1 && *product.beta != T{}) prefetch(&product.y[i]);
    sum = sum_along(product.A, product.x, i, columns.piece(piece, split.length), turn, split.team);
    if (product.has_mirror()) {
      const stored_matrix mirror = product.mirror();
      sum += sum_along(mirror, product.x, i, mirror.columns_of(rows), turn, split.team);
    }
  }

  // A single block may be working in place, so it must pass a barrier.
  const bool warp_has_row = split.team <= (split.teams_are_neighbours ? warp_size : 1);
  if (warp_has_row && pieces == 1 && gridDim.x > 1) {
    for (int distance = 1; distance < split.team; distance *= 2) {
      sum += shuffle(sum, lane() ^ distance);
    }
    if (is_active && turn == 0) product.y[i] = product.result(i, sum);
    return;
  }

  if (split.teams_are_neighbours) {
    __shared__ T by_rows[block_threads];
    by_rows[turn * split.height + row] = sum;
    __syncthreads();
    sum = by_rows[t];
  }
  const grid_sum<T> total{partials + index_t{group} * split.pieces * split.height, counters + group,
                          pieces, split.height};
  if (total.template add<block_threads>(piece, sum) && t < rows.size()) {
    product.y[rows.first + t] = product.result(rows.first + t, sum);
  }
}

/// The rows of a block: many enough for long runs of memory, few enough to fill the GPU. The
/// numbers here and below are the best of those tried in `level2` and `level2-more`.
template <class T>
int block_height(const stored_matrix<const T>& A) {
  constexpr index_t enough_groups = 128;
  if (is_tiny(A)) return tiny_size;
  // The team that leaves each of its threads so many batches.
  const auto team_for = [&](int batches) -> int {
    return std::bit_ceil<unsigned>(
        std::min<index_t>(divide_up(A.longest_row(), batches * batch<T>), block_threads));
  };

  if (!A.is_column_major()) {
    const int largest = team_for(is_small(A) ? 1 : 4);
    const index_t enough_threads = (is_small(A) ? 2 : 15) * enough_groups * block_threads;
    int team = std::clamp(team_for(4), std::min(team_for(1), 2), warp_size);
    while (team < largest && A.rows() * team < enough_threads) team *= 2;
    return block_threads / team;
  }
  constexpr int long_run = 512 / sizeof(T);
  if (!is_small(A) && A.rows() < block_threads) {
    return divide_up(A.rows(), divide_up(A.rows(), long_run));
  }
  const int shortest_run = (is_small(A) ? 32 : 256) / sizeof(T);
  const int height = std::clamp<index_t>(std::bit_floor<std::size_t>(A.rows() / enough_groups),
                                         shortest_run, long_run);
  return std::min<index_t>(std::max(height, block_threads / team_for(is_small(A) ? 1 : 4)),
                           A.rows());
}

/// Into how many pieces to cut rows that take a team so many rounds. A block's start and end cost
/// a few rounds, and the GPU idles for part of the last blocks: the balance is a square root.
index_t piece_count(index_t groups, int height, index_t rounds) {
  if (groups > gpu_context::counter_count) return 1;
  const index_t rounds_per_piece = std::max<index_t>(std::sqrt(groups * rounds) / 22, 2);
  const index_t most_sums = 32 * block_threads;  // for one block to add up
  return std::clamp<index_t>(rounds / rounds_per_piece, 1, most_sums / height);
}

}  // namespace

template <scalar Scalar>
void product_by_rows(gpu_backend on, const dense_product<native_t<Scalar>>& product) {
  using T = native_t<Scalar>;
  const auto& A = product.A;
  const int height = block_height(A);
  const int team = block_threads / height;
  const index_t groups = divide_up(A.rows(), height);
  const index_t columns = std::max<index_t>(std::min(A.cols(), A.diagonals() + height - 1), 1);
  const index_t rounds = divide_up(columns, team * batch<T>);
  const bool is_whole = product.has_mirror() || is_tiny(A) ||
                        (is_small(A) && 2 * groups > gpu_context_of(on.q).multiprocessors());
  const index_t pieces = is_whole ? 1 : piece_count(groups, height, rounds);
  const int length = divide_up(rounds, pieces) * team * batch<T>;

  scratch frame(on.q);
  const row_split split{divisor(height), divisor(team), !A.is_column_major(),
                        divisor(groups), length,        static_cast<int>(pieces)};
  launch(on, rows_kernel<T>, {groups * pieces, block_threads, sweep::either_way}, product, split,
         frame.take<T>(pieces > 1 ? groups * pieces * height : 0).data(),
         gpu_context_of(on.q).counters());
}

KRYLITE_INSTANTIATE(product_by_rows);

}  // namespace krylite::detail
