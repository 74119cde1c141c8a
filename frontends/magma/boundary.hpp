// What stands behind MAGMA's queue and its status codes.
#pragma once

#include <cstdio>
#include <functional>
#include <tuple>

#include <krylite/magma.h>
#include <krylite/queue.hpp>

#include "common/c_boundary.hpp"

struct magma_queue {
  template <class Scalar>
  using custom_product =
      std::function<magma_int_t(magma_int_t, magma_int_t, const Scalar*, Scalar*)>;

  krylite::queue on_device;
  /// For matrices in Magma_CPU.
  krylite::queue on_host{krylite::device::cpu()};
  std::tuple<custom_product<float>, custom_product<double>, custom_product<magmaFloatComplex>,
             custom_product<magmaDoubleComplex>>
      custom_products{};
};

namespace krylite::magma {

using frontend::non_null;
using frontend::not_supported;
using frontend::refuse;
using frontend::require;

inline constexpr frontend::status_codes codes{.invalid_argument = MAGMA_ERR_ILLEGAL_VALUE,
                                              .not_supported = MAGMA_ERR_NOT_SUPPORTED,
                                              .out_of_memory = MAGMA_ERR_DEVICE_ALLOC,
                                              .device = MAGMA_ERR_CUDASTREAM,
                                              .file = MAGMA_ERR_NOT_FOUND,
                                              .unknown = MAGMA_ERR_UNKNOWN};

/// For routines that return no status. MAGMA's print theirs too, and go on.
template <class Work>
void guard_aloud(const char* call, Work work) noexcept {
  if (codes.guard(call, work) != MAGMA_SUCCESS)
    std::fprintf(stderr, "%s\n", frontend::last_message);
}

/// The queue that works on arrays in a location.
inline queue& queue_for(magma_queue_t handle, magma_location_t location = Magma_DEV) {
  require(location == Magma_DEV || location == Magma_CPU,
          "the memory location is {}, not Magma_CPU or Magma_DEV", static_cast<int>(location));
  magma_queue& queues = *non_null(handle, "the queue");
  return location == Magma_DEV ? queues.on_device : queues.on_host;
}

/// Calls work(native queue), and returns a status.
template <class Work>
magma_int_t run(const char* call, magma_queue_t handle, magma_location_t location, Work work) {
  return codes.guard(call, [&] { work(queue_for(handle, location)); });
}

template <class Work>
magma_int_t run(const char* call, magma_queue_t handle, Work work) {
  return run(call, handle, Magma_DEV, work);
}

/// As magma_malloc_cpu does it.
void* allocate_on_host(std::size_t bytes);

}  // namespace krylite::magma
