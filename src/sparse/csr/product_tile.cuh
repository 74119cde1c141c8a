// A warp's products of matrix entries and x, in shared memory: loaded an entry a lane, so that the
// matrix is read in whole lines, and summed a row a team.
#pragma once

#include "runtime/launch.cuh"
#include "runtime/load.cuh"
#include "sparse/csr/arrays.hpp"

namespace krylite::detail {

template <class T>
class product_tile {
 public:
  /// As many loads in flight as 64 registers hold. On an H100 (suite csr), 8 doubles a lane lose
  /// 4% when 10 blocks share the registers, and 16 gain nothing.
  static constexpr int per_lane = sizeof(T) == 4 ? 16 : sizeof(T) == 8 ? 12 : 4;
  static constexpr int size = per_lane * warp_size;

  /// Multiplies `count` entries from `base` on by x.
  __device__ void load(const csr_arrays<T>& A, vector_view<const T> x, index_t base, int count) {
    const bool is_plain =
        count == size && x.stride() == 1 && is_aligned(A.values) && is_aligned(x.data());
    is_plain ? load<true>(A, x, base, count) : load<false>(A, x, base, count);
  }

  /// Each team of neighbouring lanes, a power of two of them, names a run of products. Its first
  /// lane gets the sum. The whole warp helps with a run that is long for the team.
  __device__ T sum(int first, int end, int team) {
    const int member = lane() & (team - 1);
    const bool is_long = end - first > longest_share * team;
    T result = strided_sum(first + member, is_long ? first : end, team);
#pragma unroll 1
    for (int distance = 1; distance < team; distance *= 2)
      result += shuffle(result, lane() ^ distance);

    for_lanes_where(is_long && member == 0, [&](int owner) {
      const T part = strided_sum(shuffle(first, owner) + lane(), shuffle(end, owner), warp_size);
      const T total = warp_sum(part);
      if (lane() == owner) result = total;
    });
    return result;
  }

 private:
  /// The most products that one lane sums. 16 loses 17% on mesh3d.
  static constexpr int longest_share = 32;
  /// A gap after every 128 bytes keeps teams in different banks when rows have a length like 16.
  static constexpr unsigned gap_after = 128 / sizeof(T);

  struct alignas(sizeof(T)) slot {
    T value;
  };

  static __device__ unsigned place(unsigned k) { return k + k / gap_after; }

  /// Unless the tile is plain, spare lanes repeat the last entry. That takes fewer instructions
  /// than leaving them out.
  template <bool Plain>
  __device__ void load(const csr_arrays<T>& A, vector_view<const T> x, index_t base, int count) {
    const auto entry = [&](const auto* array, int k) {
      if (Plain) return array + base + lane() + k * warp_size;
      return array + base + static_cast<unsigned>(min(lane() + k * warp_size, count - 1));
    };

    int column[per_lane];
    T value[per_lane];
#pragma unroll
    for (int k = 0; k < per_lane; ++k) column[k] = load_once(entry(A.columns, k));
#pragma unroll
    for (int k = 0; k < per_lane; ++k) value[k] = load_once<Plain>(entry(A.values, k));

    // The last sums have been read. This also keeps the compiler from putting a load of x, which
    // waits for its column, ahead of the loads of values.
    __syncwarp();
#pragma unroll
    for (int k = 0; k < per_lane; ++k) {
      const T* const element = Plain ? x.data() + column[k] : &x[static_cast<unsigned>(column[k])];
      slots_[place(lane()) + k * place(warp_size)].value = value[k] * load_cached<Plain>(element);
    }
    __syncwarp();
  }

  __device__ T strided_sum(int first, int end, int stride) const {
    const auto at = [&](int k) { return slots_[place(k)].value; };
    T sum{};
    int k = first;
#pragma unroll 1
    for (; k + 3 * stride < end; k += 4 * stride) {
      sum += (at(k) + at(k + stride)) + (at(k + 2 * stride) + at(k + 3 * stride));
    }
#pragma unroll
    for (int rest = 0; rest < 3; ++rest, k += stride) {
      if (k < end) sum += at(k);
    }
    return sum;
  }

  slot slots_[size + size / gap_after];
};

}  // namespace krylite::detail
