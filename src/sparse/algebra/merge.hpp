// The sum of matrices whose rows are sorted and free of duplicates. Their entries are merged as two
// long lists, so that the lengths of rows do not matter. The merge leaves two bits for each entry
// of the result, and columns and values are then plain gathers.
#pragma once

#include <cstdint>
#include <optional>

#include "sparse/algebra/terms.hpp"

namespace krylite::detail {

/// Says for each of up to 32 entries of the result whether A has it and whether B does, and where
/// in each the first of those is.
struct alignas(8) entry_sources {
  static constexpr int most = 32;

  index_t first_of_a;
  index_t first_of_b;
  std::uint32_t in_a;
  std::uint32_t in_b;
};

struct merged_rows {
  offset_buffer offsets;
  index_t entries;
  /// One for every 32 entries.
  buffer<entry_sources> sources;
};

/// Empty if a row is out of order. Waits.
template <class Backend>
std::optional<merged_rows> merge_rows(Backend on, const sum_terms<void>& terms);

template <class Backend>
void gather_columns(Backend on, const sum_terms<void>& terms, const entry_sources* sources,
                    vector_view<std::int32_t> columns);

template <class T, class Backend>
void gather_values(Backend on, const sum_terms<T>& terms, const entry_sources* sources,
                   vector_view<T> values);

}  // namespace krylite::detail
