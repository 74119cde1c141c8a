// Devices and queues for interfaces that have no type for them.
#pragma once

#include <memory>

#include <krylite/queue.hpp>

namespace krylite::frontend {

/// In C, a device is a GPU's number, or -1 for the CPU.
constexpr device device_numbered(int number) {
  return number == -1 ? device::cpu() : device::gpu(number);
}

constexpr int number_of(device where) { return where.is_gpu() ? where.ordinal() : -1; }

/// A null stream is CUDA's default stream, and the only one that the CPU has.
inline queue queue_on(device where, cuda_stream stream) {
  return where.is_gpu() || stream != nullptr ? queue(where, stream) : queue(where);
}

/// The queue of calls that take none. Until it is set, it is on the default stream of the preferred
/// device, which keeps the calls of all threads in order.
class default_queue {
 public:
  const std::shared_ptr<queue>& get() {
    if (!queue_) set(device::preferred(), nullptr);
    return queue_;
  }

  void set(device where, cuda_stream stream) {
    queue_ = std::make_shared<queue>(queue_on(where, stream));
  }

 private:
  std::shared_ptr<queue> queue_;
};

}  // namespace krylite::frontend
