// Cheap addresses, bounds and loads for a thread that follows a row.
#pragma once

#include "level2/stored_matrix.hpp"

namespace krylite::detail {

/// The addresses of elements (i, j), (i, j + step), and so on, by additions alone.
template <class T>
class row_walk {
 public:
  __device__ row_walk(const stored_matrix<T>& A, index_t i, index_t j, int step)
      : place_(&A.stored(i, j)),
        distance_(A.across.part({j, j}).offset(step)),
        growth_(A.across.bend * step * step) {}

  __device__ T* next() {
    T* const current = place_;
    place_ += distance_;
    distance_ += growth_;
    return current;
  }

 private:
  T* place_;
  index_t distance_;
  int growth_;
};

/// An interval whose positions count from an origin, and that takes one comparison to test.
class window {
 public:
  window() = default;
  __device__ window(interval range, index_t origin)
      : first_(range.first - origin), size_(range.size()) {}

  __device__ bool contains(int k) const { return static_cast<unsigned>(k - first_) < size_; }
  __device__ int end() const { return size_ == 0 ? 0 : first_ + static_cast<int>(size_); }

 private:
  int first_;
  unsigned size_;
};

/// The element in global memory, or zero without touching it. Given a plain conditional, nvcc works
/// out each address afresh under its condition, and spreads the loads among their uses.
template <class T>
__device__ T load_if(bool wanted, const T* element) {
  T value{};
  if constexpr (std::is_same_v<T, float>) {
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p ld.global.f32 %0, [%1]; }"
                 : "+f"(value)
                 : "l"(element), "r"(int{wanted}));
  } else if constexpr (std::is_same_v<T, double>) {
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p ld.global.f64 %0, [%1]; }"
                 : "+d"(value)
                 : "l"(element), "r"(int{wanted}));
  } else {
    value = {load_if(wanted, &element->re), load_if(wanted, &element->im)};
  }
  return value;
}

__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L1 [%0];" : : "l"(address));
}

}  // namespace krylite::detail
