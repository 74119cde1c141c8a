// The thread's queue, and the way from GHOST's calls to it.
#pragma once

#include <complex>
#include <vector>

#include <krylite/ghost.h>

#include "common/c_boundary.hpp"
#include "common/devices.hpp"

namespace krylite::ghost {

using frontend::non_null;
using frontend::require;

inline thread_local frontend::default_queue thread_queue;

template <class Work>
ghost_error guard(const char* call, Work work) {
  constexpr frontend::status_codes codes{.invalid_argument = GHOST_ERR_INVALID_ARG,
                                         .not_supported = GHOST_ERR_NOT_IMPLEMENTED,
                                         .out_of_memory = GHOST_ERR_CUDA,
                                         .device = GHOST_ERR_CUDA,
                                         .file = GHOST_ERR_UNKNOWN,
                                         .unknown = GHOST_ERR_UNKNOWN};
  return static_cast<ghost_error>(codes.guard(call, work));
}

/// Calls work(queue), and returns a status.
template <class Work>
ghost_error run(const char* call, Work work) {
  return guard(call, [&] { work(*thread_queue.get()); });
}

/// Writes make(queue) to `result`, or else null.
template <class T, class Make>
ghost_error create(const char* call, T** result, Make make) {
  return guard(call, [&] { frontend::create(result, [&] { return make(*thread_queue.get()); }); });
}

/// A copy of a list of rows or columns on the host.
inline std::vector<std::int32_t> listed(const char* name, const ghost_lidx* indices,
                                        ghost_lidx count) {
  require(count == 0 || (count > 0 && indices != nullptr),
          "there are {} {}s, or their list is null", count, name);
  return {indices, indices + count};
}

/// Calls work(T{}) for the scalar T that a datatype names.
template <class Work>
decltype(auto) with_scalar(ghost_datatype type, Work work) {
  switch (type) {
    case GHOST_DT_FLOAT | GHOST_DT_REAL:
      return work(float{});
    case GHOST_DT_DOUBLE | GHOST_DT_REAL:
      return work(double{});
    case GHOST_DT_FLOAT | GHOST_DT_COMPLEX:
      return work(std::complex<float>{});
    case GHOST_DT_DOUBLE | GHOST_DT_COMPLEX:
      return work(std::complex<double>{});
    default:
      throw frontend::status_error(
          GHOST_ERR_DATATYPE,
          fmt::format("the datatype {} is not one precision and one field", type));
  }
}

}  // namespace krylite::ghost
