// Assignment as kernels should do it.
#pragma once

#include <cstdint>
#include <type_traits>

#include "runtime/number.hpp"
#include "runtime/portable.hpp"

namespace krylite::detail {

template <class Place, class Value>
KRYLITE_DEVICE void store(Place&& place, const Value& value) {
  place = value;
}

#ifdef __NVCC__
/// One instruction where the address allows it. Two would each write half of every sector.
template <class R>
__device__ void store(complex<R>& place, const complex<R>& value) {
  using pair = std::conditional_t<std::is_same_v<R, float>, float2, double2>;
  if (reinterpret_cast<std::uintptr_t>(&place) % sizeof(pair) == 0) {
    __stwb(reinterpret_cast<pair*>(&place), pair{value.re, value.im});
  } else {
    place = value;
  }
}
#endif

}  // namespace krylite::detail
