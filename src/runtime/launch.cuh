// What every kernel needs: a checked launch, and ways for its threads to work together.
#pragma once

#include <algorithm>
#include <cstring>

#include <cuda_runtime.h>
#include <cuda/atomic>

#include "runtime/backend.hpp"
#include "runtime/context_gpu.hpp"

namespace krylite::detail {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffff;

/// Elements that a thread loads before it uses the first. An H100 needs about 48 KB in flight on
/// each multiprocessor.
template <class Element>
inline constexpr int batch_of = sizeof(Element) <= 4 ? 8 : 4;

/// Whether a kernel may be launched while the one before it still runs, which hides most of the gap
/// between small kernels. Every architecture compiled for must have it, and graphs need CUDA 12.3.
inline constexpr bool launches_overlap =
    std::min({__CUDA_ARCH_LIST__}) >= 900 && CUDART_VERSION >= 12030;

/// The first parameter of every kernel, whose threads all begin with `if (!start.opens()) return;`.
struct gate {
  const int* skip;
  bool backwards;

  /// Waits for earlier work on the stream, and tells whether this work is still wanted.
  __device__ bool opens() const {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
    return !is_set(skip);
  }

  /// Takes the place of blockIdx.x in a kernel that may sweep either way.
  __device__ unsigned block() const { return backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x; }
};

/// A kernel whose result does not depend on the order of its blocks sweeps against the one before.
/// In a solver it then starts on the data that that one left in the L2 cache.
enum class sweep { forwards, either_way };

struct grid {
  index_t blocks;
  int threads;
  sweep order = sweep::forwards;
  int shared_bytes = 0;
  /// A kernel that also has static shared memory gives the most that any of its launches asks for.
  int most_shared_bytes = 0;
};

template <class... Parameters, class... Arguments>
void launch(gpu_backend on, void (*kernel)(gate, Parameters...), grid size,
            const Arguments&... arguments) {
  if (size.blocks == 0) return;
  gpu_context& gpu = gpu_context_of(on.q);
  gpu.swept_backwards = size.order == sweep::either_way && !gpu.swept_backwards;
  if (constexpr int always_granted = 32 << 10; size.shared_bytes > always_granted) {
    const int most = size.most_shared_bytes > 0 ? size.most_shared_bytes : gpu.shared_memory();
    check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
               "reserving shared memory");
  }
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{.gridDim = static_cast<unsigned>(size.blocks),
                                  .blockDim = size.threads,
                                  .dynamicSmemBytes = static_cast<std::size_t>(size.shared_bytes),
                                  .stream = gpu.stream(),
                                  .attrs = &overlap,
                                  .numAttrs = launches_overlap ? 1 : 0};
  check_cuda(cudaLaunchKernelEx(&config, kernel, gate{on.skip, gpu.swept_backwards}, arguments...),
             "launching a kernel");
}

/// How many blocks of a kernel the GPU runs at once.
template <auto Kernel, int Threads>
int resident_blocks(gpu_backend on) {
  static const int per_multiprocessor = [] {
    int blocks = 0;
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, Kernel, Threads, 0),
               "loading a kernel");
    return blocks;
  }();
  return per_multiprocessor * gpu_context_of(on.q).multiprocessors();
}

__device__ inline int lane() { return threadIdx.x % warp_size; }

/// The whole warp calls visit(owner) for each lane in which the condition holds, in order.
template <class Visit>
__device__ void for_lanes_where(bool condition, Visit visit) {
  for (unsigned lanes = __ballot_sync(whole_warp, condition); lanes != 0; lanes &= lanes - 1) {
    visit(__ffs(lanes) - 1);
  }
}

/// The value that lane `source` holds. The whole warp calls it.
template <class T>
__device__ T shuffle(T value, int source) {
  static_assert(sizeof(T) % 4 == 0);
  std::int32_t words[sizeof(T) / 4];
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (int& word : words) word = __shfl_sync(whole_warp, word, source);
  memcpy(&value, words, sizeof(T));
  return value;
}

/// The sum over the warp, with the same bits in every lane.
template <class Sum>
__device__ Sum warp_sum(Sum value) {
#pragma unroll
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value = value + shuffle(value, lane() ^ distance);
  }
  return value;
}

/// Lane k < Count gets the sum of values[k] over the warp. The lanes first trade halves of their
/// arrays, so this takes hardly more shuffles than one sum does.
template <class Sum, int Count>
__device__ Sum warp_sums(Sum (&values)[Count]) {
#pragma unroll
  for (int half = Count / 2; half > 0; half /= 2) {
    const bool keeps_upper = (lane() & half) != 0;
#pragma unroll
    for (int k = 0; k < half; ++k) {
      const Sum lower = values[k], upper = values[k + half];
      values[k] =
          (keeps_upper ? upper : lower) + shuffle(keeps_upper ? lower : upper, lane() ^ half);
    }
  }
#pragma unroll
  for (int distance = Count; distance < warp_size; distance *= 2) {
    values[0] = values[0] + shuffle(values[0], lane() ^ distance);
  }
  return values[0];
}

/// Thread t < lanes gets the sum over threads t, t + lanes, t + 2 lanes and so on.
template <int Threads, class Sum>
__device__ Sum block_sum(Sum value, int lanes) {
  __shared__ alignas(Sum) std::byte storage[Threads * sizeof(Sum)];
  Sum* const slots = reinterpret_cast<Sum*>(storage);
  const int t = threadIdx.x;
#pragma unroll
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    const int offset = distance * lanes;
    if (offset >= warp_size) continue;
    const Sum other = shuffle(value, lane() + offset);
    if (lane() + offset < warp_size) value = value + other;
  }

  // Each warp leaves its sums at slots that are congruent to their threads, modulo `lanes`.
  const int per_warp = min(lanes, warp_size);
  const int slot = lanes >= warp_size ? t : t / warp_size * lanes + (lanes == 1 ? 0 : t % lanes);
  if (lane() < per_warp) slots[slot] = value;
  __syncthreads();
  if (t < lanes) {
#pragma unroll
    for (int k = 1; k < Threads / warp_size; ++k) {
      if (t + k * lanes < Threads / warp_size * per_warp) value = value + slots[t + k * lanes];
    }
  }
  __syncthreads();
  return value;
}

/// Whether the calling thread is the last of `count` to arrive at a counter. If so, it sees what
/// the others wrote before they arrived, and the counter is zero again. Nobody waits, so the order
/// in which blocks are scheduled does not matter.
__device__ inline bool arrives_last(unsigned* counter, unsigned count) {
  // Only the last acquires, because that empties the multiprocessor's L1 cache.
  const cuda::atomic_ref<unsigned, cuda::thread_scope_device> arrivals(*counter);
  if (arrivals.fetch_add(1, cuda::memory_order_release) != count - 1) return false;
  cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
  arrivals.store(0, cuda::memory_order_relaxed);
  return true;
}

/// The same for whole blocks.
__device__ inline bool block_arrives_last(unsigned* counter, unsigned count) {
  __syncthreads();
  return __syncthreads_or(threadIdx.x == 0 && arrives_last(counter, count));
}

/// A sum over `count` blocks, in an order that does not depend on which finishes first. As in
/// block_sum, it keeps `lanes` sums apart.
template <class Sum>
struct grid_sum {
  Sum* partials;  ///< count * lanes of them
  unsigned* counter;
  int count;
  int lanes = 1;

  /// Every thread of block `part` calls this. It returns true in the block that finishes last,
  /// where `value` is then the total in the first `lanes` threads.
  template <int Threads>
  __device__ bool add(int part, Sum& value) const {
    const int t = threadIdx.x;
    value = block_sum<Threads>(value, lanes);
    if (count == 1) return true;
    if (t < lanes) partials[part * lanes + t] = value;
    if (!block_arrives_last(counter, count)) return false;

    value = Sum{};
    if (const int step = Threads / lanes * lanes; t < step) {
#pragma unroll 8
      for (int k = t; k < count * lanes; k += step) value = value + partials[k];
    }
    value = block_sum<Threads>(value, lanes);
    return true;
  }
};

}  // namespace krylite::detail
