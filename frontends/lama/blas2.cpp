#include <krylite/lama.hpp>

#include "lama/blas_call.hpp"

namespace lama {
namespace {

template <class T, class Work>
void run(const char* name, SyncToken* token, Work work) try {
  auto* const stream_token = dynamic_cast<CUDAStreamSyncToken*>(token);
  require(token == stream_token, "the token is not a CUDAStreamSyncToken");
  krylite::queue& q = token != nullptr ? stream_token->enqueue() : getDefaultQueue();
  work(blas_call<T>(q));
  if (token == nullptr) q.wait();
} catch (const krylite::invalid_argument& problem) {
  krylite::frontend::refuse("CUDABLAS2::{}: {}", name, problem.what());
}

}  // namespace

template <typename T>
void CUDABLAS2::gemv(CBLAS_ORDER order, CBLAS_TRANSPOSE trans, IndexType m, IndexType n, T alpha,
                     const T* A, IndexType lda, const T* x, IndexType incX, T beta, T* y,
                     IndexType incY, SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.general_product(trans, alpha, call.full(order, m, n, A, lda), x, incX, beta, y, incY);
  });
}

template <typename T>
void CUDABLAS2::gbmv(CBLAS_ORDER order, CBLAS_TRANSPOSE trans, IndexType m, IndexType n,
                     IndexType kl, IndexType ku, T alpha, const T* A, IndexType lda, const T* x,
                     IndexType incX, T beta, T* y, IndexType incY, SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.general_product(trans, alpha, call.band(order, m, n, kl, ku, A, lda), x, incX, beta, y,
                         incY);
  });
}

template <typename T>
void CUDABLAS2::symv(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, T alpha, const T* A,
                     IndexType lda, const T* x, IndexType incX, T beta, T* y, IndexType incY,
                     SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.symmetric_product(uplo, alpha, call.full(order, n, n, A, lda), x, incX, beta, y, incY);
  });
}

template <typename T>
void CUDABLAS2::sbmv(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, IndexType k, T alpha,
                     const T* A, IndexType lda, const T* x, IndexType incX, T beta, T* y,
                     IndexType incY, SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.symmetric_product(uplo, alpha, call.half_band(order, uplo, n, k, A, lda), x, incX, beta, y,
                           incY);
  });
}

template <typename T>
void CUDABLAS2::spmv(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, T alpha, const T* AP,
                     const T* x, IndexType incX, T beta, T* y, IndexType incY,
                     SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.symmetric_product(uplo, alpha, call.packed(order, uplo, n, AP), x, incX, beta, y, incY);
  });
}

template <typename T>
void CUDABLAS2::trmv(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                     IndexType n, const T* A, IndexType lda, T* x, IndexType incX,
                     SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.triangular_product(uplo, trans, diag, call.full(order, n, n, A, lda), x, incX);
  });
}

template <typename T>
void CUDABLAS2::tbmv(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                     IndexType n, IndexType k, const T* A, IndexType lda, T* x, IndexType incX,
                     SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.triangular_product(uplo, trans, diag, call.half_band(order, uplo, n, k, A, lda), x, incX);
  });
}

template <typename T>
void CUDABLAS2::tpmv(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                     IndexType n, const T* AP, T* x, IndexType incX, SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.triangular_product(uplo, trans, diag, call.packed(order, uplo, n, AP), x, incX);
  });
}

template <typename T>
void CUDABLAS2::trsv(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                     IndexType n, const T* A, IndexType lda, T* x, IndexType incX,
                     SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.triangular_solve(uplo, trans, diag, call.full(order, n, n, A, lda), x, incX);
  });
}

template <typename T>
void CUDABLAS2::tbsv(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                     IndexType n, IndexType k, const T* A, IndexType lda, T* x, IndexType incX,
                     SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.triangular_solve(uplo, trans, diag, call.half_band(order, uplo, n, k, A, lda), x, incX);
  });
}

template <typename T>
void CUDABLAS2::tpsv(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                     IndexType n, const T* AP, T* x, IndexType incX, SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.triangular_solve(uplo, trans, diag, call.packed(order, uplo, n, AP), x, incX);
  });
}

template <typename T>
void CUDABLAS2::ger(CBLAS_ORDER order, IndexType m, IndexType n, T alpha, const T* x,
                    IndexType incX, const T* y, IndexType incY, T* A, IndexType lda,
                    SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.general_update(alpha, x, incX, y, incY, call.full(order, m, n, A, lda));
  });
}

template <typename T>
void CUDABLAS2::syr(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, T alpha, const T* x,
                    IndexType incX, T* A, IndexType lda, SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.symmetric_update(uplo, alpha, x, incX, call.full(order, n, n, A, lda));
  });
}

template <typename T>
void CUDABLAS2::spr(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, T alpha, const T* x,
                    IndexType incX, T* AP, SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.symmetric_update(uplo, alpha, x, incX, call.packed(order, uplo, n, AP));
  });
}

template <typename T>
void CUDABLAS2::syr2(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, T alpha, const T* x,
                     IndexType incX, const T* y, IndexType incY, T* A, IndexType lda,
                     SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.symmetric_update(uplo, alpha, x, incX, y, incY, call.full(order, n, n, A, lda));
  });
}

template <typename T>
void CUDABLAS2::spr2(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, T alpha, const T* x,
                     IndexType incX, const T* y, IndexType incY, T* AP, SyncToken* syncToken) {
  run<T>(__func__, syncToken, [&](blas_call<T> call) {
    call.symmetric_update(uplo, alpha, x, incX, y, incY, call.packed(order, uplo, n, AP));
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define INSTANTIATE(name)                                           \
  template decltype(CUDABLAS2::name<float>) CUDABLAS2::name<float>; \
  template decltype(CUDABLAS2::name<double>) CUDABLAS2::name<double>
// NOLINTEND(bugprone-macro-parentheses)

INSTANTIATE(gemv);
INSTANTIATE(gbmv);
INSTANTIATE(symv);
INSTANTIATE(sbmv);
INSTANTIATE(spmv);
INSTANTIATE(trmv);
INSTANTIATE(tbmv);
INSTANTIATE(tpmv);
INSTANTIATE(trsv);
INSTANTIATE(tbsv);
INSTANTIATE(tpsv);
INSTANTIATE(ger);
INSTANTIATE(syr);
INSTANTIATE(spr);
INSTANTIATE(syr2);
INSTANTIATE(spr2);

}  // namespace lama
