// Substitution in a narrow band, in parallel where the matrix allows it. Each thread takes a few
// rows and guesses the unknowns before them. It solves again whenever its neighbour's results
// differ by a bit from what it used, so the outcome is exactly that of solving row after row.
//
// With a dominant diagonal, a wrong guess fades within some dozens of rows, and a few rounds settle
// everything. Without one, each round settles one more thread: plain substitution.
#include "level2/narrow_solve.hpp"

#include <algorithm>
#include <array>

#include "level2/relay.cuh"
#include "runtime/portable.hpp"

namespace krylite::detail {
namespace {

constexpr int threads = 256;

/// As many as the registers hold.
template <class T, int Width>
constexpr int rows_per_thread = sizeof(T) * Width <= 16 ? 8 : 4;

/// A block first posts what follows from its guess, and then its true results. Mostly they agree,
/// and the next block has settled by the time the true ones arrive.
enum posting { provisional, certain, postings };

/// A thread's rows, in registers.
template <class T, int Width>
class segment {
 public:
  static constexpr int size = rows_per_thread<T, Width>;
  using border = std::array<T, Width>;

  __device__ segment(const triangular_system<T>& system, index_t first) : width_(system.A.below) {
#pragma unroll
    for (int r = 0; r < size; ++r) {
      const index_t i = first + r;
      const bool exists = i < system.size();
      b_[r] = exists ? system.right_side(i) : T{};
#pragma unroll
      for (int d = 1; d <= Width; ++d) {
        a_[r][Width - d] = exists && d <= width_ && d <= i ? system.A.stored(i, i - d) : T{};
      }
    }
#pragma unroll
    for (int r = 0; r < size; ++r) {
      pivots_[r] = first + r < system.size() ? system.pivot_of(first + r) : pivot<T>{};
    }
  }

  __device__ bool has_used(const border& before) const {
    bool same = true;
#pragma unroll
    for (int k = 0; k < Width; ++k) same &= same_bits(x_[k], before[k]);
    return same;
  }

  /// Takes the unknowns just before the segment, and returns its last ones.
  __device__ border solve(const border& before) {
    border last;
#pragma unroll
    for (int k = 0; k < Width; ++k) x_[k] = before[k];
#pragma unroll
    for (int r = 0; r < size; ++r) {
      T residual = b_[r];
#pragma unroll
      for (int k = 0; k < Width; ++k) {
        if (Width - k <= width_) residual = minus_product(residual, a_[r][k], x_[r + k]);
      }
      x_[Width + r] = pivots_[r].divide(residual);
    }
#pragma unroll
    for (int k = 0; k < Width; ++k) last[k] = x_[size + k];
    return last;
  }

  __device__ T solution(int r) const { return x_[Width + r]; }

 private:
  int width_;
  T a_[size][Width];
  pivot<T> pivots_[size];
  T b_[size];
  T x_[Width + size];
};

template <class T, int Width>
__global__ __launch_bounds__(threads) void narrow_kernel(gate start, triangular_system<T> system,
                                                         relay<T> chain) {
  using rows = segment<T, Width>;
  // Thread t reads border t and writes the next.
  __shared__ typename rows::border borders[threads + 1];
  if (!start.opens()) return;
  const int t = threadIdx.x;
  const index_t turn = chain.draw_turn();
  const index_t first = (turn * threads + t) * rows::size;
  rows own(system, first);

  const auto settle = [&] {
    for (;;) {
      __syncthreads();
      const auto before = borders[t];
      const bool is_stale = first < system.size() && !own.has_used(before);
      if (!__syncthreads_or(is_stale)) return;
      if (is_stale) borders[t + 1] = own.solve(before);
    }
  };

  const auto post = [&](int which) {
    if (t < Width) chain.post((turn * postings + which) * Width + t, borders[threads][t]);
  };
  const auto receive = [&](int which) {
    const index_t slot = ((turn - 1) * postings + which) * Width + t;
    if (t < Width && turn > 0) borders[0][t] = chain.receive(slot, chain.peek(slot));
    settle();
  };

  if (t == 0) borders[0] = {};
  borders[t + 1] = own.solve({});
  settle();
  chain.await_opening(turn);
  post(provisional);
  receive(provisional);
  receive(certain);
  post(certain);
  chain.leave(turn);

#pragma unroll
  for (int r = 0; r < rows::size; ++r) {
    if (first + r < system.size()) system.set_solution(first + r, own.solution(r));
  }
}

template <int Width, class T>
void run_narrow(gpu_backend on, const triangular_system<T>& system) {
  const index_t blocks = divide_up(system.size(), threads * rows_per_thread<T, Width>);
  scratch frame(on.q);
  launch(on, narrow_kernel<T, Width>, {blocks, threads}, system,
         relay<T>(on, frame, blocks * postings * Width));
}

}  // namespace

template <scalar T>
void narrow_solve(gpu_backend on, const triangular_system<native_t<T>>& system) {
  if (system.A.below <= 2) return run_narrow<2>(on, system);
  run_narrow<widest_narrow_band>(on, system);
}

KRYLITE_INSTANTIATE(narrow_solve);

}  // namespace krylite::detail
