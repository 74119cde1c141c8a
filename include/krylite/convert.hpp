// Ways to make a CSR matrix out of another. Each reads arrays on the queue's device, builds the
// result there, and waits.
#pragma once

#include <cstdint>

#include <krylite/csr.hpp>

namespace krylite {

/// Entry k is values[k] at (row_indices[k], column_indices[k]), in any order (COO).
template <scalar T>
struct triplets {
  index_t rows = 0;
  index_t cols = 0;
  vector_view<const std::int32_t> row_indices;
  vector_view<const std::int32_t> column_indices;
  vector_view<const T> values;
};

/// Column j holds entries offsets[j] to offsets[j + 1] - 1 of the other two arrays (CSC).
template <scalar T>
struct compressed_columns {
  device location;
  index_t rows = 0;
  index_t cols = 0;
  index_t nnz = 0;
  offset_pointer offsets;
  const std::int32_t* row_indices = nullptr;
  const T* values = nullptr;
};

/// CSR whose entries are dense blocks (BSR). Indices count blocks, and each block's values follow
/// each other in the given order.
template <scalar T>
struct compressed_blocks {
  device location;
  index_t rows = 0;
  index_t cols = 0;
  index_t block_height = 1;
  index_t block_width = 1;
  index_t blocks = 0;
  offset_pointer offsets;
  const std::int32_t* block_columns = nullptr;
  const T* values = nullptr;
  layout order = layout::row_major;
};

/// Columns come out sorted, duplicates are summed in the order given, and zeros are kept. Throws if
/// an index is out of range.
template <scalar T>
csr_matrix<T> assemble(queue& q, const triplets<T>& entries);

/// Columns come out sorted. Duplicates and zeros are kept. Throws if an index is out of range.
template <scalar T>
csr_matrix<T> to_csr(queue& q, const compressed_columns<T>& A);

/// Every element of a block becomes an entry, but for those that the last blocks have beyond `rows`
/// or `cols`. Throws if an index is out of range.
template <scalar T>
csr_matrix<T> to_csr(queue& q, const compressed_blocks<T>& A);

/// A^T or A^H as a new matrix, with sorted columns. Duplicates and zeros are kept.
template <scalar T>
csr_matrix<T> transpose(queue& q, const csr<T>& A, conjugation elements = conjugation::none);

template <scalar T>
struct complex_parts {
  csr_matrix<real_t<T>> re;
  csr_matrix<real_t<T>> im;
};

/// A = re + i im, each with the pattern of A. For a real A, im holds zeros.
template <scalar T>
complex_parts<T> split_complex(queue& q, const csr<T>& A);

}  // namespace krylite
