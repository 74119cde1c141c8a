// Each format describes its storage to portable code by a map of rows:
//
//   rows, cols, columns, values, empty()
//   extent(i)                 where stored row i is
//   position(k)               where element k of an extent is in the arrays
//   is_entry(column, value)   whether an element is more than padding
//
// elements.hpp visits all the elements of a map.
#pragma once

#include <krylite/sparse.hpp>

#include "sparse/epilogue.hpp"

namespace krylite::detail {

/// The elements first, first + step and so on before `end`, which belong to a row of the matrix.
struct row_extent {
  index_t row;
  index_t first;
  index_t end;
  index_t step;
};

inline index_t read_back(queue& q, offset_pointer offsets, index_t k) {
  return offsets.is_wide() ? read_back(q, static_cast<const std::int64_t*>(offsets.data()) + k)
                           : read_back(q, static_cast<const std::int32_t*>(offsets.data()) + k);
}

/// The work that is the same for every map of rows.
template <scalar T, template <class> class Rows, class Backend>
struct entry_passes {
  using number = native_t<T>;

  /// Adds each entry's term to its column's sum.
  static void transposed_product(Backend on, const Rows<number>& A, conjugation elements,
                                 const block_epilogue<number>& steps);
  static void diagonal(Backend on, const Rows<number>& A, vector_view<number> d);
};

}  // namespace krylite::detail
