// The CSR5 product on the CPU. A task takes the lanes of its tiles one after another, so one
// running sum serves them all.
#include <utility>

#include "runtime/parallel.hpp"
#include "sparse/csr5/shares.hpp"

namespace krylite::detail {
namespace {

/// Calls end_row(row, sum) for each row that ends in the tiles, and returns the sum of the entries
/// after them.
template <class T, class EndRow>
T sum_tiles(const csr_arrays<T>& A, const tile_descriptors& tiles, interval own,
            vector_view<const T> x, EndRow end_row) {
  T sum{};
  for (index_t tile = own.first; tile < own.end; ++tile) {
    const index_t base = tile * tiles.order().tile_size();
    int segment = 0;
    for (int lane = 0; lane < tile_lanes; ++lane) {
      std::uint32_t flags = tiles.lane(tile, lane).flags;
      if (lane == 0) flags &= ~lane_descriptor::flag(0);
      for (int k = 0; k < tiles.sigma; ++k) {
        if ((flags & lane_descriptor::flag(k)) != 0) {
          end_row(tiles.row_of_segment(tile, segment++), std::exchange(sum, T{}));
        }
        const index_t position = base + index_t{k} * tile_lanes + lane;
        sum += A.values[position] * x[A.columns[position]];
      }
    }
    const int last = tiles.row_of_segment(tile, segment);
    if (last != tiles.first_row(tile + 1)) end_row(last, std::exchange(sum, T{}));
  }
  return sum;
}

template <bool Fused, class T>
void run_worker(const csr_arrays<T> A, const csr5_shares shares, index_t worker,
                const block_epilogue<T> steps, const leftovers<T>& left) {
  const vector_view<const T> x = steps.x.column(0);
  const head_row head = left.head_rows[worker] = shares.head(worker, A.offsets);
  pack_dots<T, 1> dots;
  const auto end_row = [&](index_t row, T sum) {
    left.template end_row<Fused>(steps, worker, head, row, sum, dots);
  };
  left.tails(worker, 0) = sum_tiles(A, shares.descriptors(), shares.tiles(worker), x, end_row);

  const index_t tail = shares.descriptors().order().tail;
  for (auto [row, end] = shares.tail_rows(worker); row < end; ++row) {
    T sum{};
    for (index_t k = std::max(A.offsets[row], tail); k < A.offsets[row + 1]; ++k) {
      sum += A.values[k] * x[A.columns[k]];
    }
    end_row(row, sum);
  }
  for (auto [row, end] = shares.rows_to_search(worker); row < end; ++row) {
    if (A.offsets[row] == A.offsets[row + 1]) end_row(row, T{});
  }
  left.leave_dots(worker, 0, dots);
}

}  // namespace

template <class T, class Backend>
void csr5_product(Backend on, const csr_arrays<T>& A, const tile_descriptors& tiles,
                  const block_epilogue<T>& steps) {
  if (is_set(on.skip)) return;
  const csr5_shares shares(tiles, A.rows, 2 * task_size / tiles.order().tile_size(), task_size);
  scratch frame(on.q);
  const leftovers<T> left(frame, shares.workers(), steps, row_sharing::possible);
  with_fusion(steps, [&]<bool Fused>(std::bool_constant<Fused>) {
    run_tasks(shares.workers(), [&](index_t w) { run_worker<Fused>(A, shares, w, steps, left); });
  });
  finish_leftovers(on, left, steps);
}

KRYLITE_INSTANTIATE_NATIVE(csr5_product, cpu_backend);

}  // namespace krylite::detail
