// The GPU's bandwidths, measured without krylite's kernels.
#include <algorithm>

#include <krylite/memory.hpp>

#include "cuda_tools.hpp"

namespace krylite::bench {
namespace {

constexpr int threads = 256;
constexpr int loads = 4;

/// Memory that is all zeros moves faster than real data.
__global__ void scramble(uint4* data) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  data[i] = {i * 2654435761U, i * 2246822519U, i * 3266489917U, i * 668265263U};
}

__global__ void read_all(const uint4* data, unsigned* sink) {
  unsigned bits = 0;
#pragma unroll
  for (int k = 0; k < loads; ++k) {
    const uint4 v = data[(blockIdx.x * loads + k) * threads + threadIdx.x];
    bits |= v.x ^ v.y ^ v.z ^ v.w;
  }
  if (bits == 1) *sink = bits;  // rare, but it keeps the loads alive
}

}  // namespace

limits measure_gpu_limits(queue& q) {
  constexpr index_t n = index_t{1} << 26;
  constexpr std::size_t bytes = n * sizeof(uint4);
  constexpr std::size_t link_bytes = bytes / 4;
  buffer<uint4> a(q, n);
  buffer<uint4> b(q, n);
  buffer<std::byte> pinned(q, link_bytes, memory::pinned);
  scramble<<<n / threads, threads, 0, q.stream()>>>(a.data());

  const auto copy_rate = [&](void* to, const void* from, std::size_t size) {
    return size / time_us(q, [&] {
             check(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, q.stream()));
           });
  };
  const double read_us = time_us(q, [&] {
    read_all<<<n / threads / loads, threads, 0, q.stream()>>>(a.data(), &b.data()->x);
    check(cudaGetLastError());
  });
  return {.read = bytes / read_us,
          .copy = 2 * copy_rate(b.data(), a.data(), bytes),
          .host_link = std::max(copy_rate(pinned.data(), a.data(), link_bytes),
                                copy_rate(b.data(), pinned.data(), link_bytes))};
}

}  // namespace krylite::bench
