#pragma once

#include <algorithm>

#include <krylite/scalar.hpp>

namespace krylite::detail {

/// The positions from `first` to before `end`. Empty if end <= first.
struct interval {
  index_t first;
  index_t end;

  static constexpr interval at(index_t k, index_t count = 1) { return {k, k + count}; }

  constexpr index_t size() const { return std::max<index_t>(end - first, 0); }
  constexpr bool contains(index_t k) const { return first <= k && k < end; }

  /// Piece k, when cut into pieces of a given length.
  constexpr interval piece(index_t k, index_t length) const {
    return {first + k * length, std::min(first + (k + 1) * length, end)};
  }

  friend constexpr interval operator&(interval a, interval b) {
    return {std::max(a.first, b.first), std::min(a.end, b.end)};
  }
};

}  // namespace krylite::detail
