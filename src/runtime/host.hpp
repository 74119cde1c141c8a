// What the host offers: threads, vector instructions and memory.
#pragma once

#include <cstddef>

#include <krylite/scalar.hpp>

namespace krylite::detail {

/// Whether this process is the child of a fork, where neither OpenMP nor CUDA works.
bool forked();

/// OpenMP's thread count, or one after a fork.
int host_threads();

bool host_has_avx2();

/// What can be used without swapping or passing the container's limit.
std::size_t available_host_memory();

}  // namespace krylite::detail
