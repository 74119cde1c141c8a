// How the blocks of a triangular solve hand their results on, within one launch.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <cuda/atomic>

#include <krylite/memory.hpp>

#include "runtime/launch.cuh"
#include "runtime/number.hpp"

namespace krylite::detail {

template <class T>
using word_t = std::conditional_t<sizeof(part_t<T>) == 4, std::uint32_t, std::uint64_t>;

template <class T>
using words_t = std::array<word_t<T>, part_count<T>>;

template <class T>
__device__ bool same_bits(T a, T b) {
  return std::bit_cast<word_t<T>>(real(a)) == std::bit_cast<word_t<T>>(real(b)) &&
         std::bit_cast<word_t<T>>(imag(a)) == std::bit_cast<word_t<T>>(imag(b));
}

/// A block draws its turn when it starts, and waits only for earlier turns. Those are running or
/// have finished, so no order of scheduling can deadlock.
///
/// Values travel through a mailbox, and each is its own signal: a vacant slot holds a NaN that is
/// never posted. A hand-over thus takes one trip through the L2 cache, where a flag would take
/// three.
template <class T>
class relay {
 public:
  relay(gpu_backend on, scratch& frame, index_t slots)
      : words_(frame.take<word>(slots * part_count<T>).data()),
        size_(slots * part_count<T>),
        turns_(gpu_context_of(on.q).counters()),
        is_open_(turns_ + 1) {}

  /// The whole block calls this first. The first block to do so empties the mailbox.
  __device__ index_t draw_turn() const {
    if (gridDim.x == 1) return 0;
    __shared__ unsigned turn;
    if (threadIdx.x == 0) turn = atomicInc(turns_, gridDim.x - 1);
    __syncthreads();
    if (turn == 0) {
      for (index_t k = threadIdx.x; k < size_; k += blockDim.x) words_[k] = vacant;
      __syncthreads();
      if (threadIdx.x == 0) atomic(*is_open_).store(1, cuda::memory_order_release);
    }
    return turn;
  }

  /// The whole block calls this before it uses the mailbox.
  __device__ void await_opening(index_t turn) const {
    if (turn > 0 && threadIdx.x == 0) {
      while (atomic(*is_open_).load(cuda::memory_order_acquire) == 0) continue;
    }
    __syncthreads();
  }

  /// Called once a block has heard from the one before. If it is the last, all have then passed
  /// the opening.
  __device__ void leave(index_t turn) const {
    if (turn == gridDim.x - 1 && threadIdx.x == 0) *is_open_ = 0;
  }

  __device__ void post(index_t slot, T value) const {
    const auto words = std::bit_cast<words_t<T>>(value);
#pragma unroll
    for (int k = 0; k < part_count<T>; ++k) {
      atomic(words_[slot * part_count<T> + k])
          .store(words[k] == vacant ? vacant - 1 : words[k], cuda::memory_order_relaxed);
    }
  }

  /// A first look, which does not hold the thread up.
  __device__ words_t<T> peek(index_t slot) const {
    words_t<T> words;
#pragma unroll
    for (int k = 0; k < part_count<T>; ++k) {
      words[k] = atomic(words_[slot * part_count<T> + k]).load(cuda::memory_order_relaxed);
    }
    return words;
  }

  __device__ T receive(index_t slot, words_t<T> seen) const {
    while (seen.front() == vacant || seen.back() == vacant) seen = peek(slot);
    return std::bit_cast<T>(seen);
  }

 private:
  using word = word_t<T>;
  static constexpr word vacant = ~word{0};

  template <class U>
  __device__ static cuda::atomic_ref<U, cuda::thread_scope_device> atomic(U& place) {
    return cuda::atomic_ref<U, cuda::thread_scope_device>(place);
  }

  word* words_;
  index_t size_;
  unsigned* turns_;
  unsigned* is_open_;
};

}  // namespace krylite::detail
