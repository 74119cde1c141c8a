// MAGMA's matrices as krylite's views.
#pragma once

#include <array>

#include <fmt/ranges.h>

#include <krylite/csr5.hpp>
#include <krylite/padded.hpp>
#include <krylite/transfer.hpp>

#include "magma/precision/precision.hpp"

namespace krylite::magma {
inline namespace MAGMA_PRECISION {

inline bool is_csr(magma_storage_t format) {
  return format == Magma_CSR || format == Magma_CUCSR || format == Magma_CSRL ||
         format == Magma_CSRU;
}

inline bool is_padded(magma_storage_t format) {
  return format == Magma_ELLPACKT || format == Magma_ELL || format == Magma_ELLRT ||
         format == Magma_SELLP;
}

[[noreturn]] inline void refuse_format(magma_storage_t format) {
  refuse<not_supported>("the storage type {} is not supported here", static_cast<int>(format));
}

inline void require_same_memory(const matrix& A, const matrix& B) {
  require(A.memory_location == B.memory_location,
          "the operands are not all in one memory location");
}

/// One element of an array on the queue's device. Waits.
inline magma_index_t read_index(queue& q, const magma_index_t* array, index_t position) {
  magma_index_t value = 0;
  copy(q, vector_view(q.location(), non_null(array, "the array of offsets") + position, 1),
       vector_view(device::cpu(), &value, 1));
  return value;
}

/// The fields of CSR5 that follow from sigma and the number of entries.
struct csr5_shape {
  csr5_shape(index_t sigma, index_t nnz) {
    require(sigma >= 1 && sigma <= 32, "sigma is {}, but must be from 1 to 32", sigma);
    const index_t tile_size = MAGMA_CSR5_OMEGA * sigma;
    tiles = (nnz + tile_size - 1) / tile_size;
    y_bits = std::bit_width<std::uint64_t>(tile_size - 1);
    packets = (y_bits + scansum_bits + sigma + 31) / 32;
  }

  static constexpr int scansum_bits = 5;
  int tiles, y_bits, packets;
};

inline void require_slices(const matrix& A) {
  if (A.num_rows == 0) return;
  require(A.blocksize > 0 && A.numblocks == (index_t{A.num_rows} + A.blocksize - 1) / A.blocksize,
          "{} slices of {} rows do not suit a matrix of {}", A.numblocks, A.blocksize, A.num_rows);
}

/// A matrix with no arrays yet.
inline matrix shape_of(magma_storage_t format, magma_int_t m, magma_int_t n, magma_int_t nnz) {
  matrix A{};
  A.storage_type = format;
  A.num_rows = m;
  A.num_cols = n;
  A.nnz = A.true_nnz = nnz;
  A.major = MagmaColMajor;
  return A;
}

inline layout order_of(const matrix& A) {
  return A.major == MagmaRowMajor && A.num_cols > 1 ? layout::row_major : layout::column_major;
}

inline block_view<T> dense_view_of(device where, const matrix& A) {
  if (A.storage_type != Magma_DENSE) refuse_format(A.storage_type);
  return {where, native(A.val), A.num_rows, A.num_cols, order_of(A)};
}

inline csr_view<T> csr_view_of(device where, const matrix& A) {
  if (!is_csr(A.storage_type)) refuse_format(A.storage_type);
  return {where, A.num_rows, A.num_cols, A.nnz, A.row, A.col, native(A.val)};
}

/// The arrays of CSC are the transpose in CSR.
inline csr_view<T> transpose_view_of_csc(device where, const matrix& A) {
  return {where, A.num_cols, A.num_rows, A.nnz, A.col, A.row, native(A.val)};
}

inline padded_view<T> padded_view_of(device where, const matrix& A) {
  const padding marks =
      A.krylite_negative_padding ? padding::negative_column : padding::zero_in_column_zero;
  const T* const values = native(A.val);
  switch (A.storage_type) {
    case Magma_ELLPACKT:
      return ellpack_view(where, A.num_rows, A.num_cols, A.max_nnz_row, A.col, values, marks);
    case Magma_ELL:
      return ell_view(where, A.num_rows, A.num_cols, A.max_nnz_row, A.col, values, marks);
    case Magma_ELLRT:
      return ellrt_view(where, A.num_rows, A.num_cols, A.max_nnz_row, A.alignment, A.row, A.col,
                        values);
    default:
      require_slices(A);
      return sell_view(where, A.num_rows, A.num_cols, A.nnz, std::max(A.blocksize, 1), A.row, A.col,
                       values, nullptr, marks);
  }
}

inline csr5_view<T> csr5_view_of(device where, const matrix& A) {
  if (A.nnz == 0) return {where, A.num_rows, A.num_cols, 0, A.row, {}, nullptr, nullptr};
  const csr5_shape wanted(A.csr5_sigma, A.nnz);
  const std::array given{A.csr5_p, A.csr5_bit_y_offset, A.csr5_bit_scansum_offset,
                         A.csr5_num_packets};
  const std::array right{wanted.tiles, wanted.y_bits, wanted.scansum_bits, wanted.packets};
  require(
      given == right,
      "p, the two bit offsets and the packets are {}, but {} entries with sigma {} make them {}",
      given, A.nnz, A.csr5_sigma, right);
  const csr5_tiles tiles{A.csr5_sigma,           A.tile_ptr,         A.tile_desc,
                         A.tile_desc_offset_ptr, A.tile_desc_offset, A.csr5_tail_tile_start};
  return {where, A.num_rows, A.num_cols, A.nnz, A.row, tiles, A.col, native(A.val)};
}

}  // namespace MAGMA_PRECISION
}  // namespace krylite::magma
