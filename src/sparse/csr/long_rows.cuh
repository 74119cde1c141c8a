// The rows of a staged share that are too long for one team.
#pragma once

#include "sparse/csr/staged_share.cuh"

namespace krylite::detail {

/// The share's entries are cut into a chunk for each team. A long row is longer than a chunk, so a
/// chunk has parts of at most two: one at its front, and one at its back.
template <int Threads, class T, int N>
class long_rows {
 public:
  /// In shared memory.
  struct chunk_sums {
    pack<T, N> fronts[Threads];
    pack<T, N> backs[Threads];
  };

  __device__ long_rows(const staged_share<T>& own, int team_bits, chunk_sums& sums)
      : own_(own),
        sums_(sums),
        team_bits_(team_bits),
        chunk_(((own.entries << team_bits) / Threads + 1) | 1) {}

  /// Teams on neighbouring rows gather much the same rows of x, and teams on chunks do not. So a
  /// row is left whole for as long as that does not keep the others waiting.
  __device__ bool is_long(int row) const { return own_.length(row) > max(2 * chunk_, warp_size); }

  /// The whole block calls this first.
  template <int Batch, class Strip>
  __device__ void sum_chunks(const Strip& x, bool is_active) const {
    bool has_work = false;
#pragma unroll 1
    for (int r = threadIdx.x; r < own_.rows; r += Threads) has_work |= is_long(r);
    if (!__syncthreads_or(has_work)) return;

    const int first = (threadIdx.x >> team_bits_) * chunk_;
    const int end = min(first + chunk_, own_.entries);
    if (is_active && first < end) {
      const int front_row = own_.row_at(first);
      const int back_row = own_.row_at(end - 1);
      const int front_end = is_long(front_row) ? own_.start(front_row + 1) : first;
      const int back_start = is_long(back_row) ? own_.start(back_row) : end;
      pack<T, N> front{};
      pack<T, N> back{};
      own_.template gather<Batch>(
          first, end, x, [&](int k) { return k < front_end || k >= back_start; },
          [&](int k, T value, const pack<T, N>& gathered) {
            if (k < front_end) front.add_product(value, gathered);
            if (k >= front_end) back.add_product(value, gathered);
          });
      sums_.fronts[threadIdx.x] = front;
      sums_.backs[threadIdx.x] = back;
    }
    __syncthreads();
  }

  /// The calling thread's pack of a long row.
  __device__ pack<T, N> sum(int row) const {
    const int member = threadIdx.x & ((1 << team_bits_) - 1);
    const auto slot = [&](int chunk) { return chunk << team_bits_ | member; };
    int c = own_.start(row) / chunk_;
    pack<T, N> total = (c * chunk_ == own_.start(row) ? sums_.fronts : sums_.backs)[slot(c)];
    for (++c; c * chunk_ < own_.start(row + 1); ++c) total = total + sums_.fronts[slot(c)];
    return total;
  }

 private:
  const staged_share<T>& own_;
  chunk_sums& sums_;
  int team_bits_;
  /// Odd, which keeps the teams in different banks.
  int chunk_;
};

}  // namespace krylite::detail
