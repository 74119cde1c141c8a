// The order in which CSR5 stores entries.
#pragma once

#include <cstdint>

#include <krylite/scalar.hpp>

namespace krylite::detail {

/// omega
inline constexpr int tile_lanes = 32;

/// A tile is a matrix with sigma entries for each lane, stored transposed, unless it is the last or
/// has the same pointer as the next. By default there are no tiles, as in CSR.
struct tile_order {
  int sigma = 1;
  const std::uint32_t* tile_ptr = nullptr;
  /// The first entry of the last tile.
  index_t tail = 0;

  constexpr int tile_size() const { return tile_lanes * sigma; }

  constexpr index_t position(index_t entry) const { return transposed(entry, sigma, tile_lanes); }
  constexpr index_t entry_at(index_t position) const {
    return transposed(position, tile_lanes, sigma);
  }

  constexpr index_t tile_of(index_t k) const {
    return static_cast<unsigned>(static_cast<std::uint64_t>(k) / tile_lanes) / sigma;
  }
  constexpr bool is_transposed(index_t tile) const {
    return tile * tile_size() < tail && tile_ptr[tile] != tile_ptr[tile + 1];
  }

 private:
  constexpr index_t transposed(index_t k, unsigned width, unsigned height) const {
    if (k >= tail) return k;
    const index_t tile = tile_of(k);
    if (!is_transposed(tile)) return k;
    const auto within = static_cast<unsigned>(k - tile * tile_size());
    return k - within + (within % width * height + within / width);
  }
};

}  // namespace krylite::detail
