// Counter-based random numbers: a function of a position, so any device and order give the same.
#pragma once

#include <cstdint>

namespace krylite::detail {

/// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t scramble(std::uint64_t z) {
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

/// Number `counter` of the stream that `seed` names. It can seed a further stream.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t counter) {
  return scramble(seed + (counter + 1) * 0x9e3779b97f4a7c15);
}

/// Uniform on [0, 1).
constexpr double unit_interval(std::uint64_t bits) {
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

}  // namespace krylite::detail
