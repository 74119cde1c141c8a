// Sums, sparse-by-sparse products, real and imaginary parts, and dots.
#include <krylite/dense.hpp>
#include <krylite/reductions.hpp>
#include <krylite/sparse_algebra.hpp>
#include <krylite/tall_skinny.hpp>

#include "magma/precision/owned_matrix.hpp"

namespace krylite::magma {
inline namespace MAGMA_PRECISION {
namespace {

magma_int_t sparse_times_sparse(const char* call, T alpha, const matrix& A, const matrix& B,
                                matrix* C, magma_queue_t handle) {
  return run(call, handle, A.memory_location, [&](queue& q) {
    require_same_memory(A, B);
    hand_over(q, A.memory_location,
              multiply(q, alpha, csr_view_of(q.location(), A), csr_view_of(q.location(), B)), C);
  });
}

void sparse_plus_sparse(queue& q, T alpha, const matrix& A, T beta, const matrix& B, matrix* C) {
  require_same_memory(A, B);
  hand_over(q, A.memory_location,
            add(q, alpha, csr_view_of(q.location(), A), beta, csr_view_of(q.location(), B)), C);
}

/// Splits the `size` values of A into the real parts of two new matrices.
void split_values(queue& q, magma_queue_t handle, const matrix& A, index_t size, matrix* ReA,
                  matrix* ImA) {
  require(ReA != nullptr && ImA != nullptr && ReA != ImA, "ReA and ImA must be two matrices");
  const auto real_parts = [&](owned_matrix& B) {
    copy_arrays(handle, A, B, values::uninitialised);
    if (complex_scalar<T>) fill(q, 0, vector_view(q.location(), native(B.val), size));
    return vector_view(q.location(), reinterpret_cast<real_t<T>*>(B.val), size,
                       complex_scalar<T> ? 2 : 1);
  };
  owned_matrix re(q, A.memory_location, A);
  owned_matrix im(q, A.memory_location, A);
  split_complex(q, vector_view(q.location(), native(A.val), size), real_parts(re), real_parts(im));
  q.wait();
  re.replace(ReA);
  im.replace(ImA);
}

magma_int_t dots_with_one(const char* call, index_t n, index_t k, number* v, number* r, number* skp,
                          magma_queue_t handle) {
  return run(call, handle, [&](queue& q) {
    const device where = q.location();
    inner_products(q, block_view(where, native(v), n, k), vector_view(where, native(r), n),
                   vector_view(where, native(skp), k));
  });
}

}  // namespace
}  // namespace MAGMA_PRECISION
}  // namespace krylite::magma

using namespace krylite::magma;

magma_int_t MAGMA(geaxpy)(number alpha, matrix X, number beta, matrix* Y, magma_queue_t queue) {
  return run(__func__, queue, X.memory_location, [&](auto& q) {
    matrix old = *non_null(Y, "Y");
    require_same_memory(X, old);
    if (X.storage_type == Magma_DENSE) {
      return axpby(q, native(alpha), dense_view_of(q.location(), X), native(beta),
                   dense_view_of(q.location(), old));
    }
    // Where beta is zero, Y gives only its pattern.
    krylite::vector<T> zeros;
    if (native(beta) == T{}) {
      zeros = krylite::vector<T>(q, csr_view_of(q.location(), old).nnz());
      old.val = reinterpret_cast<number*>(zeros.data());
    }
    sparse_plus_sparse(q, native(alpha), X, native(beta), old, Y);
  });
}

magma_int_t MAGMA(cuspaxpy)(number* alpha, matrix A, number* beta, matrix B, matrix* AB,
                            magma_queue_t queue) {
  return run(__func__, queue, A.memory_location, [&](auto& q) {
    sparse_plus_sparse(q, native(*non_null(alpha, "alpha")), A, native(*non_null(beta, "beta")), B,
                       AB);
  });
}

magma_int_t MAGMA(cuspmm)(matrix A, matrix B, matrix* AB, magma_queue_t queue) {
  return sparse_times_sparse(__func__, 1, A, B, AB, queue);
}

magma_int_t MAGMA(_spmm)(number alpha, matrix A, matrix B, matrix* C, magma_queue_t queue) {
  return sparse_times_sparse(__func__, native(alpha), A, B, C, queue);
}

magma_int_t MAGMA(gecsrreimsplit)(matrix A, matrix* ReA, matrix* ImA, magma_queue_t queue) {
  return run(__func__, queue, A.memory_location, [&](auto& q) {
    split_values(q, queue, A, csr_view_of(q.location(), A).nnz(), ReA, ImA);
  });
}

magma_int_t MAGMA(gedensereimsplit)(matrix A, matrix* ReA, matrix* ImA, magma_queue_t queue) {
  return run(__func__, queue, A.memory_location, [&](auto& q) {
    const krylite::block_view<T> whole = dense_view_of(q.location(), A);
    split_values(q, queue, A, whole.rows() * whole.cols(), ReA, ImA);
  });
}

magma_int_t MAGMA(mdotc)(magma_int_t n, magma_int_t k, number* v, number* r, number* /*d1*/,
                         number* /*d2*/, number* skp, magma_queue_t queue) {
  return dots_with_one(__func__, n, k, v, r, skp, queue);
}

magma_int_t MAGMA(mdotc_shfl)(magma_int_t n, magma_int_t k, number* v, number* r, number* /*d1*/,
                              number* /*d2*/, number* skp, magma_queue_t queue) {
  return dots_with_one(__func__, n, k, v, r, skp, queue);
}

magma_int_t MAGMA(mdotc4)(magma_int_t n, number* v0, number* w0, number* v1, number* w1, number* v2,
                          number* w2, number* v3, number* w3, number* /*d1*/, number* /*d2*/,
                          number* skp, magma_queue_t queue) {
  return run(__func__, queue, [&](auto& q) {
    const auto pair = [&](number* v, number* w) {
      return krylite::vector_pair<T>{{q.location(), native(v), n}, {q.location(), native(w), n}};
    };
    krylite::scratch frame(q);
    const krylite::vector_view<T> dots = frame.take<T>(4);
    dotc_pairs(q, {pair(v0, w0), pair(v1, w1), pair(v2, w2), pair(v3, w3)}, dots);
    copy(q, dots, krylite::vector_view(krylite::device::cpu(), native(skp), 4));
  });
}
