// A block's share of a matrix in shared memory, where any thread can reach any entry.
#pragma once

#include <cstdint>

#include "runtime/load.cuh"
#include "runtime/segments.hpp"
#include "runtime/shared_memory.cuh"
#include "sparse/csr/arrays.hpp"
#include "sparse/csr/share.cuh"

namespace krylite::detail {

/// Rows and entries count from the share's first. A row that is split has only the share's entries.
template <class T>
class staged_share {
 public:
  /// The shared memory for a share of at most `capacity` steps, which is a multiple of 32.
  static constexpr int bytes(index_t capacity) { return (capacity + slack) * step_bytes; }
  static constexpr int capacity_of(int bytes) { return bytes / step_bytes / 32 * 32; }

  /// The whole block calls it.
  __device__ staged_share(const compressed_rows<T>& A, const share& work, int capacity)
      : rows(work.end.row - work.begin.row + work.end.splits_row),
        entries(work.end.entry - work.begin.entry),
        values_(dynamic_shared_memory<T>()),
        columns_(reinterpret_cast<int*>(values_ + capacity + slack)),
        starts_(reinterpret_cast<std::uint16_t*>(columns_ + capacity + slack)) {
    const index_t first = work.begin.entry;
    if (first < A.order.tail || !is_aligned(A.values)) {
      fetch_one_by_one(A, first);
    } else {
      columns_ = fetch_run_async(A.columns + first, entries, columns_);
      values_ = fetch_run_async(A.values + first, entries, values_);
    }
#pragma unroll 2
    for (int r = threadIdx.x; r <= rows; r += blockDim.x) {
      starts_[r] = std::clamp<index_t>(A.offsets[work.begin.row + r] - first, 0, entries);
    }
    await_fetches();
  }

  __device__ int start(int row) const { return starts_[row]; }
  __device__ int length(int row) const { return start(row + 1) - start(row); }
  __device__ int row_at(int entry) const {
    return segment_at([&](int row) { return start(row); }, 0, rows - 1, entry);
  }

  /// Calls use(k, value, row of x) for each wanted entry k from `first` to before `end`.
  template <int Batch, class Strip, class Wanted, class Use>
  __device__ void gather(int first, int end, const Strip& x, Wanted wanted, Use use) const {
#pragma unroll 1
    for (; first < end; first += Batch) {
      const auto exists = [&](int k) { return k < end - first && wanted(first + k); };
      std::remove_cvref_t<decltype(x[0])> gathered[Batch];
#pragma unroll
      for (int k = 0; k < Batch; ++k) {
        if (exists(k)) gathered[k] = x[columns_[first + k]];
      }
      issue_loads_first();
#pragma unroll
      for (int k = 0; k < Batch; ++k) {
        if (exists(k)) use(first + k, tile_element(values_ + first + k), gathered[k]);
      }
    }
  }

  template <int Batch, class Strip>
  __device__ auto row_sum(int row, const Strip& x) const {
    std::remove_cvref_t<decltype(x[0])> sum{};
    gather<Batch>(
        start(row), start(row + 1), x, [](int) { return true; },
        [&](int, T value, const auto& gathered) { sum.add_product(value, gathered); });
    return sum;
  }

  const int rows;
  const int entries;

 private:
  static constexpr int step_bytes = sizeof(T) + sizeof(int) + sizeof(std::uint16_t);
  /// Room for a run to keep its alignment, in a number that keeps that of the next array.
  static constexpr int slack = 4;

  /// For CSR5, whose entries it puts in the order of rows, and for unaligned values. A warp takes a
  /// few entries of a few lanes at a time, which keeps both its reads and its writes close
  /// together.
  __device__ void fetch_one_by_one(const compressed_rows<T>& A, index_t first) {
    const int helpers = blockDim.x / tile_lanes;
    const int tile_lane = threadIdx.x / helpers;
    const int sigma = A.order.sigma;
    for (index_t tile = A.order.tile_of(first);; ++tile) {
      const index_t base = tile * A.order.tile_size();
      if (base >= first + entries) return;
      const bool is_transposed = A.order.is_transposed(tile);
      const int lane_start = base - first + tile_lane * sigma;
      const int end = min(sigma, entries - lane_start);
#pragma unroll 1
      for (int k = max(-lane_start, 0) + threadIdx.x % helpers; k < end; k += helpers) {
        const index_t position =
            base + (is_transposed ? k * tile_lanes + tile_lane : tile_lane * sigma + k);
        fetch_async(A.columns + position, columns_ + lane_start + k);
        fetch_async(A.values + position, values_ + lane_start + k);
      }
    }
  }

  T* values_;
  int* columns_;
  std::uint16_t* starts_;
};

}  // namespace krylite::detail
