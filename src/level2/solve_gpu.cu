// Substitution as a chain of blocks, in one launch. A block takes some rows. It streams them from
// the left, subtracting each tile's product as soon as that part of x arrives, and meanwhile holds
// its triangle in shared memory. One warp then substitutes there and posts the result.
#include "level2/narrow_solve.hpp"
#include "level2/relay.cuh"
#include "level2/solve.hpp"
#include "level2/walk.cuh"
#include "runtime/portable.hpp"
#include "runtime/shared_memory.cuh"

namespace krylite::detail {
namespace {

/// Threads that share a row while it streams.
constexpr int team = 16;
constexpr int threads = team * warp_size;
constexpr int columns_per_thread = 4;
constexpr int tile_width = team * columns_per_thread;

template <class T>
constexpr int rows_per_thread = sizeof(T) <= 8 ? 4 : 2;
template <class T>
constexpr int block_rows = rows_per_thread<T> * warp_size;

/// Laid out for the substitution, in which a lane has R neighbouring rows.
template <class T, int R = rows_per_thread<T>>
struct block_memory {
  /// R numbers that travel in as few instructions as can be.
  struct alignas(16) group {
    T values[R];

    __device__ T& operator[](int k) { return values[k]; }
    __device__ const T& operator[](int k) const { return values[k]; }
  };

  static constexpr int pack_size = 16 / sizeof(T);
  struct alignas(16) pack {
    T elements[pack_size];
  };

  /// Cells of R x R elements, column after column, cut into packs that a warp reads side by side.
  /// The padding spreads writers over the banks.
  pack triangle[R * R / pack_size][warp_size * (warp_size + 1) / 2 + 1];
  T residuals[team][block_rows<T> + 1];
  group right_side[warp_size];
  group solution[warp_size];
  pivot<T> pivots[block_rows<T>];
  T x[2][tile_width];

  __device__ T& element(unsigned i, unsigned j) {
    const unsigned e = i % R + j % R * R;
    const unsigned cell = j / R * (2 * warp_size - 1 - j / R) / 2 + i / R;
    return triangle[e / pack_size][cell].elements[e % pack_size];
  }

  __device__ void load_cell(unsigned cell, T (&values)[R][R]) const {
#pragma unroll
    for (int first = 0; first < R * R; first += pack_size) {
      const pack loaded = triangle[first / pack_size][cell];
#pragma unroll
      for (int e = first; e < first + pack_size; ++e)
        values[e % R][e / R] = loaded.elements[e - first];
    }
  }
};

/// Fetches the block's triangle and its pivots. Rows past the end become those of the identity.
/// Tells whether any pivot needs its scale.
template <class T>
__device__ bool fetch_triangle(const triangular_system<T>& system, interval rows,
                               block_memory<T>& shared) {
  constexpr int size = block_rows<T>;
  constexpr int lines_at_once = threads / size;
  const stored_matrix A = system.A.part(rows, rows);
  const bool by_columns = system.A.is_column_major();
  const unsigned along = threadIdx.x % size;
  const unsigned first = threadIdx.x / size;
  const stored_matrix lines = by_columns ? A : A.transposed();
  const window present(along < A.rows() ? lines.columns_of(interval::at(along)) : interval{}, 0);
  row_walk walk(lines, along, first, lines_at_once);
#pragma unroll 2
  for (unsigned line = first; line < round_up(A.rows(), tile_width); line += lines_at_once) {
    const unsigned i = by_columns ? along : line;
    const unsigned j = by_columns ? line : along;
    const T* const element = walk.next();
    if (present.contains(line)) {
      fetch_async(element, &shared.element(i, j));
    } else if (j / rows_per_thread<T> <= i / rows_per_thread<T>) {
      shared.element(i, j) = T{};
    }
  }

  const int i = threadIdx.x;
  const pivot<T> own = i < rows.size() ? system.pivot_of(rows.first + i) : pivot<T>{};
  if (i < size) shared.pivots[i] = own;
  await_fetches();
  return __syncthreads_or(own.scale != 1);
}

/// A thread's part of b - A x, over the columns to the left of the block's triangle. It has two
/// tiles in flight.
template <class T>
class row_stream {
 public:
  __device__ row_stream(const triangular_system<T>& system, const relay<T>& chain, interval rows)
      : A_(system.A),
        chain_(chain),
        row_(A_.is_column_major() ? lane() : threadIdx.x / team),
        turn_(A_.is_column_major() ? threadIdx.x / warp_size : threadIdx.x % team),
        origin_(A_.columns_of(rows).first / tile_width * tile_width),
        width_(rows.first - origin_) {
#pragma unroll
    for (int r = 0; r < R; ++r) {
      const index_t i = rows.first + row_ + r * warp_size;
      starts_[r] = A_.data + A_.down.offset(i);
      firsts_[r] = i < rows.end ? A_.columns_of(interval::at(i)).first - origin_ : width_;
      residuals_[r] = i < rows.end && turn_ == 0 ? system.right_side(i) : T{};
    }
  }

  __device__ void run(block_memory<T>& shared) {
    tile even, odd;
    load(0, even);
    load(tile_width, odd);
    for (int first = 0; first < width_; first += 2 * tile_width) {
      subtract(first, even, shared.x[0]);
      load(first + 2 * tile_width, even);
      subtract(first + tile_width, odd, shared.x[1]);
      load(first + 3 * tile_width, odd);
    }
#pragma unroll
    for (int r = 0; r < R; ++r) {
      shared.residuals[turn_][row_ + r * warp_size] = residuals_[r];
    }
  }

 private:
  static constexpr int R = rows_per_thread<T>;

  struct tile {
    words_t<T> x;
    T a[columns_per_thread][R];
  };

  __device__ void load(int first, tile& next) const {
    if (first >= width_) return;
    if (threadIdx.x < tile_width) next.x = chain_.peek(origin_ + first + threadIdx.x);
#pragma unroll
    for (int c = 0; c < columns_per_thread; ++c) {
      const int k = first + turn_ + c * team;
      const index_t offset = A_.across.offset(origin_ + k);
#pragma unroll
      for (int r = 0; r < R; ++r) next.a[c][r] = load_if(k >= firsts_[r], starts_[r] + offset);
    }
  }

  __device__ void subtract(int first, const tile& next, T* x) {
    if (first >= width_) return;
    if (threadIdx.x < tile_width) {
      x[threadIdx.x] = chain_.receive(origin_ + first + threadIdx.x, next.x);
    }
    __syncthreads();
#pragma unroll
    for (int c = 0; c < columns_per_thread; ++c) {
      const T x_j = tile_element(x + turn_ + c * team);
#pragma unroll
      for (int r = 0; r < R; ++r) residuals_[r] = minus_product(residuals_[r], next.a[c][r], x_j);
    }
  }

  const stored_matrix<const T>& A_;
  const relay<T>& chain_;
  int row_;
  int turn_;
  index_t origin_;
  int width_;
  const T* starts_[R];
  int firsts_[R];
  T residuals_[R];
};

/// In step s, lane s solves for its own rows, and the later lanes subtract them from theirs. So R
/// rows share one trip through shared memory. What the other lanes compute meanwhile is not used.
template <bool IsScaled, class T>
__device__ void substitute(const triangular_system<T>& system, const relay<T>& chain, interval rows,
                           block_memory<T>& shared) {
  constexpr int R = rows_per_thread<T>;
  using group = typename block_memory<T>::group;
  constexpr int steps_per_tile = tile_width / R;

  group residuals = shared.right_side[lane()];
  pivot<T> pivots[R];
#pragma unroll
  for (int r = 0; r < R; ++r) pivots[r] = shared.pivots[lane() * R + r];
  T cells[2][R][R];
  unsigned cell = lane();
  shared.load_cell(cell, cells[0]);

#pragma unroll 1
  for (int first = 0; first < rows.size(); first += tile_width) {
#pragma unroll 4
    for (int k = 0; k < steps_per_tile; ++k) {
      const int step = first / R + k;
      const auto& a = cells[k % 2];
      group own;
#pragma unroll
      for (int i = 0; i < R; ++i) {
        T residual = residuals[i];
#pragma unroll
        for (int j = 0; j < i; ++j) residual = minus_product(residual, a[i][j], own[j]);
        own[i] = IsScaled ? pivots[i].divide(residual) : residual * pivots[i].inverse;
      }
      store_if(lane() == step, shared.solution[step], own);
      __syncwarp();
      const group x = shared.solution[step];
      cell += warp_size - 1 - step;
      shared.load_cell(cell, cells[(k + 1) % 2]);
#pragma unroll
      for (int e = 0; e < R * R; ++e) {
        residuals[e % R] = minus_product(residuals[e % R], a[e % R][e / R], x[e / R]);
      }
    }
#pragma unroll
    for (int k = 0; k < tile_width; k += warp_size) {
      const unsigned i = first + k + lane();
      chain.post(rows.first + i, shared.solution[i / R][i % R]);
    }
  }

#pragma unroll 1
  for (unsigned i = lane(); i < rows.size(); i += warp_size) {
    system.set_solution(rows.first + i, shared.solution[i / R][i % R]);
  }
}

template <class T>
__global__ __launch_bounds__(threads, 1) void chain_kernel(
    gate start, const __grid_constant__ triangular_system<T> system,
    const __grid_constant__ relay<T> chain) {
  if (!start.opens()) return;
  auto& shared = *dynamic_shared_memory<block_memory<T>>();
  const index_t turn = chain.draw_turn();
  const interval rows = interval{0, system.size()}.piece(turn, block_rows<T>);
  row_stream<T> stream(system, chain, rows);
  const bool is_scaled = fetch_triangle(system, rows, shared);
  chain.await_opening(turn);
  stream.run(shared);
  __syncthreads();
  if (threadIdx.x < block_rows<T>) {
    T sums[4] = {};
#pragma unroll
    for (int k = 0; k < team; ++k) sums[k % 4] += shared.residuals[k][threadIdx.x];
    shared.right_side[threadIdx.x / rows_per_thread<T>][threadIdx.x % rows_per_thread<T>] =
        (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
  __syncthreads();
  if (threadIdx.x >= warp_size) return;
  if (is_scaled) {
    substitute<true>(system, chain, rows, shared);
  } else {
    substitute<false>(system, chain, rows, shared);
  }
  chain.leave(turn);
}

}  // namespace

template <scalar T, class Backend>
void run_solve(Backend on, const triangular_system<native_t<T>>& system) {
  using number = native_t<T>;
  const triangular_system lower = system.as_lower();
  if (lower.A.below <= widest_narrow_band) return narrow_solve<T>(on, lower);
  const index_t blocks = divide_up(lower.size(), block_rows<number>);
  constexpr int bytes = sizeof(block_memory<number>);
  scratch frame(on.q);
  launch(on, chain_kernel<number>, {blocks, threads, sweep::forwards, bytes, bytes}, lower,
         relay<number>(on, frame, blocks * block_rows<number>));
}

KRYLITE_INSTANTIATE(run_solve, gpu_backend);

}  // namespace krylite::detail
