#include "runtime/pool_gpu.hpp"

#include <algorithm>
#include <cstdint>
#include <map>

#include <krylite/error.hpp>

#include "runtime/host.hpp"

namespace krylite::detail {
namespace {

struct pool_registry {
  std::mutex mutex;
  std::map<int, gpu_pool*> pools;
};

pool_registry& registry() {
  static auto* const instance = new pool_registry;
  return *instance;
}

/// The per-thread handle names another stream in each thread; the legacy stream follows them all.
cudaStream_t for_any_thread(cudaStream_t stream) {
  return stream == cudaStreamPerThread ? cudaStreamLegacy : stream;
}

/// False for lack of memory; any other failure throws.
bool allocated(cudaError_t status) {
  if (status != cudaErrorMemoryAllocation) check_cuda(status, "allocating");
  cudaGetLastError();
  return status == cudaSuccess;
}

void release_pinned(void* data, device /*where*/) noexcept {
  if (forked()) return;
  const std::scoped_lock lock(registry().mutex);
  for (const auto& [ordinal, pool] : registry().pools) pool->drain();
  cudaFreeHost(data);
}

}  // namespace

bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  // The legacy stream answers with an error while a stream that it would wait for is captured.
  return cudaStreamIsCapturing(stream, &status) == cudaErrorStreamCaptureImplicit ||
         status != cudaStreamCaptureStatusNone;
}

allocation allocate_pinned(std::size_t bytes) {
  void* data = nullptr;
  if (bytes > available_host_memory()) return {};
  if (!allocated(cudaHostAlloc(&data, bytes, cudaHostAllocPortable))) return {};
  return {data, {release_pinned, device::cpu()}};
}

gpu_pool& gpu_pool::of(device gpu) {
  const std::scoped_lock lock(registry().mutex);
  auto& pools = registry().pools;
  if (!pools.contains(gpu.ordinal())) pools.emplace(gpu.ordinal(), new gpu_pool(gpu));
  return *pools[gpu.ordinal()];
}

gpu_pool::gpu_pool(device gpu)
    : gpu_(gpu), collector_(make_stream(cudaStreamNonBlocking)), fence_(make_event()) {
  std::size_t unused = 0;
  check_cuda(cudaMemGetInfo(&unused, &capacity_), "measuring memory");

  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, gpu.ordinal()};
  check_cuda(cudaMemPoolCreate(&pool_, &properties), "creating a memory pool");

  // Keep enough to make repeated set-up cheap, and leave the rest to other libraries.
  std::uint64_t kept = capacity_ / 16;
  check_cuda(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &kept),
             "creating a memory pool");
}

void gpu_pool::attach(cudaStream_t stream) {
  const std::scoped_lock lock(mutex_);
  streams_.push_back(for_any_thread(stream));
}

void gpu_pool::detach(cudaStream_t stream) noexcept {
  const std::scoped_lock lock(mutex_);
  streams_.erase(std::ranges::find(streams_, for_any_thread(stream)));
}

allocation gpu_pool::allocate(std::size_t bytes, cudaStream_t stream) {
  if (bytes > capacity_) return {};
  {
    const std::scoped_lock lock(mutex_);
    free_released();
  }
  void* data = nullptr;
  if (!allocated(cudaMallocFromPoolAsync(&data, bytes, pool_, stream))) return {};
  const auto release = [](void* p, device gpu) noexcept {
    if (!forked()) of(gpu).release(p);
  };
  return {data, {release, gpu_}};
}

std::size_t gpu_pool::available() const {
  std::size_t unreserved = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&unreserved, &total), "measuring memory");
  const auto pool_bytes = [&](cudaMemPoolAttr attribute) {
    std::uint64_t bytes = 0;
    check_cuda(cudaMemPoolGetAttribute(pool_, attribute, &bytes), "measuring memory");
    return bytes;
  };
  return unreserved + pool_bytes(cudaMemPoolAttrReservedMemCurrent) -
         pool_bytes(cudaMemPoolAttrUsedMemCurrent);
}

void gpu_pool::drain() noexcept try {
  const current_gpu selected(gpu_);
  const std::scoped_lock lock(mutex_);
  for (cudaStream_t stream : streams_) {
    if (!is_capturing(stream)) check_cuda(cudaStreamSynchronize(stream), "waiting for a queue");
  }
} catch (const error&) {
  // CUDA has shut down or failed for good, so no work is running.
}

void gpu_pool::release(void* data) noexcept try {
  const current_gpu selected(gpu_);
  const std::scoped_lock lock(mutex_);
  released_.push_back(data);
  free_released();
} catch (const error&) {
  // CUDA has shut down or failed for good, and the memory has gone with it.
}

void gpu_pool::free_released() {
  if (released_.empty() || std::ranges::any_of(streams_, is_capturing)) return;
  cudaStream_t last_user = streams_.size() == 1 ? streams_.front() : collector_.get();
  for (cudaStream_t stream : streams_) {
    if (stream == last_user) continue;
    check_cuda(cudaEventRecord(fence_.get(), stream), "freeing");
    check_cuda(cudaStreamWaitEvent(last_user, fence_.get()), "freeing");
  }
  for (void* data : std::exchange(released_, {})) {
    check_cuda(cudaFreeAsync(data, last_user), "freeing");
  }
}

}  // namespace krylite::detail
