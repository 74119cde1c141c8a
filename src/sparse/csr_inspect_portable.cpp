// Passes that read a CSR matrix without multiplying by it.
#include "runtime/parallel.hpp"
#include "runtime/sums.hpp"
#include "sparse/csr_arrays.hpp"

namespace krylite::detail {

template <scalar T, class Backend>
void csr_diagonal(Backend on, const csr<T>& matrix, vector_view<T> d) {
  for_each(on, matrix.rows(), [A = native(matrix), d = native(d)] KRYLITE_DEVICE(index_t i) {
    native_t<T> sum{};
    if (A.nnz > 0) {
      for (index_t k = A.offsets[i], end = A.offsets[i + 1]; k < end; ++k) {
        if (A.columns[k] == i) sum += A.values[k];
      }
    }
    d[i] = sum;
  });
}

template <class Backend>
csr_fault find_csr_fault(Backend on, const csr_arrays<void>& A) {
  using kind = csr_fault::kind;
  const auto offset = [&](index_t row) -> index_t {
    const void* data = A.offsets.data();
    return A.offsets.is_wide() ? read_back(on.q, static_cast<const std::int64_t*>(data) + row)
                               : read_back(on.q, static_cast<const std::int32_t*>(data) + row);
  };

  if (offset(0) != 0) return {kind::first_offset, 0, offset(0)};
  const auto row = reduce_to_host<first_found>(on, A.rows, [=] KRYLITE_DEVICE(index_t i) {
    return first_found::at(i, A.offsets[i + 1] < A.offsets[i] || A.offsets[i + 1] > A.nnz);
  });
  if (row.found()) return {kind::row_order, row.position, offset(row.position + 1)};
  if (offset(A.rows) != A.nnz) return {kind::last_offset, A.rows - 1, offset(A.rows)};

  const auto entry = reduce_to_host<first_found>(on, A.nnz, [=] KRYLITE_DEVICE(index_t k) {
    return first_found::at(k, A.columns[k] < 0 || A.columns[k] >= A.cols);
  });
  if (!entry.found()) return {};
  const auto owner = reduce_to_host<first_found>(on, A.rows, [=] KRYLITE_DEVICE(index_t i) {
    return first_found::at(i, A.offsets[i + 1] > entry.position);
  });
  return {kind::column, owner.position, read_back(on.q, A.columns + entry.position)};
}

KRYLITE_INSTANTIATE(csr_diagonal, backend);
template csr_fault find_csr_fault(backend, const csr_arrays<void>&);

}  // namespace krylite::detail
