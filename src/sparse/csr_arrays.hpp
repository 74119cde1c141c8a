// A CSR matrix as kernels see it, and the work that each back end does on one.
#pragma once

#include <cstdint>

#include <krylite/csr.hpp>

#include "runtime/backend.hpp"
#include "sparse/epilogue.hpp"

namespace krylite::detail {

template <class T>
struct csr_arrays {
  index_t rows;
  index_t cols;
  index_t nnz;
  offset_pointer offsets;
  const std::int32_t* columns;
  const T* values;
};

template <scalar T>
csr_arrays<native_t<T>> native(const csr<T>& A) {
  return {A.rows(), A.cols(), A.nnz(), A.offsets(), A.columns().data(), native(A.values().data())};
}

/// One column of a product with a matrix that has entries.
template <scalar T, class Backend>
void csr_product(Backend on, const csr<T>& A, const column_epilogue<native_t<T>>& column);

template <scalar T, class Backend>
void csr_diagonal(Backend on, const csr<T>& A, vector_view<T> d);

/// Where a matrix is first malformed. The offsets are sound if an entry is named.
struct csr_fault {
  enum class kind { none, first_offset, last_offset, row_order, column };

  kind what = kind::none;
  index_t row = 0;
  /// The offset or column at fault.
  index_t value = 0;
};

template <class Backend>
csr_fault find_csr_fault(Backend on, const csr_arrays<void>& A);

/// The first triplet that lies outside the matrix, or -1.
template <class Backend>
index_t find_stray_triplet(Backend on, index_t rows, index_t cols,
                           vector_view<const std::int32_t> row_indices,
                           vector_view<const std::int32_t> column_indices);

template <scalar T, class Backend>
csr_matrix<T> assemble_csr(Backend on, const triplets<T>& entries);

}  // namespace krylite::detail
