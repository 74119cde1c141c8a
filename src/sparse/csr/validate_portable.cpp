#include "runtime/parallel.hpp"
#include "sparse/csr/arrays.hpp"

namespace krylite::detail {

template <class Backend>
csr_fault find_fault(Backend on, const csr_arrays<void>& A, const tile_order& order) {
  using kind = csr_fault::kind;
  const auto offset = [&](index_t row) { return read_back(on.q, A.offsets, row); };

  if (offset(0) != 0) return {kind::first_offset, 0, offset(0)};
  const index_t row = find_first(on, A.rows, [=] KRYLITE_DEVICE(index_t i) {
    return A.offsets[i + 1] < A.offsets[i] || A.offsets[i + 1] > A.nnz;
  });
  if (row >= 0) return {kind::row_order, row, offset(row + 1)};
  if (offset(A.rows) != A.nnz) return {kind::last_offset, A.rows - 1, offset(A.rows)};

  const index_t position = find_first(on, A.nnz, [=] KRYLITE_DEVICE(index_t k) {
    return A.columns[k] < 0 || A.columns[k] >= A.cols;
  });
  if (position < 0) return {};
  const index_t owner = find_first(on, A.rows, [=] KRYLITE_DEVICE(index_t i) {
    return A.offsets[i + 1] > order.entry_at(position);
  });
  return {kind::column, owner, read_back(on.q, A.columns + position)};
}

template csr_fault find_fault(backend, const csr_arrays<void>&, const tile_order&);

}  // namespace krylite::detail
