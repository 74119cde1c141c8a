// How the workers of a CSR5 product divide it.
#pragma once

#include "runtime/interval.hpp"
#include "sparse/csr5/descriptors.hpp"
#include "sparse/leftovers.hpp"

namespace krylite::detail {

/// The first workers each have a run of full tiles, and the next ones share the rows from the last
/// tile on, which they sum as in CSR. No tile visits empty rows, so every worker also has some of
/// the earlier rows in which to look for those.
class csr5_shares {
 public:
  csr5_shares(const tile_descriptors& tiles, index_t rows, index_t tiles_each,
              index_t tail_rows_each)
      : tiles_(tiles),
        rows_(rows),
        tiles_each_(tiles_each),
        tail_rows_each_(tail_rows_each),
        tile_workers_(divide_up(tiles.full_tiles, tiles_each)),
        workers_(std::max(tile_workers_ + divide_up(rows - tiles.tail_tile_start, tail_rows_each),
                          tiles.tail_tile_start / most_rows_searched)),
        searched_rows_each_(divide_up(tiles.tail_tile_start, workers_)) {}

  constexpr const tile_descriptors& descriptors() const { return tiles_; }
  constexpr index_t workers() const { return workers_; }

  constexpr interval tiles(index_t worker) const {
    return interval{0, tiles_.full_tiles}.piece(worker, tiles_each_);
  }

  constexpr interval tail_rows(index_t worker) const {
    if (worker < tile_workers_) return {};
    return interval{tiles_.tail_tile_start, rows_}.piece(worker - tile_workers_, tail_rows_each_);
  }

  constexpr interval rows_to_search(index_t worker) const {
    const bool tiles_have_empty_rows = tiles_.tile_desc_offset_ptr[tiles_.full_tiles] > 0;
    const index_t end = tiles_have_empty_rows ? tiles_.tail_tile_start : tiles_.first_row(0);
    return interval{0, end}.piece(worker, searched_rows_each_);
  }

  constexpr head_row head(index_t worker, offset_pointer offsets) const {
    if (worker > tile_workers_) return {};
    const index_t first = std::min(worker * tiles_each_, tiles_.full_tiles);
    const int row = tiles_.first_row(first);
    const index_t start = offsets[row];
    const int tile_size = tiles_.order().tile_size();
    const bool goes_on = worker < tile_workers_ && tiles_.first_row(tiles(worker).end) == row;
    if (start == first * tile_size || goes_on) return {};
    return {row, static_cast<int>(start / (tiles_each_ * tile_size))};
  }

 private:
  static constexpr index_t most_rows_searched = 4096;

  tile_descriptors tiles_;
  index_t rows_;
  index_t tiles_each_;
  index_t tail_rows_each_;
  index_t tile_workers_;
  index_t workers_;
  index_t searched_rows_each_;
};

}  // namespace krylite::detail
