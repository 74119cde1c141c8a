// A product by tiles. Each tile is read once, and leaves a sum for each of its rows, each of its
// columns, or both. A second pass adds those up in a fixed order.
#pragma once

#include "level2/tiling.hpp"

namespace krylite::detail {

/// Either array may be null.
template <class T>
struct tiled_sums {
  tiling<const T> tiles;
  /// tiles.height for each tile
  T* of_rows;
  /// tiles.width for each tile
  T* of_columns;

  /// Where the sum over a strip of row i is. Those of the next rows follow.
  constexpr T* row_sum(index_t strip, index_t i) const {
    return of_rows + (strip * tiles.depth * tiles.height + i - tiles.rows_of(strip).first);
  }

  /// The sums of a tile's columns.
  constexpr T* column_sums(index_t strip, index_t level) const {
    return of_columns + (strip * tiles.depth + level) * tiles.width;
  }
};

}  // namespace krylite::detail
