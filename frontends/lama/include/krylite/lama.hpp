// LAMA's Level-2 BLAS on krylite. Link krylite::lama. docs/migration.md lists where it differs
// from LAMA, of which krylite is independent.
#pragma once

#include <krylite/error.hpp>
#include <krylite/lama_token.hpp>

namespace lama {

using IndexType = int;
using Exception = krylite::error;

enum CBLAS_ORDER { CblasRowMajor = 101, CblasColMajor = 102 };
enum CBLAS_TRANSPOSE { CblasNoTrans = 111, CblasTrans = 112, CblasConjTrans = 113 };
enum CBLAS_UPLO { CblasUpper = 121, CblasLower = 122 };
enum CBLAS_DIAG { CblasNonUnit = 131, CblasUnit = 132 };

/// The BLAS routines for float and double, on arrays of the queue's device. With a null token a
/// call runs on the thread's default queue and waits. With a CUDAStreamSyncToken it only enqueues
/// on the token's queue, and the arrays must last until the token has been waited for.
class CUDABLAS2 {
 public:
  /// y = alpha op(A) x + beta y, where A is m x n. If m or n is zero, y stays as it is.
  template <typename T>
  static void gemv(CBLAS_ORDER order, CBLAS_TRANSPOSE trans, IndexType m, IndexType n, T alpha,
                   const T* A, IndexType lda, const T* x, IndexType incX, T beta, T* y,
                   IndexType incY, SyncToken* syncToken);
  template <typename T>
  static void gbmv(CBLAS_ORDER order, CBLAS_TRANSPOSE trans, IndexType m, IndexType n, IndexType kl,
                   IndexType ku, T alpha, const T* A, IndexType lda, const T* x, IndexType incX,
                   T beta, T* y, IndexType incY, SyncToken* syncToken);

  /// y = alpha A x + beta y for a symmetric A: full, band and packed.
  template <typename T>
  static void symv(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, T alpha, const T* A,
                   IndexType lda, const T* x, IndexType incX, T beta, T* y, IndexType incY,
                   SyncToken* syncToken);
  template <typename T>
  static void sbmv(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, IndexType k, T alpha,
                   const T* A, IndexType lda, const T* x, IndexType incX, T beta, T* y,
                   IndexType incY, SyncToken* syncToken);
  template <typename T>
  static void spmv(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, T alpha, const T* AP,
                   const T* x, IndexType incX, T beta, T* y, IndexType incY, SyncToken* syncToken);

  /// x = op(A) x for a triangular A.
  template <typename T>
  static void trmv(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                   IndexType n, const T* A, IndexType lda, T* x, IndexType incX,
                   SyncToken* syncToken);
  template <typename T>
  static void tbmv(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                   IndexType n, IndexType k, const T* A, IndexType lda, T* x, IndexType incX,
                   SyncToken* syncToken);
  template <typename T>
  static void tpmv(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                   IndexType n, const T* AP, T* x, IndexType incX, SyncToken* syncToken);

  /// x = op(A)^-1 x for a triangular A.
  template <typename T>
  static void trsv(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                   IndexType n, const T* A, IndexType lda, T* x, IndexType incX,
                   SyncToken* syncToken);
  template <typename T>
  static void tbsv(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                   IndexType n, IndexType k, const T* A, IndexType lda, T* x, IndexType incX,
                   SyncToken* syncToken);
  template <typename T>
  static void tpsv(CBLAS_ORDER order, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag,
                   IndexType n, const T* AP, T* x, IndexType incX, SyncToken* syncToken);

  /// A += alpha x y^T
  template <typename T>
  static void ger(CBLAS_ORDER order, IndexType m, IndexType n, T alpha, const T* x, IndexType incX,
                  const T* y, IndexType incY, T* A, IndexType lda, SyncToken* syncToken);

  /// A += alpha x x^T
  template <typename T>
  static void syr(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, T alpha, const T* x,
                  IndexType incX, T* A, IndexType lda, SyncToken* syncToken);
  template <typename T>
  static void spr(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, T alpha, const T* x,
                  IndexType incX, T* AP, SyncToken* syncToken);

  /// A += alpha x y^T + alpha y x^T
  template <typename T>
  static void syr2(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, T alpha, const T* x,
                   IndexType incX, const T* y, IndexType incY, T* A, IndexType lda,
                   SyncToken* syncToken);
  template <typename T>
  static void spr2(CBLAS_ORDER order, CBLAS_UPLO uplo, IndexType n, T alpha, const T* x,
                   IndexType incX, const T* y, IndexType incY, T* AP, SyncToken* syncToken);
};

}  // namespace lama
