// The CPU's bandwidths, measured without krylite's kernels.
#include <cstdint>

#include <krylite/memory.hpp>

#include "harness.hpp"

namespace krylite::bench {

limits measure_cpu_limits(queue& q) {
  constexpr index_t quarter = 500'008;  // no power of two, so that streams use different cache sets
  constexpr index_t piece = 4 * quarter;
  constexpr index_t n = 64 * piece;
  constexpr double bytes = n * sizeof(std::uint64_t);
  buffer<std::uint64_t> source(q, n);
  std::uint64_t* const a = source.data();
#pragma omp parallel for
  for (index_t i = 0; i < n; ++i) a[i] = i;

  // Several streams at once keep more cache misses in flight than one does.
  const double read_us = time_us(q, [&] {
    std::uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (index_t first = 0; first < n; first += piece) {
      for (index_t i = first; i < first + quarter; ++i) {
        sum += a[i] + a[i + quarter] + a[i + 2 * quarter] + a[i + 3 * quarter];
      }
    }
    a[0] = sum;
  });
  // In place, because a plain copy also reads its destination.
  const double copy_us = time_us(q, [&] {
#pragma omp parallel for
    for (index_t first = 0; first < n; first += piece) {
      for (index_t i = first; i < first + quarter; ++i) {
        for (index_t k = 0; k < piece; k += quarter) ++a[i + k];
      }
    }
  });
  return {.read = bytes / read_us, .copy = 2 * bytes / copy_us};
}

}  // namespace krylite::bench
