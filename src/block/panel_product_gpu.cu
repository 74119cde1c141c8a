// W = alpha V C + beta W for panels, each read and written once. A warp keeps 16 columns of C in
// registers, and forms the transposed product for eight rows at a time. Where C has fewer such
// slices than a block has warps, crews of warps take different rows of each tile.
#include <algorithm>

#include "block/panels.hpp"
#include "block/tensor_core.cuh"
#include "block/tile_stream.cuh"
#include "runtime/portable.hpp"

namespace krylite::detail {
namespace {

constexpr int slice_width = 16;

/// A deep slice takes 64 registers, or 128 if it is complex.
template <class T, int Quads>
constexpr int blocks_per_multiprocessor = (Quads > 4 ? 2 : 3) - !real_scalar<T>;

/// Octets of rows that a warp takes at once, for two independent chains of sums.
template <class T>
constexpr int octets = real_scalar<T> ? 2 : 1;

/// V's tile is padded with zeros to a multiple of this, so that loads go in batches.
template <int Quads>
constexpr int depth_unit = 4 * std::min(Quads, 4);

/// V has at most 4 Quads columns.
template <class T, int Quads>
__global__ __launch_bounds__(tile_threads, blocks_per_multiprocessor<T, Quads>) void product_kernel(
    gate start, const __grid_constant__ tile_stream<T, T> stream, panel_update<T> update,
    int slices, int crews) {
  using product = warp_product<wide_t<T>, 2>;
  if (!start.opens()) return;
  stream.begin(start.backwards);
  for (int stage = 0; stage < stream.stages; ++stage)
    stream.V.pad_columns(stream.tile_of_V(stage), depth_unit<Quads>);

  const int depth = stream.V.cols;
  const int width = stream.W.cols;
  const int warp = threadIdx.x / warp_size;
  const int crew = warp / slices;
  const int first_k = warp % slices * slice_width + lane_g();

  typename product::left slice[Quads];
  T betas[2];
#pragma unroll
  for (int p = 0; p < 2; ++p) {
    const int k = min(first_k + 8 * p, width - 1);
    const auto column = update.scaled_column(k);
    betas[p] = update.beta[k];
#pragma unroll
    for (int quad = 0; quad < Quads; ++quad) {
      const int m = 4 * quad + lane_t();
      const wide_t<T> c = column(min(m, depth - 1));
      slice[quad][p] = m < depth ? c : wide_t<T>{};
    }
  }

  const int v_slot = lane_g() * stream.V.row_step + lane_t() * stream.V.col_step;
  const int w_slot = 2 * lane_t() * stream.W.row_step + first_k * stream.W.col_step;
  stream.run(start.backwards, [&](index_t first, T* V, T* W) {
    const int rows = crew < crews ? stream.V.rows_from(first) : 0;
#pragma unroll 1
    for (int i = 8 * octets<T> * crew; i < rows; i += 8 * octets<T> * crews) {
      product sums[octets<T>];
#pragma unroll
      for (int quad = 0; quad < Quads; ++quad) {
        if (4 * quad % depth_unit<Quads> == 0 && 4 * quad >= depth) break;
#pragma unroll
        for (int o = 0; o < octets<T>; ++o) {
          const int slot = v_slot + (i + 8 * o) * stream.V.row_step + 4 * quad * stream.V.col_step;
          sums[o].add(slice[quad], widen(tile_element(V + slot)));
        }
      }
#pragma unroll
      for (int p = 0; p < 2; ++p) {
        if (first_k + 8 * p >= width) break;
#pragma unroll
        for (int n = 0; n < 2 * octets<T>; ++n) {
          const int row = i + n / 2 * 8 + n % 2;
          T& w = tile_element(W + w_slot + row * stream.W.row_step + 8 * p * stream.W.col_step);
          w = updated(sums[n / 2][2 * p + n % 2], betas[p], w);
        }
      }
    }
    __syncthreads();
    stream.W.store(first, W);
  });
}

template <int Quads, class T>
void run_product(gpu_backend on, const panel_update<T>& update) {
  constexpr int resident = blocks_per_multiprocessor<T, Quads>;
  const auto stream = tile_stream<T, T>::fitting(on, resident, update.V,
                                                 round_up(update.V.cols(), depth_unit<Quads>),
                                                 update.W, !update.beta.is_zero());
  const int slices = divide_up(update.W.cols(), slice_width);
  launch(on, product_kernel<T, Quads>,
         {stream.blocks(on, resident), tile_threads, sweep::either_way, stream.shared_bytes()},
         stream, update, slices, tile_warps / slices);
}

}  // namespace

template <scalar T, class Backend>
void panel_product(Backend on, const panel_update<native_t<T>>& update) {
  if (update.V.cols() <= 4) return run_product<1>(on, update);
  if (update.V.cols() <= 8) return run_product<2>(on, update);
  if (update.V.cols() <= 16) return run_product<4>(on, update);
  run_product<panel_width / 4>(on, update);
}

KRYLITE_INSTANTIATE(panel_product, gpu_backend);

}  // namespace krylite::detail
