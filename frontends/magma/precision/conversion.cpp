// From each sparse format to CSR, and from krylite's matrices to MAGMA's struct.
#include <numeric>

#include <krylite/convert.hpp>

#include "magma/precision/owned_matrix.hpp"

namespace krylite::magma {
inline namespace MAGMA_PRECISION {
namespace {

matrix shape_like(magma_storage_t format, const sparse<T>& A, index_t nnz) {
  require<not_supported>(nnz <= INT32_MAX,
                         "the result has {} elements, too many for 32-bit indices", nnz);
  return shape_of(format, A.rows(), A.cols(), nnz);
}

void adopt_elements(owned_matrix& B, const std::shared_ptr<const sparse<T>>& A,
                    magma_index_t*& indices) {
  B.adopt(B.val, A->values().data(), A->size(), A);
  B.adopt(indices, A->columns().data(), A->size(), A);
}

index_t longest_row(queue& q, const csr<T>& A) {
  if (A.nnz() == 0) return 0;
  const auto* const offsets = static_cast<const magma_index_t*>(A.offsets().data());
  std::vector<magma_index_t> lengths = to_host(q, vector_view(A.location(), offsets, A.rows() + 1));
  std::adjacent_difference(lengths.begin(), lengths.end(), lengths.begin());
  return std::ranges::max(lengths);
}

padded_format format_wanted(magma_storage_t format, const matrix& B) {
  switch (format) {
    case Magma_ELLPACKT:
      return padded_format::ellpack();
    case Magma_ELL:
      return padded_format::ell();
    case Magma_ELLRT:
      return padded_format::ellrt(B.alignment);
    default:
      return padded_format::sell_p(B.blocksize, B.alignment);
  }
}

void make_padded(queue& q, magma_location_t location, const csr<T>& source, magma_storage_t format,
                 matrix* output) {
  const auto A = std::make_shared<padded_matrix<T>>(q, source, format_wanted(format, *output));
  owned_matrix B(q, location,
                 shape_like(format, *A, format == Magma_SELLP ? A->size() : source.nnz()));
  B.true_nnz = source.nnz();
  B.max_nnz_row = longest_row(q, source);
  B.blocksize = output->blocksize;
  B.alignment = output->alignment;
  B.krylite_negative_padding = MagmaTrue;
  adopt_elements(B, A, B.col);
  if (format == Magma_ELLRT) B.adopt(B.row, A->slices().row_lengths, A->rows(), A);
  if (format == Magma_SELLP) {
    B.numblocks = (A->rows() + B.blocksize - 1) / B.blocksize;
    B.adopt(B.row, A->slices().offsets.data(), index_t{B.numblocks} + 1, A);
  }
  B.replace(output);
}

void make_csr5(queue& q, magma_location_t location, const csr<T>& source, matrix* output) {
  const auto A = std::make_shared<csr5_matrix<T>>(q, source);
  const csr5_tiles& tiles = A->tiles();
  const csr5_shape shape(tiles.sigma, A->nnz());
  owned_matrix B(q, location, shape_like(Magma_CSR5, *A, A->nnz()));
  B.csr5_sigma = tiles.sigma;
  B.csr5_bit_y_offset = shape.y_bits;
  B.csr5_bit_scansum_offset = shape.scansum_bits;
  B.csr5_num_packets = shape.packets;
  B.csr5_p = shape.tiles;
  B.csr5_tail_tile_start = tiles.tail_tile_start;
  adopt_elements(B, A, B.col);
  B.adopt(B.row, A->offsets().data(), A->rows() + 1, A);
  if (const index_t p = shape.tiles; p > 0) {
    B.csr5_num_offsets = read_index(q, tiles.tile_desc_offset_ptr, p);
    B.adopt(B.tile_ptr, tiles.tile_ptr, p + 1, A);
    B.adopt(B.tile_desc, tiles.tile_desc, p * shape.packets * MAGMA_CSR5_OMEGA, A);
    B.adopt(B.tile_desc_offset_ptr, tiles.tile_desc_offset_ptr, p + 1, A);
    B.adopt(B.tile_desc_offset, tiles.tile_desc_offset, B.csr5_num_offsets, A);
  }
  B.replace(output);
}

/// CSC is the transpose in CSR, with rows and columns under each other's names.
void make_csc(queue& q, magma_location_t location, const csr<T>& source, matrix* output) {
  hand_over(q, location, transpose(q, source), output, Magma_CSC);
  std::swap(output->num_rows, output->num_cols);
  std::swap(output->row, output->col);
}

void make_from_csr(queue& q, magma_location_t location, const csr<T>& A, magma_storage_t format,
                   matrix* output) {
  if (is_padded(format)) return make_padded(q, location, A, format, output);
  if (format == Magma_CSR5) return make_csr5(q, location, A, output);
  if (format == Magma_CSC) return make_csc(q, location, A, output);
  // Magma_CSRL and Magma_CSRU are refused, since MAGMA's conversions to them drop a triangle.
  if (format != Magma_CSR && format != Magma_CUCSR) refuse_format(format);
  hand_over(q, location, {q, A}, output, format);
}

/// krylite's conversions trust indices, but a wrong one is easily made by hand.
template <class View>
View validated(queue& q, View A) {
  validate(q, A);
  return A;
}

csr_matrix<T> unpacked(queue& q, const matrix& A) {
  const device where = q.location();
  if (is_padded(A.storage_type)) return to_csr(q, validated(q, padded_view_of(where, A)));
  if (A.storage_type == Magma_CSR5) return to_csr(q, validated(q, csr5_view_of(where, A)));
  if (A.storage_type != Magma_CSC) refuse_format(A.storage_type);
  return to_csr(
      q, compressed_columns<T>{where, A.num_rows, A.num_cols, A.nnz, A.col, A.row, native(A.val)});
}

}  // namespace

void hand_over(queue& q, magma_location_t location, csr_matrix<T> source, matrix* output,
               magma_storage_t format) {
  const auto A = std::make_shared<csr_matrix<T>>(std::move(source));
  owned_matrix B(q, location, shape_like(format, *A, A->nnz()));
  adopt_elements(B, A, B.col);
  B.adopt(B.row, A->offsets().data(), A->rows() + 1, A);
  B.replace(output);
}

}  // namespace MAGMA_PRECISION
}  // namespace krylite::magma

using namespace krylite::magma;

magma_int_t MAGMA(mconvert)(matrix A, matrix* B, magma_storage_t old_format,
                            magma_storage_t new_format, magma_queue_t queue) {
  return run(__func__, queue, A.memory_location, [&](auto& q) {
    const auto make = [&](const krylite::csr<T>& source) {
      make_from_csr(q, A.memory_location, source, new_format, non_null(B, "B"));
      q.wait();
    };
    require(old_format == A.storage_type || (is_csr(old_format) && is_csr(A.storage_type)),
            "A has the storage type {}, not {}", static_cast<int>(A.storage_type),
            static_cast<int>(old_format));
    is_csr(old_format) ? make(validated(q, csr_view_of(q.location(), A))) : make(unpacked(q, A));
  });
}
