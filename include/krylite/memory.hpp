// Uninitialised memory: buffers that own it, and scratch borrowed from a queue.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <krylite/queue.hpp>
#include <krylite/view.hpp>

namespace krylite {

enum class memory {
  /// On the queue's device, allocated in stream order.
  local,
  /// On the host, and page-locked if the queue is a GPU's: copies are then fast and do not wait.
  pinned,
};

namespace detail {

struct releaser {
  void (*release)(void* data, device where) noexcept = nullptr;
  device where;

  void operator()(void* data) const noexcept { release(data, where); }
};

using allocation = std::unique_ptr<void, releaser>;

allocation allocate(queue& q, index_t count, std::size_t element_size, memory kind);

struct scratch_position {
  std::size_t chunk = 0;
  std::size_t used = 0;
};

}  // namespace detail

/// Owns an array. It may outlive its queue, and may be destroyed while any queue still uses it.
template <class T>
class buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  buffer() = default;
  buffer(queue& q, index_t size, memory kind = memory::local)
      : memory_(detail::allocate(q, size, sizeof(T), kind)), size_(size) {}

  buffer(buffer&& other) noexcept
      : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}

  buffer& operator=(buffer&& other) noexcept {
    memory_ = std::move(other.memory_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  T* data() { return static_cast<T*>(memory_.get()); }
  const T* data() const { return static_cast<const T*>(memory_.get()); }
  index_t size() const { return size_; }
  device location() const { return memory_.get_deleter().where; }

  vector_view<T> view() & { return {location(), data(), size_}; }
  vector_view<const T> view() const& { return {location(), data(), size_}; }
  void view() const&& = delete;

 private:
  detail::allocation memory_;
  index_t size_ = 0;
};

/// A frame on the queue's stack of device memory. What it hands out is for work on that queue
/// alone, and is handed out again once the frame ends. The stack grows on first use and never
/// shrinks or moves, so a repeated call allocates nothing and a captured graph stays valid.
class scratch {
 public:
  explicit scratch(queue& q);
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch();

  template <class T>
  vector_view<T> take(index_t size) {
    return {queue_.location(), static_cast<T*>(take_bytes(size, sizeof(T))), size};
  }

 private:
  void* take_bytes(index_t count, std::size_t element_size);

  queue& queue_;
  detail::scratch_position start_;
};

}  // namespace krylite
