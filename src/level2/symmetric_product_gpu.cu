// A symmetric or Hermitian product that reads the triangle once. A block takes a square tile, a
// warp some of its columns, and a lane some of its rows.
#include "level2/products_gpu.cuh"
#include "level2/tiled_sums.hpp"
#include "level2/walk.cuh"
#include "runtime/parallel.hpp"

namespace krylite::detail {
namespace {

constexpr int warps = block_threads / warp_size;
constexpr int tile_size = 128;
constexpr int rows_per_lane = tile_size / warp_size;

template <class T>
constexpr int batch = sizeof(T) <= 8 ? 4 : 2;
template <class T>
constexpr int blocks_per_multiprocessor = sizeof(T) == 4              ? 4
                                          : std::is_same_v<T, double> ? 3
                                                                      : 2;

/// A whole tile has all its elements, and needs no test for each.
template <bool Whole, class T>
__device__ void multiply_tile(const stored_matrix<const T>& A, conjugation of_mirror, interval rows,
                              interval columns, vector_view<const T> x,
                              T (&row_sums)[rows_per_lane], T* column_sums) {
  window present[rows_per_lane];
  T x_i[rows_per_lane];
#pragma unroll
  for (int r = 0; r < rows_per_lane; ++r) {
    const index_t i = rows.first + lane() + r * warp_size;
    present[r] = {A.columns_of(interval::at(i)) & (i < rows.end ? columns : interval{}),
                  columns.first};
    x_i[r] = load_if(Whole || i < rows.end, &x[i]);
  }
  const auto exists = [&](int r, int k) { return Whole || present[r].contains(k); };

  const int warp = threadIdx.x / warp_size;
  const int width = columns.size();
  const index_t row_step = A.down.stride * warp_size;
  row_walk walk(A, rows.first + lane(), columns.first + warp, warps);
  const T* x_of_column = &x[columns.first + warp];
#pragma unroll 1
  for (int first = warp; first < width; first += batch<T> * warps) {
    T a[batch<T>][rows_per_lane];
    T x_j[batch<T>];
#pragma unroll
    for (int c = 0; c < batch<T>; ++c, x_of_column += x.stride() * warps) {
      const T* const element = walk.next();
#pragma unroll
      for (int r = 0; r < rows_per_lane; ++r) {
        a[c][r] = load_if(exists(r, first + c * warps), element + r * row_step);
      }
      x_j[c] = load_if(Whole || first + c * warps < width, x_of_column);
    }

    T sums[batch<T>] = {};
#pragma unroll
    for (int c = 0; c < batch<T>; ++c) {
#pragma unroll
      for (int r = 0; r < rows_per_lane; ++r) {
        if (!exists(r, first + c * warps)) continue;
        row_sums[r] += conj_if(A.elements, a[c][r]) * x_j[c];
        sums[c] += conj_if(of_mirror, a[c][r]) * x_i[r];
      }
    }
    const T sum = warp_sums(sums);
    if (lane() < batch<T>) column_sums[first + lane() * warps] = sum;
  }
}

template <class T>
__global__ __launch_bounds__(block_threads, blocks_per_multiprocessor<T>) void tile_kernel(
    gate start, tiled_sums<T> sums, divisor depth, conjugation of_mirror, vector_view<const T> x) {
  const stored_matrix<const T>& A = sums.tiles.A;
  const index_t strip = depth.quotient(start.block());
  const index_t level = depth.remainder(start.block());
  const auto [rows, columns] = sums.tiles.at(strip, level);
  if (!start.opens() || rows.size() == 0) return;

  T row_sums[rows_per_lane] = {};
  T* const column_sums = sums.column_sums(strip, level);
  if (rows.size() == tile_size && columns.size() == tile_size && A.has_all(rows, columns)) {
    multiply_tile<true>(A, of_mirror, rows, columns, x, row_sums, column_sums);
  } else {
    multiply_tile<false>(A, of_mirror, rows, columns, x, row_sums, column_sums);
  }

  __shared__ T of_warps[warps][tile_size];
#pragma unroll
  for (int r = 0; r < rows_per_lane; ++r) {
    of_warps[threadIdx.x / warp_size][lane() + r * warp_size] = row_sums[r];
  }
  __syncthreads();
  if (threadIdx.x >= rows.size()) return;
  T sum{};
#pragma unroll
  for (const auto& of_warp : of_warps) sum += of_warp[threadIdx.x];
  *sums.row_sum(strip, rows.first + threadIdx.x) = sum;
}

/// A block takes 2^log_height elements of the result.
template <class T>
__global__ __launch_bounds__(block_threads) void sum_kernel(gate start, tiled_sums<T> sums,
                                                            dense_product<T> product,
                                                            int log_height) {
  constexpr int terms_at_once = 8;
  sums.tiles.height = sums.tiles.width = tile_size;  // so that the compiler knows
  const int height = 1 << log_height;
  const int team = block_threads >> log_height;
  const index_t i = (index_t{blockIdx.x} << log_height) + (threadIdx.x & (height - 1));
  const index_t own = min(i, product.y.size() - 1);
  const interval strips = sums.tiles.strips_of(interval::at(own));
  const int in_rows = strips.size();
  const int count = in_rows + sums.tiles.levels_of(own / tile_size);
  if (!start.opens()) return;

  T sum{};
  for (int first = threadIdx.x >> log_height; first < count; first += terms_at_once * team) {
    T terms[terms_at_once];
#pragma unroll
    for (int n = 0; n < terms_at_once; ++n) {
      const int k = first + n * team;
      terms[n] = load_if(k < count, k < in_rows ? sums.row_sum(strips.first + k, own)
                                                : sums.column_sums(own / tile_size, k - in_rows) +
                                                      own % tile_size);
    }
#pragma unroll
    for (const T& term : terms) sum += term;
  }
  if (team > 1) sum = block_sum<block_threads>(sum, height);
  if (threadIdx.x < height && i < product.y.size()) product.y[i] = product.result(i, sum);
}

}  // namespace

template <scalar T>
void symmetric_product(gpu_backend on, const dense_product<native_t<T>>& product) {
  using number = native_t<T>;
  const tiling<const number> tiles{product.A, tile_size, tile_size};
  scratch frame(on.q);
  const tiled_sums<number> sums{tiles, frame.take<number>(tiles.count() * tile_size).data(),
                                frame.take<number>(tiles.count() * tiles.width).data()};
  launch(on, tile_kernel<number>, {tiles.count(), block_threads, sweep::either_way}, sums,
         divisor(tiles.depth), product.mirror().elements, product.x);
  const int log_height = tiles.depth <= 12 ? 8 : 5;
  launch(on, sum_kernel<number>, {divide_up(product.y.size(), 1 << log_height), block_threads},
         sums, product, log_height);
}

KRYLITE_INSTANTIATE(symmetric_product);

}  // namespace krylite::detail
