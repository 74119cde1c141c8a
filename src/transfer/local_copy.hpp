// Copies that one device makes by itself. The nest is not empty.
#pragma once

#include "runtime/backend.hpp"
#include "transfer/nest.hpp"

namespace krylite::detail {

/// Whether what the host writes should stay in its caches.
enum class caching { keep, bypass };

/// A job of this size would push its own results out of the caches.
constexpr caching caching_for(index_t bytes) {
  return bytes >= 32 << 20 ? caching::bypass : caching::keep;
}

void host_copy(const copy_nest& nest, caching destination);

void local_copy(cpu_backend on, const copy_nest& nest);
void local_copy(gpu_backend on, const copy_nest& nest);

/// One side is pinned host memory, at the address that the GPU knows it by. The link is slow, so
/// this leaves most of the GPU to other queues.
void copy_over_link(gpu_backend on, const copy_nest& nest);

}  // namespace krylite::detail
