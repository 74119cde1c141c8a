// A matrix of the ELL family as kernels see it, and the work that each back end does on one.
#pragma once

#include <krylite/padded.hpp>

#include "sparse/csr/arrays.hpp"

namespace krylite::detail {

/// The one address map of the whole family.
struct padded_pattern {
  index_t rows;
  index_t cols;
  index_t size;
  slice_map slices;
  const std::int32_t* columns;

  constexpr bool empty() const { return size == 0; }
  constexpr index_t slice_count() const { return divide_up(rows, slices.height); }

  constexpr index_t slice_start(index_t s) const {
    return slices.offsets.data() != nullptr ? slices.offsets[s] : s * slices.height * slices.width;
  }

  constexpr index_t row_of(index_t i) const {
    return slices.row_order != nullptr ? slices.row_order[i] : i;
  }

  constexpr row_extent extent(index_t i) const {
    const index_t height = slices.height;
    const index_t s = static_cast<unsigned>(i) / static_cast<unsigned>(height);
    const index_t first = slice_start(s) + i - s * height;
    const index_t end =
        slices.row_lengths != nullptr ? first + slices.row_lengths[i] * height : slice_start(s + 1);
    return {row_of(i), first, end, height};
  }

  constexpr index_t position(index_t k) const { return k; }
};

template <class T>
struct padded_rows : padded_pattern {
  const T* values;

  constexpr bool is_entry(int column, T value) const {
    return column >= (slices.marks == padding::zero_in_column_zero && value == T{} ? 1 : 0);
  }
};

template <scalar T>
padded_rows<native_t<T>> rows_of(const padded<T>& A) {
  return {{A.rows(), A.cols(), A.size(), A.slices(), A.columns().data()},
          native(A.values().data())};
}

/// The product of a matrix that has elements.
template <class T, class Backend>
void padded_product(Backend on, const padded_rows<T>& A, const block_epilogue<T>& steps);

/// Where the rows of a CSR matrix go in a format.
struct padded_shape {
  index_t size = 0;
  index_t height = 1;
  /// Of every row, unless there are offsets.
  index_t width = 0;
  offset_buffer offsets;
  buffer<std::int32_t> row_order;
};

template <class Backend>
padded_shape shape_rows(Backend on, const csr_arrays<void>& A, const padded_format& format);

/// Fills the elements, and any row lengths, of a matrix that has the shape of A's rows.
template <scalar T, class Backend>
void pad_rows(Backend on, const csr<T>& A, const padded_pattern& pattern,
              padded_buffers<T>& storage);

template <scalar T, class Backend>
csr_matrix<T> drop_padding(Backend on, const padded<T>& A);

/// Where a matrix is first malformed.
struct padded_fault {
  enum class kind { none, offset_range, slice_size, row_order, row_length, column };

  kind what = kind::none;
  /// A slice, or a row.
  index_t place = 0;
};

template <class Backend>
padded_fault find_fault(Backend on, const padded_pattern& A);

}  // namespace krylite::detail
