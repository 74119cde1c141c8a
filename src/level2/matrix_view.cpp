#include <krylite/matrix_view.hpp>

#include <limits>

#include "runtime/check.hpp"

namespace krylite::detail {

void check_band(index_t rows, index_t cols, bandwidths band, index_t leading_dimension) {
  if (rows < 0 || cols < 0) fail("band_view: the size is {}x{}", rows, cols);
  if (band.below < 0 || band.above < 0) {
    fail("band_view: there are {} diagonals below and {} above", band.below, band.above);
  }
  if (leading_dimension <= band.below || leading_dimension - band.below <= band.above) {
    fail("band_view: the leading dimension is {}, too short for {} + 1 + {} diagonals",
         leading_dimension, band.below, band.above);
  }
}

index_t packed_size(index_t n) {
  constexpr index_t largest = std::numeric_limits<std::int32_t>::max();
  if (n < 0 || n > largest) fail("packed_view: the size is {}, not 0 to {}", n, largest);
  return n * (n + 1) / 2;
}

}  // namespace krylite::detail
