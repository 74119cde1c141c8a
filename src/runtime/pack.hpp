// Neighbouring elements of a block's row, which a GPU moves with one instruction.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "runtime/number.hpp"

namespace krylite::detail {

inline constexpr std::size_t widest_access = 16;

template <class T, int N>
struct alignas(std::min(N * sizeof(T), widest_access)) pack {
  std::array<T, N> elements;

  constexpr T& operator[](int n) { return elements[n]; }
  constexpr const T& operator[](int n) const { return elements[n]; }

  constexpr void add_product(T a, const pack& x) {
    for (int n = 0; n < N; ++n) elements[n] = minus_product(elements[n], -a, x[n]);
  }

  friend constexpr pack operator+(pack a, const pack& b) {
    for (int n = 0; n < N; ++n) a[n] += b[n];
    return a;
  }
};

template <class Aligned>
constexpr bool is_aligned_for(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % alignof(Aligned) == 0;
}

#ifdef __CUDA_ARCH__
/// The type that the GPU's load and store functions take for a pack.
template <class Pack>
using word_of = std::conditional_t<sizeof(Pack) == 4, unsigned,
                                   std::conditional_t<sizeof(Pack) == 8, uint2, uint4>>;

/// Whether elements (i, j) on, which are several real numbers, are a pack in memory.
template <int N, class T>
constexpr bool is_pack_at(block_view<T> x, index_t i, index_t j) {
  using wanted = pack<std::remove_const_t<T>, N>;
  return alignof(wanted) > alignof(T) && (N == 1 || (x.col_stride() == 1 && j + N <= x.cols())) &&
         is_aligned_for<wanted>(&x(i, j));
}
#endif

/// Elements (i, j) to (i, j + N - 1), with zeros for those past the last column.
template <int N, class T>
constexpr auto load_elements(block_view<T> x, index_t i, index_t j) {
  pack<std::remove_const_t<T>, N> result{};
  for (int n = 0; n < N; ++n) {
    if (n == 0 || j + n < x.cols()) result[n] = x(i, j + n);
  }
  return result;
}

/// The same, with one instruction where memory allows.
template <int N, class T>
constexpr auto load_pack(block_view<T> x, index_t i, index_t j) {
#ifdef __CUDA_ARCH__
  if (is_pack_at<N>(x, i, j)) {
    pack<std::remove_const_t<T>, N> result{};
    const auto word = *reinterpret_cast<const word_of<decltype(result)>*>(&x(i, j));
    memcpy(&result, &word, sizeof word);
    return result;
  }
#endif
  return load_elements<N>(x, i, j);
}

template <class T, int N>
constexpr void store_pack(block_view<T> y, index_t i, index_t j, const pack<T, N>& values) {
#ifdef __CUDA_ARCH__
  if (is_pack_at<N>(y, i, j)) {
    word_of<pack<T, N>> word{};
    memcpy(&word, &values, sizeof word);
    return __stwb(reinterpret_cast<decltype(word)*>(&y(i, j)), word);
  }
#else
  if (N > 1 && y.col_stride() == 1 && j + N <= y.cols()) {
    std::ranges::copy(values.elements, &y(i, j));
    return;
  }
#endif
  for (int n = 0; n < N; ++n) {
    if (n == 0 || j + n < y.cols()) y(i, j + n) = values[n];
  }
}

}  // namespace krylite::detail
