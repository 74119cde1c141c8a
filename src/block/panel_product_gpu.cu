// W = alpha V C + beta W for panels, each read and written once. A warp keeps 16 columns of C in
// registers, and forms the transposed product for eight rows at a time. Where C has fewer such
// slices than a block has warps, crews of warps take different rows of each tile.
#include "block/panels.hpp"
#include "block/tensor_core.cuh"
#include "block/tile_stream.cuh"
#include "runtime/portable.hpp"

namespace krylite::detail {
namespace {

constexpr int slice_width = 16;

/// A deep complex slice takes 128 registers.
template <class T, int Quads>
constexpr int blocks_per_multiprocessor = Quads > 4 && !real_scalar<T> ? 1 : 2;

/// V has at most 4 Quads columns.
template <class T, int Quads>
__global__
__launch_bounds__(stream_threads, blocks_per_multiprocessor<T, Quads>) void product_kernel(
    gate start, const __grid_constant__ tile_stream<T, T> stream, panel_update<T> update) {
  using product = warp_product<wide_t<T>, 2>;
  if (!start.opens()) return;

  const int depth = update.V.cols();
  const int width = update.W.cols();
  const int slices = (width + slice_width - 1) / slice_width;
  const int crews = stream_warps / slices;
  const int warp = threadIdx.x / warp_size;
  const int crew = warp / slices;
  const int first_k = warp % slices * slice_width + lane_g();

  typename product::left slice[Quads];
#pragma unroll
  for (int n = 0; n < 2 * Quads; ++n) {
    const int m = n / 2 * 4 + lane_t();
    const int k = first_k + n % 2 * 8;
    slice[n / 2][n % 2] = m < depth && k < width ? update.scaled_C(m, k) : wide_t<T>{};
  }
  T betas[2];
#pragma unroll
  for (int p = 0; p < 2; ++p) betas[p] = update.beta[min(first_k + 8 * p, width - 1)];

  stream.run(dynamic_shared_memory<T>(), !update.beta.is_zero(), [&](index_t first, T* V, T* W) {
    const int rows = crew < crews ? stream.V.rows_from(first) : 0;
#pragma unroll(Quads > 4 ? 1 : 2)
    for (int octet = 8 * crew; octet < rows; octet += 8 * crews) {
      const int row_start = (octet + lane_g()) * stream.V.row_step();
      product sums;
#pragma unroll
      for (int quad = 0; quad < Quads; ++quad) {
        if (quad % 4 == 0 && 4 * quad >= depth) break;
        const int m = 4 * quad + lane_t();
        const T v = m < depth ? tile_element(V, row_start + m * stream.V.col_step()) : T{};
        sums.add(slice[quad], widen(v));
      }
#pragma unroll
      for (int n = 0; n < 4; ++n) {
        const int i = octet + 2 * lane_t() + n % 2;
        const int k = first_k + n / 2 * 8;
        if (k >= width) continue;
        T& w = tile_element(W, i * stream.W.row_step() + k * stream.W.col_step());
        w = updated(sums[n], betas[n / 2], w);
      }
    }
    __syncthreads();
    stream.W.store(first, W);
  });
}

template <int Quads, class T>
void run_product(gpu_backend on, const panel_update<T>& update) {
  constexpr int resident = blocks_per_multiprocessor<T, Quads>;
  const auto stream = tile_stream<T, T>::fitting(on, update.V, update.W, resident);
  launch(on, product_kernel<T, Quads>,
         {stream.blocks(on, resident), stream_threads, stream.shared_bytes()}, stream, update);
}

}  // namespace

template <scalar T, class Backend>
void panel_product(Backend on, const panel_update<native_t<T>>& update) {
  if (update.V.cols() <= 4) return run_product<1>(on, update);
  if (update.V.cols() <= 16) return run_product<4>(on, update);
  run_product<panel_width / 4>(on, update);
}

KRYLITE_INSTANTIATE(panel_product, gpu_backend);

}  // namespace krylite::detail
