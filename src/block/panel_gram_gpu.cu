// V^H W for two panels, each read once. A warp keeps a patch of the result in registers. Where the
// result has fewer patches than a block has warps, crews of warps take different rows of each tile.
#include <algorithm>
#include <array>

#include "block/panels.hpp"
#include "block/tensor_core.cuh"
#include "block/tile_stream.cuh"
#include "runtime/portable.hpp"

namespace krylite::detail {
namespace {

template <int Down>
constexpr int blocks_per_multiprocessor = Down > 2 ? 2 : 3;

/// Patches of 8 Down by 8 Across elements, laid over a result.
template <int Down, int Across>
struct patches {
  int rows;
  int cols;
  int down = divide_up(rows, 8 * Down);
  int count = down * divide_up(cols, 8 * Across);
  int crews = tile_warps / count;
};

template <class T, int Down, int Across>
__global__ __launch_bounds__(tile_threads, blocks_per_multiprocessor<Down>) void gram_kernel(
    gate start, const __grid_constant__ tile_stream<T, const T> stream,
    patches<Down, Across> result, conjugation of_V, wide_t<T>* parts) {
  constexpr int octets = Down == 1 ? 1 : 2;
  constexpr int unrolled = Down > 2 && !real_scalar<T> ? 1 : 2;
  using product = warp_product<wide_t<T>, octets>;
  if (!start.opens()) return;
  stream.begin(false);

  const int warp = threadIdx.x / warp_size;
  const int crew = warp / result.count;
  const int first_m = warp % result.count % result.down * 8 * Down;
  const int first_k = warp % result.count / result.down * 8 * Across;

  // A lane beyond the last column repeats it, for sums that are thrown away.
  std::array<int, Down> v_columns;
  std::array<int, Across> w_columns;
#pragma unroll
  for (int p = 0; p < Down; ++p) {
    v_columns[p] = min(first_m + 8 * p + lane_g(), result.rows - 1) * stream.V.col_step +
                   lane_t() * stream.V.row_step;
  }
#pragma unroll
  for (int p = 0; p < Across; ++p) {
    w_columns[p] = min(first_k + 8 * p + lane_g(), result.cols - 1) * stream.W.col_step +
                   lane_t() * stream.W.row_step;
  }

  product sums[Down / octets][Across];
  stream.run(false, [&](index_t first, T* V, T* W) {
    const int rows = stream.V.rows_from(first);
    if (rows % 4 != 0) {
      stream.V.pad_rows(V, rows, 4);
      stream.W.pad_rows(W, rows, 4);
      __syncthreads();
    }
    if (crew >= result.crews) return;
#pragma unroll unrolled
    for (int i = 4 * crew; i < rows; i += 4 * result.crews) {
      typename product::left a[Down / octets];
#pragma unroll
      for (int p = 0; p < Down; ++p) {
        const T v = tile_element(V + i * stream.V.row_step + v_columns[p]);
        a[p / octets][p % octets] = widen(conj_if(of_V, v));
      }
#pragma unroll
      for (int c = 0; c < Across; ++c) {
        const wide_t<T> b = widen(tile_element(W + i * stream.W.row_step + w_columns[c]));
#pragma unroll
        for (int r = 0; r < Down / octets; ++r) sums[r][c].add(a[r], b);
      }
    }
  });

  // The crews' sums meet in the memory of the tiles.
  const int elements = result.rows * result.cols;
  wide_t<T>* const of_crews = dynamic_shared_memory<wide_t<T>>();
  __syncthreads();
#pragma unroll
  for (int n = 0; n < 2 * Down * Across; ++n) {
    const int e = n % 2, p = n / 2 % Down, c = n / 2 / Down;
    const int m = first_m + 8 * p + lane_g();
    const int k = first_k + 8 * c + 2 * lane_t() + e;
    if (crew >= result.crews || m >= result.rows || k >= result.cols) continue;
    of_crews[crew * elements + m + k * result.rows] = sums[p / octets][c][2 * (p % octets) + e];
  }
  __syncthreads();
  for (int n = threadIdx.x; n < elements; n += tile_threads) {
    wide_t<T> sum = of_crews[n];
    for (int c = 1; c < result.crews; ++c) sum += of_crews[c * elements + n];
    parts[blockIdx.x * elements + n] = sum;
  }
}

template <int Down, int Across, class T>
block_view<wide_t<T>> run_gram(gpu_backend on, scratch& frame, indexed<const T> V,
                               indexed<const T> W, conjugation of_V) {
  constexpr int resident = blocks_per_multiprocessor<Down>;
  const patches<Down, Across> result{static_cast<int>(V.cols()), static_cast<int>(W.cols())};
  const auto stream = tile_stream<T, const T>::fitting(on, resident, V, result.rows, W, true);
  const index_t blocks = stream.blocks(on, resident);
  const int elements = result.rows * result.cols;
  wide_t<T>* const parts = frame.take<wide_t<T>>(blocks * elements).data();
  const int crew_bytes = result.crews * elements * sizeof(wide_t<T>);
  launch(on, gram_kernel<T, Down, Across>,
         {blocks, tile_threads, sweep::forwards, std::max(stream.shared_bytes(), crew_bytes)},
         stream, result, of_V, parts);
  return {on.q.location(), parts, blocks, elements, layout::row_major};
}

}  // namespace

template <scalar T, class Backend>
block_view<wide_t<native_t<T>>> panel_gram(Backend on, scratch& frame, indexed<const native_t<T>> V,
                                           indexed<const native_t<T>> W, conjugation of_V) {
  if (V.cols() <= 8 && W.cols() <= 8) return run_gram<1, 1>(on, frame, V, W, of_V);
  if (V.cols() <= 16 || W.cols() <= 8) return run_gram<2, 1>(on, frame, V, W, of_V);
  return run_gram<4, 2>(on, frame, V, W, of_V);
}

KRYLITE_INSTANTIATE(panel_gram, gpu_backend);

}  // namespace krylite::detail
