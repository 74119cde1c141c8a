// A CSR matrix as kernels see it, and the work that each back end does on one.
#pragma once

#include <cstdint>
#include <string_view>

#include <krylite/csr.hpp>

#include "sparse/csr5/tile_order.hpp"
#include "sparse/row_map.hpp"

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

/// The map of rows of CSR, and of CSR5, which only stores the same entries in another order.
template <class T>
struct compressed_rows : csr_arrays<T> {
  tile_order order{};

  constexpr row_extent extent(index_t i) const {
    return {i, this->offsets[i], this->offsets[i + 1], 1};
  }
  constexpr index_t position(index_t entry) const { return order.position(entry); }
  constexpr bool is_entry(int /*column*/, T /*value*/) const { return true; }
  constexpr bool empty() const { return this->nnz == 0; }
};

template <scalar T>
compressed_rows<native_t<T>> rows_of(const csr<T>& A) {
  return {
      {A.rows(), A.cols(), A.nnz(), A.offsets(), A.columns().data(), native(A.values().data())}};
}

/// Of CSR or CSR5.
template <class Matrix>
csr_arrays<void> pattern_of(const Matrix& A) {
  return {A.rows(), A.cols(), A.nnz(), A.offsets(), A.columns().data(), nullptr};
}

/// Products of a matrix that has entries: with one vector, and with several.
template <class T, class Backend>
void csr_product(Backend on, const csr_arrays<T>& A, const block_epilogue<T>& steps);
template <class T, class Backend>
void csr_block_product(Backend on, const compressed_rows<T>& A, const block_epilogue<T>& steps);

/// Where a matrix is first malformed. The offsets are sound if an entry is named.
struct csr_fault {
  enum class kind { none, first_offset, last_offset, row_order, column };

  kind what = kind::none;
  index_t row = 0;
  /// The offset or column at fault.
  index_t value = 0;
};

template <class Backend>
csr_fault find_fault(Backend on, const csr_arrays<void>& A, const tile_order& order);

/// What messages call a function, and the two kinds of line of its matrix.
struct pattern_names {
  std::string_view call;
  std::string_view row = "row";
  std::string_view column = "column";
};

/// Throws invalid_argument at the first bad offset or column. Waits.
void check_pattern(queue& q, const pattern_names& names, const csr_arrays<void>& A,
                   const tile_order& order = {});

}  // namespace krylite::detail
