// Things to accumulate in a reduction, beyond plain numbers. A sum is trivially copyable, has an
// operator+, and is empty when value-initialised.
#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <type_traits>

#include "runtime/number.hpp"

namespace krylite::detail {

/// The lowest position at which something was found.
struct first_found {
  static constexpr index_t nowhere = std::numeric_limits<index_t>::max();
  index_t position = nowhere;

  static constexpr first_found at(index_t i, bool found) { return {found ? i : nowhere}; }
  constexpr bool found() const { return position != nowhere; }

  friend constexpr first_found operator+(first_found a, first_found b) {
    return a.position < b.position ? a : b;
  }
};

struct maximum {
  index_t value = 0;

  friend constexpr maximum operator+(maximum a, maximum b) { return a.value < b.value ? b : a; }
};

/// Several sums side by side.
template <class Sum, int Count>
struct sum_array {
  std::array<Sum, Count> parts{};

  friend constexpr sum_array operator+(sum_array a, const sum_array& b) {
    for (int k = 0; k < Count; ++k) a.parts[k] = a.parts[k] + b.parts[k];
    return a;
  }
};

/// A sum of squares that neither overflows nor underflows: very small and very large numbers are
/// scaled by a power of two and summed apart (Blue's method). As its parts merely add, they can
/// also be summed over ranks.
struct square_sum {
  static constexpr double up = 0x1p+600;
  static constexpr double down = 0x1p-600;

  double small = 0;
  double medium = 0;
  double large = 0;

  static constexpr square_sum of(double x) {
    const bool is_small = magnitude(x) < 0x1p-480;
    const bool is_large = magnitude(x) > 0x1p+480;
    const double scaled = x * (is_small ? up : is_large ? down : 1.0);
    const double square = scaled * scaled;
    return {is_small ? square : 0, is_small || is_large ? 0 : square, is_large ? square : 0};
  }

  static constexpr square_sum of(float x) { return {0, widen(x) * widen(x), 0}; }

  template <class R>
  static constexpr square_sum of(complex<R> z) {
    return of(z.re) + of(z.im);
  }

  friend constexpr square_sum operator+(square_sum a, square_sum b) {
    return {a.small + b.small, a.medium + b.medium, a.large + b.large};
  }

  constexpr double root() const {
    if (large != 0) return std::sqrt(large + medium * down * down) * up;
    if (medium != 0) return std::sqrt(medium + small * down * down);
    return std::sqrt(small) * down;
  }
};

}  // namespace krylite::detail
