// What stands behind a queue: one implementation for the CPU and one for CUDA.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <krylite/memory.hpp>
#include <krylite/queue.hpp>

namespace krylite::detail {

/// What stands behind an event of a GPU queue.
class marker {
 public:
  virtual ~marker() = default;
  virtual bool done() const = 0;
  virtual void wait() const = 0;
};

class context {
 public:
  explicit context(device where) : location(where) {}
  context(const context&) = delete;
  context& operator=(const context&) = delete;
  virtual ~context() = default;

  virtual std::string device_name() const = 0;
  virtual cuda_stream stream() const = 0;
  virtual std::size_t available_memory() const = 0;

  /// Aligned to 256 bytes. Null if there is no room.
  virtual allocation allocate(std::size_t bytes, memory kind) = 0;
  /// Enqueues a copy of contiguous bytes, each end on this device or the host.
  virtual void copy_bytes(const void* from, void* to, std::size_t bytes) = 0;

  virtual bool done() const = 0;
  virtual void wait() = 0;
  /// Null if the work so far has finished.
  virtual std::shared_ptr<const marker> record() = 0;
  virtual void run_after(const marker& earlier) = 0;

  const device location;
  std::vector<buffer<std::byte>> scratch_chunks;
  scratch_position scratch_top;
};

std::unique_ptr<context> make_cpu_context();

/// Without a stream, the context makes its own.
std::unique_ptr<context> make_gpu_context(device gpu, std::optional<cuda_stream> stream);

/// Makes a GPU the thread's current one for a scope.
class current_gpu {
 public:
  explicit current_gpu(device gpu);
  current_gpu(const current_gpu&) = delete;
  current_gpu& operator=(const current_gpu&) = delete;
  ~current_gpu();

 private:
  std::optional<int> previous_;
};

/// The value at an address on the queue's device, once the queue's work has finished.
template <class T>
T read_back(queue& q, const T* address) {
  T value{};
  q.context().copy_bytes(address, &value, sizeof(T));
  q.wait();
  return value;
}

}  // namespace krylite::detail
