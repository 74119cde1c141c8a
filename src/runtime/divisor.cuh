#pragma once

#include <cstdint>

#include <krylite/scalar.hpp>

namespace krylite::detail {

/// A positive 31-bit number that divides others by multiplying, which takes the GPU a fifth of the
/// instructions.
class divisor {
 public:
  explicit divisor(index_t n) : value_(n), inverse_((std::uint64_t{1} << 63) / n + 1) {}

  constexpr operator int() const { return value_; }

  __device__ unsigned quotient(unsigned n) const { return __umul64hi(2 * n, inverse_); }
  __device__ unsigned remainder(unsigned n) const { return n - quotient(n) * value_; }

 private:
  int value_;
  std::uint64_t inverse_;
};

}  // namespace krylite::detail
