// Numbers in a block's shared memory.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <cuda_pipeline.h>

#include "runtime/number.hpp"

namespace krylite::detail {

template <class T>
__device__ T* dynamic_shared_memory() {
  extern __shared__ uint4 dynamic_words[];
  return reinterpret_cast<T*>(dynamic_words);
}

/// An element of a tile, which unlike one of a user's array is aligned to its whole size.
template <class T>
__device__ T& tile_element(T* address) {
  return *static_cast<T*>(__builtin_assume_aligned(address, sizeof(T)));
}

/// A store that only some lanes make. Given a plain conditional, nvcc moves the work on the value
/// into a branch, and the warp parts and joins again.
template <class Value>
__device__ void store_if(bool wanted, Value& slot, const Value& value) {
  static_assert(alignof(Value) == sizeof(uint4));
  const auto words = std::bit_cast<std::array<std::uint64_t, sizeof(Value) / 8>>(value);
  const unsigned address = __cvta_generic_to_shared(&slot);
#pragma unroll
  for (unsigned k = 0; k < words.size(); k += 2) {
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p st.shared.v2.b64 [%1], {%2, %3}; }"
                 :
                 : "r"(int{wanted}), "r"(address + 8 * k), "l"(words[k]), "l"(words[k + 1])
                 : "memory");
  }
}

/// Starts to copy an element from global memory.
template <class T>
__device__ void fetch_async(const T* element, T* slot) {
  constexpr int part = alignof(T);
#pragma unroll
  for (int byte = 0; byte < sizeof(T); byte += part) {
    __pipeline_memcpy_async(reinterpret_cast<char*>(slot) + byte,
                            reinterpret_cast<const char*>(element) + byte, part);
  }
}

/// The whole block starts to copy a run of elements, in the widest pieces. It returns where they
/// go: less than such a piece past `space`, which is aligned for one.
template <class T>
__device__ T* fetch_run_async(const T* run, int count, T* space) {
  constexpr int piece = sizeof(uint4);
  const int skew = reinterpret_cast<std::uintptr_t>(run) % piece;
  const int end = skew + count * sizeof(T);
  const char* const from = reinterpret_cast<const char*>(run) - skew;
  char* const to = reinterpret_cast<char*>(space);

  const int first_whole = min(skew > 0 ? piece : 0, end);
  const int end_whole = max(end & -piece, first_whole);
#pragma unroll 2
  for (int byte = first_whole + threadIdx.x * piece; byte < end_whole; byte += blockDim.x * piece) {
    __pipeline_memcpy_async(to + byte, from + byte, piece);
  }
  // The few words before and after the whole pieces.
  int byte = skew + threadIdx.x * sizeof(int);
  if (byte >= first_whole) byte += end_whole - first_whole;
  if (byte < end) __pipeline_memcpy_async(to + byte, from + byte, sizeof(int));
  return reinterpret_cast<T*>(to + skew);
}

/// Waits for the whole block's copies.
__device__ inline void await_fetches() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
}

}  // namespace krylite::detail
