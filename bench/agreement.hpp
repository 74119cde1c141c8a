#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <stdexcept>
#include <vector>

#include <krylite/krylite.hpp>

#include "harness.hpp"

namespace krylite::bench {

/// A check for harness::compare. It keeps a sample of the first result, which is krylite's, and
/// finds each peer's right if it agrees to rounding.
template <scalar T>
std::function<bool()> agreement(queue& q, vector_view<const T> output) {
  const index_t step = output.size() / 50'000 | 1;
  const vector_view sample(output.location(), output.data(), (output.size() - 1) / step + 1,
                           step * output.stride());
  return [&q, sample, ours = std::vector<T>()]() mutable {
    const std::vector<T> got = to_host(q, sample);
    if (ours.empty()) ours = got;
    double largest = 0;
    for (const T& value : got) largest = std::max<double>(largest, std::abs(value));
    const double tolerance = std::pow(std::numeric_limits<real_t<T>>::epsilon(), 0.5) * largest;
    return std::isfinite(largest) && largest > 0 &&
           std::ranges::equal(got, ours, [&](T a, T b) { return std::abs(a - b) <= tolerance; });
  };
}

}  // namespace krylite::bench
