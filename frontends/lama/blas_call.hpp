// From the arguments of the BLAS to views, and to krylite's Level 2.
#pragma once

#include <algorithm>

#include <krylite/lama.hpp>
#include <krylite/level2.hpp>

#include "common/refuse.hpp"

namespace lama {

namespace kl = krylite;
using kl::frontend::require;

template <class T>
class blas_call {
 public:
  using input = kl::matrix_view<const T>;
  using output = kl::matrix_view<T>;

  explicit blas_call(kl::queue& q) : q_(q), where_(q.location()) {}

  template <class U>
  kl::matrix_view<U> full(CBLAS_ORDER order, int m, int n, U* A, int lda) const {
    const bool by_rows = layout_of(order) == kl::layout::row_major;
    require(lda >= std::max(by_rows ? n : m, 1), "lda is {} but A is {}x{}", lda, m, n);
    return kl::block_view(where_, A, m, n, by_rows ? lda : 1, by_rows ? 1 : lda);
  }

  input band(CBLAS_ORDER order, int m, int n, int below, int above, const T* A, int lda) const {
    return kl::band_view(where_, A, m, n, {below, above}, lda, layout_of(order));
  }

  input half_band(CBLAS_ORDER order, CBLAS_UPLO uplo, int n, int k, const T* A, int lda) const {
    return band(order, n, n, uplo == CblasUpper ? 0 : k, uplo == CblasUpper ? k : 0, A, lda);
  }

  template <class U>
  kl::matrix_view<U> packed(CBLAS_ORDER order, CBLAS_UPLO uplo, int n, U* A) const {
    return kl::packed_view(where_, A, n, triangle_of(uplo), layout_of(order));
  }

  void general_product(CBLAS_TRANSPOSE trans, T alpha, const input& stored, const T* x, int incx,
                       T beta, T* y, int incy) const {
    const input A = apply(trans, stored);
    check_increment(incx);
    check_increment(incy);
    if (A.rows() == 0 || A.cols() == 0) return;
    kl::matrix_vector_product(q_, A, strided(x, A.cols(), incx), strided(y, A.rows(), incy),
                              {alpha, beta});
  }

  void symmetric_product(CBLAS_UPLO uplo, T alpha, const input& A, const T* x, int incx, T beta,
                         T* y, int incy) const {
    kl::symmetric_matrix_vector_product(q_, A, triangle_of(uplo), strided(x, A.rows(), incx),
                                        strided(y, A.rows(), incy), {alpha, beta});
  }

  void triangular_product(CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, const input& A,
                          T* x, int incx) const {
    kl::triangular_matrix_vector_product(q_, apply(trans, A), triangle_of(uplo, trans),
                                         diagonal_of(diag), strided(x, A.rows(), incx));
  }

  void triangular_solve(CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, const input& A,
                        T* x, int incx) const {
    kl::triangular_matrix_vector_solve(q_, apply(trans, A), triangle_of(uplo, trans),
                                       diagonal_of(diag), strided(x, A.rows(), incx));
  }

  void general_update(T alpha, const T* x, int incx, const T* y, int incy, const output& A) const {
    kl::matrix_rank_1_update(q_, alpha, strided(x, A.rows(), incx), strided(y, A.cols(), incy), A);
  }

  void symmetric_update(CBLAS_UPLO uplo, T alpha, const T* x, int incx, const output& A) const {
    kl::symmetric_matrix_rank_1_update(q_, alpha, strided(x, A.rows(), incx), A, triangle_of(uplo));
  }

  void symmetric_update(CBLAS_UPLO uplo, T alpha, const T* x, int incx, const T* y, int incy,
                        const output& A) const {
    kl::symmetric_matrix_rank_2_update(q_, alpha, strided(x, A.rows(), incx),
                                       strided(y, A.rows(), incy), A, triangle_of(uplo));
  }

 private:
  static kl::layout layout_of(int order) {
    require(order == CblasRowMajor || order == CblasColMajor, "order is {}", order);
    return order == CblasRowMajor ? kl::layout::row_major : kl::layout::column_major;
  }

  /// The triangle of op(A).
  static kl::triangle triangle_of(int uplo, int trans = CblasNoTrans) {
    require(uplo == CblasUpper || uplo == CblasLower, "uplo is {}", uplo);
    return (uplo == CblasUpper) == (trans == CblasNoTrans) ? kl::triangle::upper
                                                           : kl::triangle::lower;
  }

  static kl::diagonal diagonal_of(int diag) {
    require(diag == CblasUnit || diag == CblasNonUnit, "diag is {}", diag);
    return diag == CblasUnit ? kl::diagonal::unit : kl::diagonal::stored;
  }

  static input apply(int trans, const input& A) {
    require(trans >= CblasNoTrans && trans <= CblasConjTrans, "trans is {}", trans);
    return trans == CblasNoTrans ? A : kl::transposed(A);
  }

  static void check_increment(int increment) { require(increment != 0, "an increment is 0"); }

  /// With a negative increment, the array starts at the last element.
  template <class U>
  kl::vector_view<U> strided(U* x, kl::index_t n, int increment) const {
    check_increment(increment);
    const bool starts_at_end = increment < 0 && n > 0 && x != nullptr;
    return {where_, starts_at_end ? x - (n - 1) * increment : x, n, increment};
  }

  kl::queue& q_;
  kl::device where_;
};

}  // namespace lama
