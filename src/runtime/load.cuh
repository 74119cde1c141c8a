// Loads of numbers from global memory. A complex one takes two, unless it is aligned to its size.
#pragma once

#include <type_traits>

#include "runtime/pack.hpp"

namespace krylite::detail {

template <class T>
constexpr bool is_aligned(const T* address) {
  return std::is_arithmetic_v<T> || is_aligned_for<pack<T, 1>>(address);
}

template <bool Aligned, class T, class Load>
__device__ T load_with(const T* address, Load load) {
  if constexpr (std::is_arithmetic_v<T>) {
    return load(address);
  } else if constexpr (Aligned) {
    using pair = std::conditional_t<sizeof(T) == sizeof(float2), float2, double2>;
    const pair parts = load(reinterpret_cast<const pair*>(address));
    return {parts.x, parts.y};
  } else {
    return {load(&address->re), load(&address->im)};
  }
}

template <bool Aligned, class T>
__device__ T load_cached(const T* address) {
  return load_with<Aligned>(address, [](const auto* word) { return *word; });
}

/// For data that the caches should give up first.
template <bool Aligned = false, class T>
__device__ T load_once(const T* address) {
  return load_with<Aligned>(address, [](const auto* word) { return __ldcs(word); });
}

/// Keeps the compiler from moving later work, which would wait for a load, ahead of earlier loads.
__device__ inline void issue_loads_first() { __syncwarp(__activemask()); }

/// Calls run(std::true_type) or run(std::false_type), to give loads their `Aligned`.
template <class T, class Run>
__device__ auto with_alignment(bool aligned, Run run) {
  if constexpr (!std::is_arithmetic_v<T>) {
    if (!aligned) return run(std::false_type());
  }
  return run(std::true_type());
}

}  // namespace krylite::detail
