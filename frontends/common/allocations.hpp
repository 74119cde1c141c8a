// Memory that a C caller holds by its address alone.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include <krylite/memory.hpp>

namespace krylite::frontend {

/// Keeps the owner of each array until the caller frees it. Any thread may use it.
class allocations {
 public:
  /// Never destroyed, so a program may free in its own static destructors.
  static allocations& all() {
    static auto* const instance = new allocations;
    return *instance;
  }

  /// Never null. Other streams may use it once the queue has been waited for.
  void* allocate(queue& q, std::size_t bytes, memory kind) {
    const auto size = static_cast<index_t>(std::clamp<std::size_t>(bytes, 1, PTRDIFF_MAX));
    const auto owner = std::make_shared<buffer<std::byte>>(q, size, kind);
    keep(owner->data(), bytes, owner);
    return owner->data();
  }

  /// Several arrays may share an owner.
  void keep(const void* array, std::size_t bytes, std::shared_ptr<const void> owner) {
    const std::scoped_lock lock(mutex_);
    entry& known = entries_[array];
    // An earlier owner's array was freed behind its back, as by cudaFree. It must not free this
    // one.
    if (known.owner) stale_.push_back(std::move(known.owner));
    known = {bytes, std::move(owner)};
  }

  /// False if the array is not known.
  bool release(const void* array) {
    std::shared_ptr<const void> owner;  // freeing may wait, so it happens after the lock
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(array);
    if (found == entries_.end()) return false;
    owner = std::move(found->second.owner);
    entries_.erase(found);
    return true;
  }

  /// Zero if the array is not known.
  template <class T>
  index_t length_of(const T* array) const {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(array);
    return found == entries_.end() ? 0 : found->second.bytes / sizeof(T);
  }

 private:
  struct entry {
    std::size_t bytes;
    std::shared_ptr<const void> owner;
  };

  mutable std::mutex mutex_;
  std::unordered_map<const void*, entry> entries_;
  std::vector<std::shared_ptr<const void>> stale_;
};

}  // namespace krylite::frontend
