#pragma once

#include <memory>

#include <cuda_runtime_api.h>

#include "runtime/context.hpp"

namespace krylite::detail {

/// Throws device_error unless `status` is success.
void check_cuda(cudaError_t status, const char* what);

struct cuda_deleter {
  void operator()(cudaStream_t stream) const noexcept;
  void operator()(cudaEvent_t event) const noexcept;
};

using stream_handle = std::unique_ptr<CUstream_st, cuda_deleter>;
using event_handle = std::unique_ptr<CUevent_st, cuda_deleter>;

/// On the current GPU.
stream_handle make_stream(unsigned flags);
event_handle make_event();

class gpu_context final : public context {
 public:
  static constexpr int counter_count = 1 << 16;

  gpu_context(device gpu, std::optional<cuda_stream> stream);
  ~gpu_context() override;

  std::string device_name() const override;
  cuda_stream stream() const override { return stream_; }
  std::size_t available_memory() const override;
  allocation allocate(std::size_t bytes, memory kind) override;
  void copy_bytes(const void* from, void* to, std::size_t bytes) override;
  bool done() const override;
  void wait() override;
  std::shared_ptr<const marker> record() override;
  void run_after(const marker& earlier) override;

  int multiprocessors() const { return multiprocessors_; }
  /// The bytes that one block can have.
  int shared_memory() const { return shared_memory_; }

  /// For blocks of one kernel to count their arrivals. Every kernel finds and leaves them zero.
  unsigned* counters() const { return static_cast<unsigned*>(counters_.get()); }

  /// Whether the latest kernel went from the end of its arrays to their start.
  bool swept_backwards = false;

 private:
  stream_handle own_stream_;
  cudaStream_t stream_ = nullptr;
  int multiprocessors_ = 0;
  int shared_memory_ = 0;
  allocation counters_;
};

inline gpu_context& gpu_context_of(queue& q) { return static_cast<gpu_context&>(q.context()); }

}  // namespace krylite::detail
