// Rank updates. A thread keeps the factors of its row in registers, and updates a few columns.
#include <algorithm>
#include <cstdint>

#include "level2/update.hpp"
#include "level2/walk.cuh"
#include "runtime/parallel.hpp"

namespace krylite::detail {
namespace {

template <class T>
constexpr int batch = sizeof(T) <= 8 ? 8 : 4;

/// More batches to a thread share the cost of its set-up, if that leaves enough blocks.
constexpr index_t most_rounds = 4;
constexpr index_t elements_per_round = 4 << 20;

/// Columns this far apart are aligned alike, in packed storage too.
constexpr int alignment_period = 32;
constexpr int cache_line = 128;

/// A strip of columns is shared by `team` threads for each row, which take the columns in turns.
struct update_split {
  /// The rows of a block. If those are few, it holds whole teams.
  divisor height;
  int team;
  /// The columns of a thread, in batches.
  int rounds;
  divisor blocks_down;
  /// Then a block takes one turn alone, and can start on a cache line in all of its columns.
  /// Without that, the lines that two warps share cost a tenth of the bandwidth.
  bool is_aligned;
};

template <class T, int Rank>
__global__ __launch_bounds__(block_threads,
                             3) void update_kernel(gate start,
                                                   const __grid_constant__ rank_update<T> update,
                                                   update_split split) {
  const stored_matrix<T>& A = update.A;
  const unsigned across = split.blocks_down.quotient(start.block());
  const unsigned strip = split.is_aligned ? across / alignment_period : across;
  const int turn =
      split.is_aligned ? across % alignment_period : split.height.quotient(threadIdx.x);
  const interval columns = interval{0, A.cols()}.piece(strip, split.team * batch<T> * split.rounds);
  const index_t first = columns.first + turn;
  const interval rows = A.rows_of(columns);
  const auto top = reinterpret_cast<std::uintptr_t>(&A.stored(rows.first, first));
  const index_t i = rows.first - (split.is_aligned ? top % cache_line / sizeof(T) : 0) +
                    index_t{split.blocks_down.remainder(start.block())} * split.height +
                    split.height.remainder(threadIdx.x);
  if (!start.opens() || !rows.contains(i) || turn >= split.team || update.does_nothing()) return;

  const window present(A.columns_of(interval::at(i)) & columns, first);
  const int diagonal = update.has_real_diagonal && columns.contains(i) ? i - first : -1;
  T left[Rank];
  const T* right[Rank];
#pragma unroll
  for (int term = 0; term < Rank; ++term) {
    left[term] = update.terms[term].left[i];
    right[term] = &update.terms[term].right.values[first];
  }

  row_walk walk(A, i, first, split.team);
#pragma unroll 1
  for (int k = 0; k < present.end(); k += batch<T> * split.team) {
    T* elements[batch<T>];
    T a[batch<T>];
#pragma unroll
    for (int n = 0; n < batch<T>; ++n) {
      elements[n] = walk.next();
      a[n] = load_if(present.contains(k + n * split.team), elements[n]);
    }
#pragma unroll
    for (int term = 0; term < Rank; ++term) {
      const T scaled = update.coefficient_of(term) * left[term];
      const auto& [values, conjugates] = update.terms[term].right;
#pragma unroll
      for (int n = 0; n < batch<T>; ++n, right[term] += values.stride() * split.team) {
        const T factor = load_if(present.contains(k + n * split.team), right[term]);
        a[n] = minus_product(a[n], -scaled, conj_if(conjugates, factor));
      }
    }
#pragma unroll
    for (int n = 0; n < batch<T>; ++n) {
      if (k + n * split.team == diagonal) a[n] = real(a[n]);
      if (present.contains(k + n * split.team)) store(*elements[n], a[n]);
    }
  }
}

}  // namespace

template <scalar T, class Backend>
void run_update(Backend on, const rank_update<native_t<T>>& update) {
  using number = native_t<T>;
  const auto& A = update.A;
  const bool is_aligned = A.rows() >= 8 * block_threads && A.cols() >= 32 * alignment_period;
  const int height = std::min<index_t>(A.rows(), block_threads);
  const int team = is_aligned ? alignment_period : block_threads / height;
  const index_t blocks_down =
      divide_up(A.rows() + (is_aligned ? cache_line / sizeof(T) : 0), height);
  const index_t batches = divide_up(A.cols(), team * batch<number>);
  const int rounds = std::clamp<index_t>(A.rows() * A.cols() / elements_per_round, 1,
                                         std::min(batches, most_rounds));
  const index_t strips = divide_up(batches, rounds);
  launch(on, update.rank == 1 ? update_kernel<number, 1> : update_kernel<number, 2>,
         {strips * (is_aligned ? team : 1) * blocks_down, block_threads, sweep::either_way}, update,
         update_split{divisor(height), team, rounds, divisor(blocks_down), is_aligned});
}

KRYLITE_INSTANTIATE(run_update, gpu_backend);

}  // namespace krylite::detail
