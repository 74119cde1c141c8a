#include "transfer/ring.hpp"

#include <mutex>
#include <utility>

#include "runtime/backend.hpp"

namespace krylite::detail {
namespace {

struct shelf {
  std::mutex mutex;
  std::vector<staging_ring::pinned_buffer> buffers;
};

/// Never destroyed, so a copy works from a static destructor too.
shelf& spares() {
  static auto* const instance = new shelf;
  return *instance;
}

staging_ring::pinned_buffer borrow(queue& q) {
  const std::scoped_lock lock(spares().mutex);
  auto& buffers = spares().buffers;
  if (buffers.empty()) return {{q, staging_ring::capacity, memory::pinned}};
  staging_ring::pinned_buffer last = std::move(buffers.back());
  buffers.pop_back();
  return last;
}

}  // namespace

staging_ring::staging_ring(queue& q, direction way, index_t slot_count, index_t slot_bytes)
    : memory_(borrow(q)) {
  index_t& position = memory_.position;
  position = way == direction::to_host ? round_up(position, slot_bytes) : 0;
  for (index_t k = 0; k < slot_count; ++k, position += slot_bytes) {
    position %= capacity;
    slots_.push_back({memory_.bytes.data() + position, {}});
  }
}

staging_ring::~staging_ring() {
  // After a failure the GPU may still be at work here. Freeing the buffer waits for that.
  if (std::uncaught_exceptions() > exceptions_) return;
  const std::scoped_lock lock(spares().mutex);
  spares().buffers.push_back(std::move(memory_));
}

staging_ring::slot& staging_ring::await(index_t k) {
  slot& next = slots_[k % size()];
  next.done.wait();
  return next;
}

}  // namespace krylite::detail
