// Queues run work in order; events order work between queues.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include <krylite/device.hpp>

struct CUstream_st;

namespace krylite {

namespace detail {
class context;
class marker;
}  // namespace detail

/// The same type as cudaStream_t.
using cuda_stream = CUstream_st*;

/// A point in a queue's work. It may outlive the queue.
class event {
 public:
  /// An event that has already happened.
  event() = default;

  /// Whether the work before the event has finished. Does not wait.
  bool done() const;
  void wait() const;

 private:
  friend class queue;
  std::shared_ptr<const detail::marker> marker_;
};

/// Runs calls in order on one device. A CPU queue finishes each call before it returns; a GPU
/// queue enqueues it on a CUDA stream. A queue serves one thread at a time, and waits for its work
/// when it is destroyed.
class queue {
 public:
  /// A queue on GPU 0 if there is one, else on the CPU.
  queue();
  /// On a GPU, the queue has a stream of its own that is ordered with CUDA's default stream.
  /// Throws device_error if that GPU is absent.
  explicit queue(device where);
  /// Enqueues on the caller's stream, which must outlive the queue.
  queue(device gpu, cuda_stream stream);

  queue(queue&&) noexcept;
  queue& operator=(queue&&) noexcept;
  ~queue();

  device location() const;
  /// The device's product name, such as "NVIDIA H100 80GB HBM3".
  std::string device_name() const;
  /// Null on the CPU.
  cuda_stream stream() const;
  /// The bytes that could be allocated on the device now.
  std::size_t available_memory() const;

  /// Whether all work so far has finished. Does not wait.
  bool done() const;
  /// Blocks until it has.
  void wait();
  /// Marks the work so far.
  event record();
  /// Makes later work start after `earlier`. Only a CPU queue blocks for it.
  void run_after(const event& earlier);

  /// For the library's own use.
  detail::context& context() const { return *context_; }

 private:
  std::unique_ptr<detail::context> context_;
};

}  // namespace krylite
