#pragma once

#include <cstddef>
#include <exception>
#include <vector>

#include <krylite/block_cyclic.hpp>
#include <krylite/memory.hpp>
#include <krylite/queue.hpp>

namespace krylite::detail {

/// The loan of a pinned buffer, divided into slots that are used in turn. Pinning is slow, so the
/// process keeps its buffers: one for each thread that was ever staging at the same time.
///
/// A GPU writes at half speed to memory that a core still has in its cache. So a buffer is larger
/// than those caches, and a download goes on where the last loan stopped.
class staging_ring {
 public:
  static constexpr index_t capacity = 64 << 20;

  struct slot {
    std::byte* data;
    /// When the GPU has finished with it.
    event done;
  };

  struct pinned_buffer {
    buffer<std::byte> bytes;
    index_t position = 0;
  };

  /// A slot's size is a power of two.
  staging_ring(queue& q, direction way, index_t slot_count, index_t slot_bytes);
  staging_ring(const staging_ring&) = delete;
  staging_ring& operator=(const staging_ring&) = delete;
  ~staging_ring();

  index_t size() const { return std::ssize(slots_); }

  /// The slot of chunk k, once the GPU has finished with it.
  slot& await(index_t k);

 private:
  pinned_buffer memory_;
  std::vector<slot> slots_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace krylite::detail
