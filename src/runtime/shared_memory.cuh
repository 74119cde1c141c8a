// Numbers in a block's shared memory.
#pragma once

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

/// Starts to copy an element from global memory.
template <class T>
__device__ void fetch_async(const T* element, T* slot) {
#pragma unroll
  for (int part = 0; part < part_count<T>; ++part) {
    __pipeline_memcpy_async(reinterpret_cast<part_t<T>*>(slot) + part,
                            reinterpret_cast<const part_t<T>*>(element) + part, sizeof(part_t<T>));
  }
}

/// Waits for the whole block's copies.
__device__ inline void await_fetches() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
}

}  // namespace krylite::detail
