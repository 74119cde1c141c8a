// The positions of a CSR matrix without its values, and how to get them from an unsorted list.
#pragma once

#include <cstdint>

#include <krylite/csr.hpp>

namespace krylite::detail {

struct csr_pattern {
  index_t rows;
  offset_buffer offsets;
  buffer<std::int32_t> columns;
};

/// Packs a position into a key that sorts by row, then by column.
struct position_code {
  int column_bits;

  constexpr std::uint64_t key(index_t i, index_t j) const { return i << column_bits | j; }
  constexpr std::int32_t column(std::uint64_t key) const {
    return static_cast<std::int32_t>(key & ((std::uint64_t{1} << column_bits) - 1));
  }
};

struct sorted_positions {
  csr_pattern pattern;
  /// Where the k-th key in sorted order stood in the list.
  buffer<index_t> origins;
  /// One more than there are keys: the number of distinct ones before the k-th.
  buffer<index_t> slots;
};

template <class Backend>
sorted_positions sort_positions(Backend on, buffer<std::uint64_t> keys, index_t rows,
                                position_code code);

}  // namespace krylite::detail
