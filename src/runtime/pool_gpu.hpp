// Stream-ordered memory whose owners need not know which queues use it.
#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include "runtime/context_gpu.hpp"

namespace krylite::detail {

/// The memory of one GPU. It knows the streams of that GPU's living queues, and frees an array
/// after the work that any of them has been given. The host never waits for that.
class gpu_pool {
 public:
  /// Pools are never destroyed, so an owner with static storage still finds its own. The first
  /// call for a GPU must have it current.
  static gpu_pool& of(device gpu);

  void attach(cudaStream_t stream);
  /// The stream's work must have finished.
  void detach(cudaStream_t stream) noexcept;

  /// These two need the GPU to be current.
  allocation allocate(std::size_t bytes, cudaStream_t stream);
  std::size_t available() const;

  /// Waits for every attached stream that is not being captured.
  void drain() noexcept;

 private:
  explicit gpu_pool(device gpu);
  void release(void* data) noexcept;
  void free_released();

  device gpu_;
  std::size_t capacity_ = 0;
  cudaMemPool_t pool_ = nullptr;
  /// Carries the frees that must follow several streams, so that those need not wait for each
  /// other.
  stream_handle collector_;
  event_handle fence_;

  std::mutex mutex_;
  std::vector<cudaStream_t> streams_;
  /// Not yet freed because a stream was being captured, and would have captured the free.
  std::vector<void*> released_;
};

/// Page-locked host memory that every GPU can reach. Null if there is no room.
allocation allocate_pinned(std::size_t bytes);

bool is_capturing(cudaStream_t stream);

}  // namespace krylite::detail
