// Making, moving and freeing matrices.
#include <krylite/elementwise.hpp>
#include <krylite/matrix_market.hpp>

#include "magma/precision/owned_matrix.hpp"

namespace krylite::magma {
inline namespace MAGMA_PRECISION {
namespace {

/// Of each array of a matrix. -1 stands for one that its format lacks.
struct array_lengths {
  index_t val = -1, row = -1, col = -1;
};

array_lengths lengths_of(device where, const matrix& A) {
  const index_t m = A.num_rows;
  const index_t n = A.num_cols;
  if (is_csr(A.storage_type) || A.storage_type == Magma_CSR5) return {A.nnz, m + 1, A.nnz};
  if (A.storage_type == Magma_CSC) return {A.nnz, A.nnz, n + 1};
  if (A.storage_type == Magma_DENSE) return {m * n};
  if (!is_padded(A.storage_type)) refuse_format(A.storage_type);
  const index_t size = padded_view_of(where, A).size();
  if (A.storage_type == Magma_SELLP) return {size, index_t{A.numblocks} + 1, size};
  return {size, A.storage_type == Magma_ELLRT ? m : -1, size};
}

matrix dense_shape(magma_int_t m, magma_int_t n) {
  require(m >= 0 && n >= 0, "a matrix cannot be {}x{}", m, n);
  const auto size = static_cast<magma_int_t>(std::min<index_t>(index_t{m} * n, INT32_MAX));
  matrix A = shape_of(Magma_DENSE, m, n, size);
  A.max_nnz_row = n;
  A.ld = m;
  return A;
}

/// The output may own the very arrays that it is to borrow, so nothing is freed.
void lend(const matrix& A, matrix* output) { *non_null(output, "the output matrix") = A; }

magma_int_t borrow_csr(const char* call, magma_location_t location, magma_int_t m, magma_int_t n,
                       magmaIndex_ptr row, magmaIndex_ptr col, number* val, matrix* output,
                       magma_queue_t queue) {
  return run(call, queue, location, [&](krylite::queue& q) {
    require(m >= 0, "a matrix cannot have {} rows", m);
    matrix A = shape_of(Magma_CSR, m, n, read_index(q, row, m));
    A.row = row;
    A.col = col;
    A.val = val;
    A.memory_location = location;
    csr_view_of(q.location(), A);  // checks it
    lend(A, output);
  });
}

magma_int_t borrow_dense(const char* call, magma_location_t location, magma_int_t m, magma_int_t n,
                         number* val, matrix* output) {
  return codes.guard(call, [&] {
    matrix A = dense_shape(m, n);
    A.val = val;
    A.memory_location = location;
    lend(A, output);
  });
}

}  // namespace

void copy_arrays(magma_queue_t handle, const matrix& A, owned_matrix& B, values which) {
  const device from = queue_for(handle, A.memory_location).location();
  queue& q = queue_for(handle, A.memory_location == Magma_DEV ? Magma_DEV : B.memory_location);
  const auto copy_array = [&]<class U>(U* matrix::* member, index_t length) {
    if (length >= 0) copy(q, vector_view(from, A.*member, length), B.allocate(B.*member, length));
  };

  require(A.num_rows >= 0 && A.num_cols >= 0 && A.nnz >= 0, "the matrix is {}x{} with {} entries",
          A.num_rows, A.num_cols, A.nnz);
  const array_lengths lengths = lengths_of(from, A);
  if (which == values::copied) {
    copy_array(&matrix::val, lengths.val);
  } else {
    B.allocate(B.val, lengths.val);
  }
  copy_array(&matrix::row, lengths.row);
  copy_array(&matrix::col, lengths.col);
  if (A.storage_type == Magma_CSR5 && A.nnz > 0) {
    const index_t tiles = A.csr5_p;
    copy_array(&matrix::tile_ptr, tiles + 1);
    copy_array(&matrix::tile_desc, tiles * A.csr5_num_packets * MAGMA_CSR5_OMEGA);
    copy_array(&matrix::tile_desc_offset_ptr, tiles + 1);
    copy_array(&matrix::tile_desc_offset, A.csr5_num_offsets);
  }
}

}  // namespace MAGMA_PRECISION
}  // namespace krylite::magma

using namespace krylite::magma;

magma_int_t MAGMA(csrset)(magma_int_t m, magma_int_t n, magmaIndex_ptr row, magmaIndex_ptr col,
                          number* val, matrix* A, magma_queue_t queue) {
  return borrow_csr(__func__, Magma_CPU, m, n, row, col, val, A, queue);
}

magma_int_t MAGMA(csrset_gpu)(magma_int_t m, magma_int_t n, magmaIndex_ptr row, magmaIndex_ptr col,
                              number* val, matrix* A, magma_queue_t queue) {
  return borrow_csr(__func__, Magma_DEV, m, n, row, col, val, A, queue);
}

magma_int_t MAGMA(vset)(magma_int_t m, magma_int_t n, number* val, matrix* v,
                        magma_queue_t /*queue*/) {
  return borrow_dense(__func__, Magma_CPU, m, n, val, v);
}

magma_int_t MAGMA(vset_dev)(magma_int_t m, magma_int_t n, number* val, matrix* v,
                            magma_queue_t /*queue*/) {
  return borrow_dense(__func__, Magma_DEV, m, n, val, v);
}

magma_int_t MAGMA(vinit)(matrix* x, magma_location_t location, magma_int_t m, magma_int_t n,
                         number value, magma_queue_t queue) {
  return run(__func__, queue, location, [&](auto& q) {
    owned_matrix result(q, location, dense_shape(m, n));
    result.allocate(result.val, krylite::index_t{m} * n);
    fill(q, native(value), dense_view_of(q.location(), result));
    q.wait();
    result.replace(x);
  });
}

magma_int_t MAGMA(_csr_mtx)(matrix* A, const char* filename, magma_queue_t queue) {
  return run(__func__, queue, Magma_CPU, [&](auto& q) {
    hand_over(q, Magma_CPU, krylite::read_csr<T>(q, non_null(filename, "the file name")), A);
  });
}

magma_int_t MAGMA(mtransfer)(matrix A, matrix* B, magma_location_t src, magma_location_t dst,
                             magma_queue_t queue) {
  return run(__func__, queue, dst, [&](auto& q) {
    require(A.memory_location == src, "A is not in the memory location that src names");
    owned_matrix result(q, dst, A);
    copy_arrays(queue, A, result);
    q.wait();
    result.replace(B);
  });
}

magma_int_t MAGMA(mfree)(matrix* A, magma_queue_t /*queue*/) {
  return codes.guard(__func__, [&] {
    const bool known = release(*non_null(A, "the matrix"));
    A->num_rows = A->num_cols = A->nnz = A->true_nnz = 0;
    if (!known)
      throw krylite::frontend::status_error(
          MAGMA_ERR_INVALID_PTR,
          "the matrix owned an array that was not allocated here, or is already free");
  });
}
