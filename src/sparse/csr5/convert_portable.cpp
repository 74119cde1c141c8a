// Between CSR and CSR5. The descriptors depend on the offsets alone, and a count of the rows that
// have entries lets each lane find its own.
#include "runtime/segments.hpp"
#include "sparse/csr/build.hpp"
#include "sparse/csr5/descriptors.hpp"

namespace krylite::detail {
namespace {

struct row_finder {
  offset_pointer offsets;
  /// How many rows before row i have entries.
  const index_t* rank;

  /// The last row from `first` to `last` that starts at or before an entry.
  KRYLITE_DEVICE index_t row_at(index_t entry, index_t first, index_t last) const {
    return segment_at([this](index_t i) { return offsets[i]; }, first, last, entry);
  }
};

/// Calls note(segment, row) for each row that starts in the lane, but for the tile's first.
template <class Note>
KRYLITE_DEVICE lane_descriptor describe_lane(const row_finder& rows, const tile_descriptors& tiles,
                                             index_t tile, int lane, Note note) {
  const index_t first_row = tiles.first_row(tile);
  const index_t last_row = tiles.first_row(tile + 1);
  const index_t base = tile * tiles.order().tile_size();
  const index_t first = base + index_t{lane} * tiles.sigma;
  const auto segment_of = [&](index_t row) { return rows.rank[row] - rows.rank[first_row]; };

  lane_descriptor result{};
  index_t row = rows.row_at(lane == 0 ? first : first - 1, first_row, last_row);
  result.y_offset = segment_of(row);
  if (rows.offsets[row] == first) result.flags = lane_descriptor::flag(0);
  for (index_t start = rows.offsets[row + 1]; start < first + tiles.sigma;
       start = rows.offsets[row + 1]) {
    row = rows.row_at(start, row, last_row);
    result.flags |= lane_descriptor::flag(static_cast<int>(start - first));
    note(segment_of(row), row);
  }
  if ((lane == 0 || result.flags != 0) && first_row != last_row) {
    const index_t next_flagged = (rows.offsets[row + 1] - base) / tiles.sigma;
    result.scansum_offset = std::min(next_flagged, index_t{tile_lanes}) - lane - 1;
  }
  return result;
}

}  // namespace

template <class Backend>
csr5_tiles describe_tiles(Backend on, const csr_arrays<void>& A, int sigma, csr5_buffers& buffers) {
  const buffer<index_t> ranks = prefix_sums(on, A.rows, [=] KRYLITE_DEVICE(index_t i) {
    return A.offsets[i] < A.offsets[i + 1] ? 1 : 0;
  });
  const row_finder rows{A.offsets, ranks.data()};
  tile_descriptors tiles({.sigma = sigma}, A.nnz);
  const index_t count = tiles.full_tiles + 1;
  const index_t tile_size = tiles.order().tile_size();

  buffers.tile_ptr = tabulate<std::uint32_t>(on, count + 1, [=] KRYLITE_DEVICE(index_t t) {
    const index_t first = rows.row_at(t * tile_size, 0, A.rows);
    const index_t last = rows.row_at((t + 1) * tile_size, first, A.rows);
    const bool has_empty_rows = rows.rank[last] - rows.rank[first] < last - first;
    return first | (has_empty_rows ? tile_descriptors::empty_rows_bit : 0);
  });
  tiles.tile_ptr = buffers.tile_ptr.data();
  tiles.tail_tile_start =
      read_back(on.q, tiles.tile_ptr + tiles.full_tiles) & ~tile_descriptors::empty_rows_bit;

  const buffer<index_t> slots = prefix_sums(on, count, [=] KRYLITE_DEVICE(index_t t) -> index_t {
    if (t == tiles.full_tiles || !tiles.has_empty_rows(t)) return 0;
    const index_t first = tiles.first_row(t);
    const index_t last = rows.row_at((t + 1) * tile_size - 1, first, tiles.first_row(t + 1));
    return rows.rank[last] - rows.rank[first] + 1;
  });
  const index_t* const slot = slots.data();
  buffers.tile_desc_offset_ptr =
      tabulate<std::int32_t>(on, count + 1, [=] KRYLITE_DEVICE(index_t t) { return slot[t]; });
  buffers.tile_desc_offset = tabulate<std::int32_t>(on, read_back(on.q, slot + count),
                                                    [] KRYLITE_DEVICE(index_t) { return 0; });

  buffers.tile_desc = buffer<std::uint32_t>(on.q, tiles.code.size(count));
  for_each(on, count * tile_lanes,
           [=, words = buffers.tile_desc.data(), skips = buffers.tile_desc_offset.data()]
           KRYLITE_DEVICE(index_t k) {
             const index_t t = k / tile_lanes;
             const int lane = static_cast<int>(k % tile_lanes);
             const auto note = [&](index_t segment, index_t row) {
               if (!tiles.has_empty_rows(t)) return;
               skips[slot[t] + segment - 1] = static_cast<int>(row - tiles.first_row(t) - 1);
             };
             const bool is_tail = t == tiles.full_tiles;
             tiles.code.write(
                 words, t, lane,
                 is_tail ? lane_descriptor{} : describe_lane(rows, tiles, t, lane, note));
           });
  tiles.tile_desc = buffers.tile_desc.data();
  tiles.tile_desc_offset_ptr = buffers.tile_desc_offset_ptr.data();
  tiles.tile_desc_offset = buffers.tile_desc_offset.data();
  return tiles;
}

/// Products ignore the last tile's descriptors and each tile's spare offset, and so does this.
template <class Backend>
index_t find_wrong_tile(Backend on, const tile_descriptors& given, const tile_descriptors& wanted) {
  return find_first(on, wanted.full_tiles + 1, [=] KRYLITE_DEVICE(index_t t) {
    const index_t slot = wanted.tile_desc_offset_ptr[t];
    if (given.tile_desc_offset_ptr[t] != slot) return true;
    if (t == wanted.full_tiles) {
      return given.first_row(t) != wanted.first_row(t) ||
             given.tail_tile_start != wanted.tail_tile_start;
    }
    bool differs = given.tile_ptr[t] != wanted.tile_ptr[t];
    for (index_t k = wanted.code.size(t); k < wanted.code.size(t + 1); ++k) {
      differs |= given.tile_desc[k] != wanted.tile_desc[k];
    }
    for (index_t k = slot; !differs && k + 1 < wanted.tile_desc_offset_ptr[t + 1]; ++k) {
      differs = given.tile_desc_offset == nullptr ||
                given.tile_desc_offset[k] != wanted.tile_desc_offset[k];
    }
    return differs;
  });
}

template <scalar T, class Backend>
std::pair<buffer<std::int32_t>, buffer<T>> reorder_entries(Backend on, const sparse<T>& A,
                                                           const tile_order& from,
                                                           const tile_order& to) {
  buffer<std::int32_t> columns(on.q, A.size());
  buffer<T> values(on.q, A.size());
  for_each(on, A.size(),
           [=, old_column = A.columns().data(), old_value = native(A.values().data()),
            column = columns.data(), value = native(values.data())] KRYLITE_DEVICE(index_t k) {
             const index_t origin = from.position(to.entry_at(k));
             column[k] = old_column[origin];
             value[k] = old_value[origin];
           });
  return {std::move(columns), std::move(values)};
}

template csr5_tiles describe_tiles(backend, const csr_arrays<void>&, int, csr5_buffers&);
template index_t find_wrong_tile(backend, const tile_descriptors&, const tile_descriptors&);
KRYLITE_INSTANTIATE(reorder_entries, backend);

}  // namespace krylite::detail
