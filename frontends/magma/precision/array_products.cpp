// Products that take a matrix as loose arrays.
#include "common/allocations.hpp"
#include "magma/precision/product.hpp"

namespace krylite::magma {
inline namespace MAGMA_PRECISION {
namespace {

matrix arrays(magma_storage_t format, magma_int_t m, magma_int_t n, number* val, magmaIndex_ptr row,
              magmaIndex_ptr col) {
  matrix A = shape_of(format, m, n, 0);
  A.val = val;
  A.row = row;
  A.col = col;
  return A;
}

matrix ell_arrays(magma_storage_t format, magma_int_t m, magma_int_t n, magma_int_t width,
                  number* val, magmaIndex_ptr col) {
  matrix A = arrays(format, m, n, val, nullptr, col);
  A.max_nnz_row = width;
  return A;
}

matrix sell_arrays(magma_int_t m, magma_int_t n, magma_int_t height, magma_int_t slices,
                   number* val, magmaIndex_ptr row, magmaIndex_ptr col) {
  matrix A = arrays(Magma_SELLP, m, n, val, row, col);
  A.blocksize = height;
  A.numblocks = slices;
  return A;
}

/// These routines are not told how many elements there are, and reading the last offset waits for
/// the queue. But a product needs only a bound, which arrays allocated here give by their length.
magma_int_t element_bound(queue& q, const matrix& A, const number* y) {
  if (A.storage_type == Magma_SELLP) require_slices(A);
  if (A.num_rows <= 0 || A.num_cols <= 0 || (A.row == nullptr && A.val == nullptr)) return 0;

  const index_t length = frontend::allocations::all().length_of(A.val);
  const bool is_bound =
      length > 0 && length <= INT32_MAX && length == frontend::allocations::all().length_of(A.col);
  // The spare room counts as the matrix, which an output must not overlap.
  const bool holds_y = std::less_equal()(A.val, y) && std::less()(y, A.val + length);
  // The last tile of CSR5 has an order of its own, so a bound must lie in that tile.
  if (is_bound && !holds_y &&
      (A.storage_type != Magma_CSR5 || csr5_shape(A.csr5_sigma, length).tiles == A.csr5_p)) {
    return length;
  }
  return read_index(q, A.row, A.storage_type == Magma_SELLP ? A.numblocks : A.num_rows);
}

magma_int_t array_product(const char* call, matrix A, const product& job, magma_queue_t handle) {
  return run(call, handle, [&](queue& q) {
    const bool has_offsets = !is_padded(A.storage_type) || A.storage_type == Magma_SELLP;
    if (has_offsets) A.nnz = element_bound(q, A, job.y);
    job.enqueue(q, A);
  });
}

}  // namespace
}  // namespace MAGMA_PRECISION
}  // namespace krylite::magma

using namespace krylite::magma;

magma_int_t MAGMA(gecsrmv)(magma_trans_t transA, magma_int_t m, magma_int_t n, number alpha,
                           number* dval, magmaIndex_ptr drowptr, magmaIndex_ptr dcolind, number* dx,
                           number beta, number* dy, magma_queue_t queue) {
  return array_product(__func__, arrays(Magma_CSR, m, n, dval, drowptr, dcolind),
                       {alpha, dx, beta, dy, transA}, queue);
}

magma_int_t MAGMA(mgecsrmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                            magma_int_t num_vecs, number alpha, number* dval,
                            magmaIndex_ptr drowptr, magmaIndex_ptr dcolind, number* dx, number beta,
                            number* dy, magma_queue_t queue) {
  return array_product(__func__, arrays(Magma_CSR, m, n, dval, drowptr, dcolind),
                       {alpha, dx, beta, dy, transA, num_vecs}, queue);
}

magma_int_t MAGMA(gecsrmv_shift)(magma_trans_t transA, magma_int_t m, magma_int_t n, number alpha,
                                 number lambda, number* dval, magmaIndex_ptr drowptr,
                                 magmaIndex_ptr dcolind, number* dx, number beta,
                                 magma_int_t offset, magma_int_t blocksize, magmaIndex_ptr addrows,
                                 number* dy, magma_queue_t queue) {
  return array_product(__func__, arrays(Magma_CSR, m, n, dval, drowptr, dcolind),
                       {alpha, dx, beta, dy, transA, 1, shift{lambda, offset, blocksize, addrows}},
                       queue);
}

magma_int_t MAGMA(geellmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                           magma_int_t nnz_per_row, number alpha, number* dval,
                           magmaIndex_ptr dcolind, number* dx, number beta, number* dy,
                           magma_queue_t queue) {
  return array_product(__func__, ell_arrays(Magma_ELLPACKT, m, n, nnz_per_row, dval, dcolind),
                       {alpha, dx, beta, dy, transA}, queue);
}

magma_int_t MAGMA(mgeellmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                            magma_int_t num_vecs, magma_int_t nnz_per_row, number alpha,
                            number* dval, magmaIndex_ptr dcolind, number* dx, number beta,
                            number* dy, magma_queue_t queue) {
  return array_product(__func__, ell_arrays(Magma_ELLPACKT, m, n, nnz_per_row, dval, dcolind),
                       {alpha, dx, beta, dy, transA, num_vecs}, queue);
}

magma_int_t MAGMA(geellmv_shift)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                 magma_int_t nnz_per_row, number alpha, number lambda, number* dval,
                                 magmaIndex_ptr dcolind, number* dx, number beta,
                                 magma_int_t offset, magma_int_t blocksize, magmaIndex_ptr addrows,
                                 number* dy, magma_queue_t queue) {
  return array_product(__func__, ell_arrays(Magma_ELLPACKT, m, n, nnz_per_row, dval, dcolind),
                       {alpha, dx, beta, dy, transA, 1, shift{lambda, offset, blocksize, addrows}},
                       queue);
}

magma_int_t MAGMA(mgeelltmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                             magma_int_t num_vecs, magma_int_t nnz_per_row, number alpha,
                             number* dval, magmaIndex_ptr dcolind, number* dx, number beta,
                             number* dy, magma_queue_t queue) {
  return array_product(__func__, ell_arrays(Magma_ELL, m, n, nnz_per_row, dval, dcolind),
                       {alpha, dx, beta, dy, transA, num_vecs}, queue);
}

magma_int_t MAGMA(geelltmv_shift)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                                  magma_int_t nnz_per_row, number alpha, number lambda,
                                  number* dval, magmaIndex_ptr dcolind, number* dx, number beta,
                                  magma_int_t offset, magma_int_t blocksize, magmaIndex_ptr addrows,
                                  number* dy, magma_queue_t queue) {
  return array_product(__func__, ell_arrays(Magma_ELL, m, n, nnz_per_row, dval, dcolind),
                       {alpha, dx, beta, dy, transA, 1, shift{lambda, offset, blocksize, addrows}},
                       queue);
}

magma_int_t MAGMA(geellrtmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                             magma_int_t nnz_per_row, number alpha, number* dval,
                             magmaIndex_ptr dcolind, magmaIndex_ptr drowlength, number* dx,
                             number beta, number* dy, magma_int_t alignment,
                             magma_int_t /*blocksize*/, magma_queue_t queue) {
  matrix A = ell_arrays(Magma_ELLRT, m, n, nnz_per_row, dval, dcolind);
  A.row = drowlength;
  A.alignment = alignment;
  return array_product(__func__, A, {alpha, dx, beta, dy, transA}, queue);
}

magma_int_t MAGMA(gesellcmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                             magma_int_t blocksize, magma_int_t slices, magma_int_t /*alignment*/,
                             number alpha, number* dval, magmaIndex_ptr dcolind,
                             magmaIndex_ptr drowptr, number* dx, number beta, number* dy,
                             magma_queue_t queue) {
  return array_product(__func__, sell_arrays(m, n, blocksize, slices, dval, drowptr, dcolind),
                       {alpha, dx, beta, dy, transA}, queue);
}

magma_int_t MAGMA(gesellpmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                             magma_int_t blocksize, magma_int_t slices, magma_int_t /*alignment*/,
                             number alpha, number* dval, magmaIndex_ptr dcolind,
                             magmaIndex_ptr drowptr, number* dx, number beta, number* dy,
                             magma_queue_t queue) {
  return array_product(__func__, sell_arrays(m, n, blocksize, slices, dval, drowptr, dcolind),
                       {alpha, dx, beta, dy, transA}, queue);
}

magma_int_t MAGMA(mgesellpmv)(magma_trans_t transA, magma_int_t m, magma_int_t n,
                              magma_int_t num_vecs, magma_int_t blocksize, magma_int_t slices,
                              magma_int_t /*alignment*/, number alpha, number* dval,
                              magmaIndex_ptr dcolind, magmaIndex_ptr drowptr, number* dx,
                              number beta, number* dy, magma_queue_t queue) {
  return array_product(__func__, sell_arrays(m, n, blocksize, slices, dval, drowptr, dcolind),
                       {alpha, dx, beta, dy, transA, num_vecs, {}, krylite::layout::row_major},
                       queue);
}

magma_int_t MAGMA(gecsr5mv)(magma_trans_t transA, magma_int_t m, magma_int_t n, magma_int_t p,
                            number alpha, magma_int_t sigma, magma_int_t bit_y_offset,
                            magma_int_t bit_scansum_offset, magma_int_t num_packet,
                            magmaUIndex_ptr dtile_ptr, magmaUIndex_ptr dtile_desc,
                            magmaIndex_ptr dtile_desc_offset_ptr, magmaIndex_ptr dtile_desc_offset,
                            number* /*dcalibrator*/, magma_int_t tail_tile_start, number* dval,
                            magmaIndex_ptr drowptr, magmaIndex_ptr dcolind, number* dx, number beta,
                            number* dy, magma_queue_t queue) {
  matrix A = arrays(Magma_CSR5, m, n, dval, drowptr, dcolind);
  A.csr5_p = p;
  A.csr5_sigma = sigma;
  A.csr5_bit_y_offset = bit_y_offset;
  A.csr5_bit_scansum_offset = bit_scansum_offset;
  A.csr5_num_packets = num_packet;
  A.csr5_tail_tile_start = tail_tile_start;
  A.tile_ptr = dtile_ptr;
  A.tile_desc = dtile_desc;
  A.tile_desc_offset_ptr = dtile_desc_offset_ptr;
  A.tile_desc_offset = dtile_desc_offset;
  return array_product(__func__, A, {alpha, dx, beta, dy, transA}, queue);
}
