// Sets of up to 32 positions.
#pragma once

#include <bit>
#include <cstdint>

#include "runtime/portable.hpp"

namespace krylite::detail {

KRYLITE_DEVICE inline int count_bits(std::uint32_t bits) {
#ifdef __CUDACC__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

/// The position is below 32.
KRYLITE_DEVICE inline int bits_before(std::uint32_t bits, int position) {
  return count_bits(bits & ((1U << position) - 1));
}

constexpr bool has_bit(std::uint32_t bits, int position) { return (bits >> position & 1) != 0; }

/// The last position below 32 with a `rank`, which never falls, of at most n.
template <class Rank>
KRYLITE_DEVICE int last_with_rank(const Rank& rank, int n) {
  int position = 0;
  for (int step = 16; step > 0; step /= 2) position += rank(position + step) <= n ? step : 0;
  return position;
}

/// The position that has n of the set before it.
KRYLITE_DEVICE inline int nth_bit(std::uint32_t bits, int n) {
  return last_with_rank([=](int position) { return bits_before(bits, position); }, n);
}

}  // namespace krylite::detail
