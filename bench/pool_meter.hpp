// Peak GPU memory, as the driver counts it.
#pragma once

#include <cstdint>
#include <stdexcept>

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <krylite/memory.hpp>

namespace krylite::bench {

inline void check_pool(bool succeeded) {
  if (!succeeded) throw std::runtime_error("cannot examine a memory pool");
}

inline cudaMemPool_t default_pool() {
  cudaMemPool_t pool = nullptr;
  check_pool(cudaDeviceGetDefaultMemPool(&pool, 0) == cudaSuccess);
  return pool;
}

/// The one from which krylite takes all its memory on the queue's GPU.
inline cudaMemPool_t pool_of(queue& q) {
  void* function = nullptr;
  check_pool(cudaGetDriverEntryPointByVersion("cuPointerGetAttribute", &function, CUDA_VERSION,
                                              cudaEnableDefault) == cudaSuccess);
  const buffer<int> sample(q, 1);
  q.wait();
  cudaMemPool_t pool = nullptr;
  check_pool(reinterpret_cast<decltype(&cuPointerGetAttribute)>(function)(
                 static_cast<void*>(&pool), CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE,
                 reinterpret_cast<CUdeviceptr>(sample.data())) == CUDA_SUCCESS);
  return pool;
}

/// The most bytes that a call has from a pool at one time.
template <class Call>
index_t peak_bytes(cudaMemPool_t pool, Call call) {
  const auto bytes = [&](cudaMemPoolAttr attribute) {
    std::uint64_t value = 0;
    check_pool(cudaDeviceSynchronize() == cudaSuccess &&
               cudaMemPoolGetAttribute(pool, attribute, &value) == cudaSuccess);
    return static_cast<index_t>(value);
  };
  const index_t before = bytes(cudaMemPoolAttrUsedMemCurrent);
  std::uint64_t zero = 0;
  check_pool(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &zero) == cudaSuccess);
  call();
  return bytes(cudaMemPoolAttrUsedMemHigh) - before;
}

}  // namespace krylite::bench
