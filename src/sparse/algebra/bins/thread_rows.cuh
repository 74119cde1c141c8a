// For the accumulators in which a thread has a row. Short rows then take a fraction of the
// instructions of a team, whose lanes would be mostly idle.
#pragma once

#include <limits>

#include "runtime/shared_pointer.cuh"
#include "runtime/store.hpp"
#include "sparse/algebra/bins/bin.cuh"

namespace krylite::detail::thread_rows {

inline constexpr int threads = 64;
inline constexpr int no_column = std::numeric_limits<int>::max();

/// Fewer rows than this cannot fill a GPU, and warps finish them sooner.
inline constexpr index_t fewest_rows = 20'000;

/// The lists of a block are interleaved, and skewed so that a warp can also read along one.
inline constexpr int stride = threads + 1;

template <class Element>
using list = shared_pointer<Element, stride>;

template <class Element>
constexpr int bytes_of_lists(int size) {
  return size * stride * sizeof(Element);
}

inline grid grid_for(const offered_rows& rows, int shared_bytes) {
  return {divide_up(rows.count, threads), threads, sweep::forwards, shared_bytes, 48 << 10};
}

/// The row of this thread, or -1.
__device__ inline index_t my_row(const offered_rows& rows) {
  const index_t k = index_t{blockIdx.x} * threads + threadIdx.x;
  return k < rows.count ? rows[k] : -1;
}

/// The rows of a warp's lanes in the result. A row of another bin has no terms and no entries.
class warp_rows {
 public:
  template <class Terms>
  __device__ warp_rows(const Terms& terms, const offered_rows& rows, offset_pointer offsets) {
    if (const index_t i = my_row(rows); i >= 0) {
      const interval all_terms = terms.of_row(i), row{offsets[i], offsets[i + 1]};
      if (rows.has_taken(i)) my_terms = all_terms, my_length = row.end - row.first;
      places()[threadIdx.x] = row.first << length_bits | my_length;
    } else {
      places()[threadIdx.x] = 0;
    }
    longest = __reduce_max_sync(whole_warp, my_length);
  }

  /// Calls visit(position, slot) for up to `count` entries of each row, from entry `first` on.
  /// Neighbouring lanes get neighbouring positions. A slot is an index into the block's lists.
  template <class Visit>
  __device__ void for_each_entry(int first, int count, Visit visit) const {
    const int shift = 32 - __clz(max(min(count, longest - first), 1) - 1);
    const int k = lane() & ((1 << shift) - 1);
    const int end = threadIdx.x - lane() + warp_size;
    __syncwarp();
#pragma unroll 4
    for (int t = end - warp_size + (lane() >> shift); t < end; t += warp_size >> shift) {
      const std::uint64_t row = places()[t];
      if (first + k < static_cast<unsigned>(row) % (1 << length_bits)) {
        visit((row >> length_bits) + (first + k), k * stride + t);
      }
    }
    __syncwarp();
  }

  interval my_terms{};
  int my_length = 0;
  int longest;

 private:
  static constexpr int length_bits = 16;

  __device__ static std::uint64_t* places() {
    __shared__ std::uint64_t packed[threads];
    return packed;
  }
};

}  // namespace krylite::detail::thread_rows
