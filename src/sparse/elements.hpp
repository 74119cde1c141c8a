// for_each_element(on, map, f) calls f(row, position) for the elements of a matrix's rows. Threads
// get equal shares, however long the rows are.
#pragma once

#include "runtime/segments.hpp"
#include "sparse/csr/arrays.hpp"
#include "sparse/padded/rows.hpp"

namespace krylite::detail {

template <writes Writes = writes::disjoint, class Backend, class T, class F>
void for_each_element(Backend on, const compressed_rows<T>& A, F f) {
  for_each_item<Writes>(
      on, A.rows, A.nnz, [offsets = A.offsets] KRYLITE_DEVICE(index_t i) { return offsets[i]; },
      [=] KRYLITE_DEVICE(index_t i, index_t entry) { f(i, A.position(entry)); });
}

/// Calls f(stored row, k, position) for all that a padded format stores, past the last row too.
template <writes Writes = writes::disjoint, class Backend, class F>
void for_each_slot(Backend on, const padded_pattern& A, F f) {
  for_each_item<Writes>(
      on, A.slice_count(), A.size, [=] KRYLITE_DEVICE(index_t s) { return A.slice_start(s); },
      [=] KRYLITE_DEVICE(index_t s, index_t position) {
        const index_t within = position - A.slice_start(s);
        f(s * A.slices.height + within % A.slices.height, within / A.slices.height, position);
      });
}

template <writes Writes = writes::disjoint, class Backend, class T, class F>
void for_each_element(Backend on, const padded_rows<T>& A, F f) {
  for_each_slot<Writes>(on, A, [=] KRYLITE_DEVICE(index_t i, index_t k, index_t position) {
    const std::int32_t* const lengths = A.slices.row_lengths;
    if (i < A.rows && (lengths == nullptr || k < lengths[i])) f(A.row_of(i), position);
  });
}

}  // namespace krylite::detail
