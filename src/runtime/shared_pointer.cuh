// Pointers into shared memory for loops that are bound by their instruction count. Given a plain
// pointer, nvcc keeps an index and works out the address again at each use.
#pragma once

#include "runtime/launch.cuh"
#include "runtime/shared_memory.cuh"

namespace krylite::detail {

/// Steps by `Stride` elements, which are aligned to their size or to 16 bytes.
template <class T, int Stride = 1>
class shared_pointer {
 public:
  /// The whole warp calls it: the shuffle hides how the address was found.
  __device__ explicit shared_pointer(T* element)
      : address_(shuffle(static_cast<unsigned>(__cvta_generic_to_shared(element)), lane())) {}

  __device__ T& operator*() const {
    return *static_cast<T*>(
        __builtin_assume_aligned(__cvta_shared_to_generic(address_), alignment));
  }
  __device__ T* operator->() const { return &**this; }
  __device__ T& operator[](int k) const { return *(*this + k); }

  __device__ shared_pointer operator+(int k) const { return at<T>(address_ + k * step); }
  __device__ shared_pointer& operator+=(int k) { return *this = *this + k; }
  __device__ int operator-(shared_pointer first) const {
    return (address_ - first.address_) / step;
  }
  __device__ bool operator==(shared_pointer other) const { return address_ == other.address_; }

  /// The element of another array with the same stride that has this one's index.
  template <class Other>
  __device__ shared_pointer<Other, Stride> counterpart(shared_pointer first,
                                                       shared_pointer<Other, Stride> other) const {
    static_assert(sizeof(Other) % sizeof(T) == 0);
    return at<Other>(other.address_ + (address_ - first.address_) * (sizeof(Other) / sizeof(T)));
  }

  /// The first of `Size` elements, a power of two, that is not below a value, or else the last.
  template <int Size>
  __device__ shared_pointer lower_bound(T value) const {
    shared_pointer p = *this;
#pragma unroll
    for (int half = Size / 2; half > 0; half /= 2) {
      if (p[half - 1] < value) p += half;
    }
    return p;
  }

 private:
  template <class, int>
  friend class shared_pointer;

  static constexpr unsigned step = Stride * sizeof(T);
  static constexpr unsigned alignment = std::min<unsigned>(sizeof(T) & -sizeof(T), 16);

  shared_pointer() = default;

  template <class Other>
  __device__ static shared_pointer<Other, Stride> at(unsigned address) {
    shared_pointer<Other, Stride> p;
    p.address_ = address;
    return p;
  }

  unsigned address_;
};

}  // namespace krylite::detail
