// The product with a band of few diagonals, whose rows and columns are too short for a warp. A
// block reads its rows in the order of memory, and lays each diagonal out straight in shared
// memory. There a thread sums a row, and for a mirror the column too.
#include <algorithm>

#include "level2/products_gpu.cuh"
#include "level2/walk.cuh"
#include "runtime/parallel.hpp"
#include "runtime/shared_memory.cuh"

namespace krylite::detail {
namespace {

/// Five blocks share a multiprocessor of an H100, so that some load while others sum.
constexpr int preferred_bytes = 44 << 10;
constexpr int most_bytes = 72 << 10;

/// The shared memory of a block of `height` rows: a strip for each diagonal, then a part of x.
struct band_tile {
  int height;
  int diagonals;
  /// How far the band extends from the main diagonal.
  int reach;
  /// The rows that a mirror needs before the block's own.
  int lead;
  /// Makes the threads that fill neighbouring strips use different banks.
  int pitch;

  template <class T>
  band_tile(const dense_product<T>& product, int rows)
      : height(rows),
        diagonals(product.A.diagonals()),
        reach(std::max(product.A.below, product.A.above)),
        lead(product.has_mirror() && product.A.above > 0 ? reach : 0),
        pitch(round_up(height + (product.has_mirror() ? reach : 0), 2) +
              (product.A.is_column_major() ? 0 : 1)) {}

  constexpr int x_size() const { return height + 2 * reach; }
  constexpr int size() const { return diagonals * pitch + x_size(); }
};

/// A thread follows one diagonal, and its neighbours the next ones along the same line of memory.
template <class T>
__device__ void fetch_diagonals(const dense_product<T>& product, const band_tile& tile,
                                divisor diagonals, interval rows, T* strips) {
  const auto& A = product.A;
  const int teams = diagonals.quotient(block_threads);
  const int team = diagonals.quotient(threadIdx.x);
  const int d = diagonals.remainder(threadIdx.x);
  const int offset = d - A.above;  // i - j
  if (team >= teams) return;

  const int mirrored = product.has_mirror() ? offset : 0;
  const interval wanted = interval{rows.first + min(mirrored, 0), rows.end + max(mirrored, 0)} &
                          interval{offset, A.cols() + offset} & interval{0, A.rows()};
  const window present(wanted, rows.first);
  // The threads of a team stay in one line, so in a column some start before their first row.
  const int first = team + (A.is_column_major() ? d - tile.diagonals : 0);
  const T* element = &A.stored(rows.first + first, rows.first + first - offset);
  const index_t step = (A.down.stride + A.across.stride) * teams;
  T* const strip = strips + d * tile.pitch + tile.lead;
#pragma unroll 4
  for (int k = first; k < present.end(); k += teams, element += step) {
    if (present.contains(k)) fetch_async(element, strip + k);
  }
}

/// Starts to copy those elements in a range that exist. Element `origin` goes to the first slot.
template <class T>
__device__ void fetch_part(vector_view<const T> x, interval range, index_t origin, T* slots) {
  const interval part = range & interval{0, x.size()};
  const T* element = &x[part.first + threadIdx.x];
#pragma unroll 1
  for (int k = threadIdx.x; k < part.size(); k += block_threads) {
    fetch_async(element, slots + static_cast<int>(part.first - origin) + k);
    element += x.stride() * block_threads;
  }
}

/// Adds a[d a_step] x[d x_step] for every `team`th d below `count`, and likewise for the thread's
/// further rows.
template <class T, int Rows>
__device__ void add_strips(T (&sums)[Rows], T* a, int a_step, conjugation of_a, T* x, int x_step,
                           int count, int team) {
  constexpr int unrolled = Rows == 1 ? 4 : 1;
#pragma unroll unrolled
  for (int d = 0; d < count; d += team, a += a_step * team, x += x_step * team) {
#pragma unroll
    for (int r = 0; r < Rows; ++r) {
      sums[r] +=
          conj_if(of_a, tile_element(a + r * block_threads)) * tile_element(x + r * block_threads);
    }
  }
}

/// The elements of x outside a block's own rows come from `borders`.
template <class T, int Rows>
__global__ __launch_bounds__(block_threads, 5) void band_kernel(gate start,
                                                                dense_product<T> product,
                                                                band_tile tile, divisor diagonals,
                                                                vector_view<const T> borders) {
  auto& A = product.A;
  A.down.bend = A.across.bend = 0;  // so that the compiler knows
  const interval rows = interval{0, A.rows()}.piece(start.block(), tile.height);
  T* const strips = dynamic_shared_memory<T>();
  T* const x = strips + tile.diagonals * tile.pitch;
  const interval columns = interval::at(rows.first - tile.reach, tile.x_size());
  if (columns.first < 0 || columns.end > min(A.rows(), A.cols())) {
#pragma unroll 1
    for (int k = threadIdx.x; k < tile.size(); k += block_threads) strips[k] = T{};
    __syncthreads();
  }
  if (!start.opens()) return;

  fetch_diagonals(product, tile, diagonals, rows, strips);
  const interval own = interval::at(rows.first, tile.height);
  fetch_part(product.x, own, columns.first, x);
  fetch_part(borders, {columns.first, own.first}, columns.first, x);
  fetch_part(borders, {own.end, columns.end}, columns.first, x);
  product = product.with_coefficients_read();
  await_fetches();

  const int lanes = Rows > 1 ? block_threads : tile.height;
  const int row = threadIdx.x & (lanes - 1);
  const int turn = threadIdx.x >> (__ffs(lanes) - 1);
  const int team = block_threads >> (__ffs(lanes) - 1);
  const int offset = turn - A.above;
  T* const a = strips + turn * tile.pitch + tile.lead + row;
  T* const x_i = x + tile.reach + row;
  T sums[Rows] = {};
  add_strips(sums, a, tile.pitch, A.elements, x_i - offset, -1, diagonals - turn, team);
  if (product.has_mirror()) {
    add_strips(sums, a + offset, tile.pitch + 1, product.mirror().elements, x_i + offset, 1,
               diagonals - turn, team);
  }
  if (team > 1) sums[0] = block_sum<block_threads>(sums[0], lanes);
  if (turn > 0) return;

  const auto finish = [&](auto exists) {
#pragma unroll
    for (int r = 0, k = row; r < Rows; ++r, k += block_threads) {
      if (exists(k)) sums[r] = product.result(rows.first + k, sums[r]);
    }
#pragma unroll
    for (int r = 0, k = row; r < Rows; ++r, k += block_threads) {
      if (exists(k)) product.y[rows.first + k] = sums[r];
    }
  };
  if (rows.size() == tile.height) return finish(all_rows());
  finish([&](int k) { return k < rows.size(); });
}

/// For a product in place: a copy of just those elements of x that blocks read of each other's.
template <class T>
vector_view<const T> copied_borders(gpu_backend on, scratch& frame, vector_view<const T> x,
                                    const band_tile& tile) {
  const vector_view<T> copy = frame.take<T>(x.size());
  const int reach = std::min(tile.reach, tile.height / 2);
  const int height = tile.height;
  const index_t borders = divide_up(x.size(), height) + 1;
  for_each(on, borders * 2 * reach, [=] __device__(index_t k) {
    const index_t i = k / (2 * reach) * height + k % (2 * reach) - reach;
    if (i >= 0 && i < x.size()) copy[i] = x[i];
  });
  return copy;
}

}  // namespace

template <scalar T>
bool try_band_product(gpu_backend on, const dense_product<native_t<T>>& product) {
  using number = native_t<T>;
  const auto& A = product.A;
  if (A.is_packed() || A.diagonals() > block_threads || A.diagonals() == 0) return false;
  const auto bytes = [](const band_tile& tile) { return tile.size() * int{sizeof(T)}; };
  const index_t tallest = A.rows() / gpu_context_of(on.q).multiprocessors();
  band_tile tile(product, 4 * block_threads);
  while (tile.height > warp_size && (bytes(tile) > preferred_bytes || tile.height > tallest)) {
    tile = band_tile(product, tile.height / 2);
  }
  // A flat tile has short runs of each column, and most of its threads would wait for their turn.
  const bool is_too_flat = !product.has_mirror() && tile.diagonals > 3 * tile.height;
  if (bytes(tile) > most_bytes || is_too_flat) return false;

  scratch frame(on.q);
  const auto kernel = tile.height == 4 * block_threads   ? band_kernel<number, 4>
                      : tile.height == 2 * block_threads ? band_kernel<number, 2>
                                                         : band_kernel<number, 1>;
  launch(
      on, kernel,
      {divide_up(A.rows(), tile.height), block_threads, sweep::either_way, bytes(tile), most_bytes},
      product, tile, divisor(tile.diagonals),
      product.is_in_place() ? copied_borders(on, frame, product.x, tile) : product.x);
  return true;
}

KRYLITE_INSTANTIATE(try_band_product);

}  // namespace krylite::detail
