// Products with a matrix struct, the stencil and the custom operator.
#include "magma/precision/product.hpp"

#include <krylite/dense_operator.hpp>
#include <krylite/matrix_free.hpp>

namespace krylite::magma {
inline namespace MAGMA_PRECISION {

void product::enqueue(queue& q, const linear_operator<T>& A) const {
  epilogue<T> steps{.alpha = native(alpha), .beta = native(beta)};
  if (shifted) {
    require<not_supported>(op == MagmaNoTrans, "a shifted product needs MagmaNoTrans");
    require(shifted->blocksize >= 0, "blocksize is {}", shifted->blocksize);
    const index_t extra = std::max<index_t>(A.rows() - shifted->blocksize, 0);
    require(extra == 0 || shifted->addrows != nullptr,
            "blocksize leaves {} rows, but addrows is null", extra);
    steps.shift = native(shifted->lambda);
    steps.rows = {shifted->offset, {q.location(), shifted->addrows, extra}};
  }

  const auto multiply_by = [&](const linear_operator<T>& B) {
    multiply(q, B, {q.location(), native(x), B.cols(), vectors, x_order},
             {q.location(), native(y), B.rows(), vectors, y_order}, steps);
  };
  if (op == MagmaNoTrans) return multiply_by(A);
  require(op == MagmaTrans || op == MagmaConjTrans, "transA is {}", static_cast<int>(op));
  multiply_by(op == MagmaTrans ? transposed(A) : conjugate_transposed(A));
}

void product::enqueue(queue& q, const matrix& A) const {
  const device where = q.location();
  if (is_padded(A.storage_type)) return enqueue(q, padded_view_of(where, A));
  if (A.storage_type == Magma_CSR5) return enqueue(q, csr5_view_of(where, A));
  if (A.storage_type == Magma_DENSE) return enqueue(q, dense_operator<T>(dense_view_of(where, A)));
  if (A.storage_type != Magma_CSC) return enqueue(q, csr_view_of(where, A));
  const csr_view<T> transpose = transpose_view_of_csc(where, A);
  enqueue(q, transposed(transpose));
}

namespace {

magma_queue::custom_product<number>& custom_product_of(magma_queue_t handle) {
  return std::get<magma_queue::custom_product<number>>(
      non_null(handle, "the queue")->custom_products);
}

/// To krylite, the m x n array is one vector.
callback_operator<T> custom_operator(magma_queue_t handle, magma_int_t m, magma_int_t n) {
  require(m >= 0 && n >= 0, "x cannot be {}x{}", m, n);
  require<not_supported>(custom_product_of(handle) != nullptr,
                         "the queue has no custom product in this precision");
  const auto call = [=](queue&, block_view<const T> x, block_view<T> y) {
    const magma_int_t status = custom_product_of(handle)(
        m, n, reinterpret_cast<const number*>(x.data()), reinterpret_cast<number*>(y.data()));
    if (status != MAGMA_SUCCESS) throw frontend::status_error(status, "the custom product failed");
  };
  return {handle->on_device.location(), index_t{m} * n, index_t{m} * n, call};
}

magma_int_t struct_product(const char* call, number alpha, const matrix& A, const matrix& x,
                           number beta, const matrix& y, std::optional<shift> shifted,
                           magma_queue_t handle) {
  return run(call, handle, x.memory_location, [&](queue& q) {
    require(x.storage_type == Magma_DENSE && y.storage_type == Magma_DENSE,
            "x and y must be Magma_DENSE");
    require_same_memory(x, y);
    const index_t y_size = index_t{y.num_rows} * y.num_cols;
    const index_t x_size = index_t{x.num_rows} * x.num_cols;
    product job{.alpha = alpha, .x = x.val, .beta = beta, .y = y.val, .shifted = shifted};

    if (A.storage_type == Magma_SPMVFUNCTION) {
      require<not_supported>(x.memory_location == Magma_DEV, "the custom product needs Magma_DEV");
      require(x_size == y_size, "x has {} elements but y has {}", x_size, y_size);
      return job.enqueue(q, custom_operator(handle, x.num_rows, x.num_cols));
    }

    // Several vectors may also follow each other in one column.
    require_same_memory(A, x);
    job.vectors = A.num_cols > 0 ? index_t{x.num_rows} / A.num_cols * x.num_cols : x.num_cols;
    require(x_size == job.vectors * A.num_cols && y_size == job.vectors * A.num_rows &&
                (y_size == 0 || y.num_rows % A.num_rows == 0),
            "A is {}x{} but x is {}x{} and y {}x{}", A.num_rows, A.num_cols, x.num_rows, x.num_cols,
            y.num_rows, y.num_cols);
    job.x_order = order_of(x);
    job.y_order = order_of(y);
    job.enqueue(q, A);
  });
}

}  // namespace
}  // namespace MAGMA_PRECISION
}  // namespace krylite::magma

using namespace krylite::magma;

magma_int_t MAGMA(_spmv)(number alpha, matrix A, matrix x, number beta, matrix y,
                         magma_queue_t queue) {
  return struct_product(__func__, alpha, A, x, beta, y, {}, queue);
}

magma_int_t MAGMA(_spmv_shift)(number alpha, matrix A, number lambda, matrix x, number beta,
                               magma_int_t offset, magma_int_t blocksize, magmaIndex_ptr add_rows,
                               matrix y, magma_queue_t queue) {
  return struct_product(__func__, alpha, A, x, beta, y, shift{lambda, offset, blocksize, add_rows},
                        queue);
}

magma_int_t MAGMA(ge3pt)(magma_int_t m, magma_int_t n, number alpha, number beta, number* dx,
                         number* dy, magma_queue_t queue) {
  return run(__func__, queue, [&](auto& q) {
    product{alpha, dx, beta, dy, MagmaNoTrans, n}.enqueue(
        q, krylite::three_point_stencil<T>(q.location(), m));
  });
}

magma_int_t MAGMA(customspmv)(magma_int_t m, magma_int_t n, number alpha, number beta, number* x,
                              number* y, magma_queue_t queue) {
  return run(__func__, queue,
             [&](auto& q) { product{alpha, x, beta, y}.enqueue(q, custom_operator(queue, m, n)); });
}

magma_int_t MAGMA(customspmv_register)(MAGMA(customspmv_t) F, void* data, magma_queue_t queue) {
  return codes.guard(__func__, [&] {
    custom_product_of(queue) = [F = non_null(F, "the function"), data, queue](
                                   magma_int_t m, magma_int_t n, const number* x, number* y) {
      return F(m, n, x, y, data, queue);
    };
  });
}
