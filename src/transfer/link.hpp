// Copies between the host and GPUs.
#pragma once

#include <span>

#include <krylite/block_cyclic.hpp>

#include "transfer/nest.hpp"

namespace krylite::detail {

/// A nest that is not empty, between the host and a queue's GPU.
struct transfer {
  queue* q;
  copy_nest nest;
};

/// Runs the transfers side by side, each in its queue's order. It waits for those that it has to
/// stage; `mode` says whether the caller will wait for the others.
#if KRYLITE_HAS_CUDA
void cross_link(std::span<const transfer> transfers, direction way, completion mode);
#else
inline void cross_link(std::span<const transfer> /*none*/, direction /*way*/, completion /*mode*/) {
}
#endif

}  // namespace krylite::detail
