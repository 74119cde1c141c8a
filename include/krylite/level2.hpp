// Level 2 of the BLAS under the names of std::linalg. Each function takes A in any storage, and
// `part` names a triangle of A as it is passed: after `transposed`, if that is applied. Nothing
// outside that triangle is read or written, nor is a unit diagonal.
//
// All operands are on the queue's device, and an output overlaps no input unless a function says
// so. Where alpha is zero, A and x do not affect the result. Sums have a fixed order. No call
// waits.
#pragma once

#include <string_view>

#include <krylite/coefficient.hpp>
#include <krylite/matrix_view.hpp>
#include <krylite/queue.hpp>

namespace krylite {

namespace detail {

/// What the stored elements stand for.
enum class form { general, triangular, unit_triangular, symmetric, hermitian };

constexpr form triangular_form(diagonal d) {
  return d == diagonal::unit ? form::unit_triangular : form::triangular;
}

/// A function's name, and how it reads its matrix.
struct routine {
  std::string_view name;
  form kind = form::general;
  triangle part = triangle::lower;
};

/// The compiled form of the functions below.
template <scalar T>
struct level2 {
  using input = vector_view<const T>;
  using output = vector_view<T>;

  static void product(queue& q, routine call, const matrix_view<const T>& A, input x, output y,
                      const scaling<T>& factors);
  static void solve(queue& q, routine call, const matrix_view<const T>& A, input b, output x);
  /// Of rank two unless A is general.
  static void update(queue& q, routine call, const coefficient<T>& alpha, input x, input y,
                     conjugation of_y, const matrix_view<T>& A);
  static void update(queue& q, routine call, const coefficient<T>& alpha, input x,
                     const matrix_view<T>& A);
  static void hermitian_update(queue& q, routine call, const coefficient<real_t<T>>& alpha, input x,
                               const matrix_view<T>& A);
};

}  // namespace detail

/// y = alpha A x + beta y (gemv, gbmv)
template <dense_matrix Matrix, scalar T = value_t<Matrix>>
void matrix_vector_product(queue& q, Matrix&& A, in_vector<T> x, out_vector<T> y,
                           const in_scaling<T>& factors = {}) {
  detail::level2<T>::product(q, {"matrix_vector_product"}, A, x, y, factors);
}

/// The same for A = A^T (symv, sbmv, spmv).
template <dense_matrix Matrix, scalar T = value_t<Matrix>>
void symmetric_matrix_vector_product(queue& q, Matrix&& A, triangle part, in_vector<T> x,
                                     out_vector<T> y, const in_scaling<T>& factors = {}) {
  detail::level2<T>::product(q, {"symmetric_matrix_vector_product", detail::form::symmetric, part},
                             A, x, y, factors);
}

/// The same for A = A^H (hemv, hbmv, hpmv). The imaginary parts of the diagonal are ignored.
template <dense_matrix Matrix, scalar T = value_t<Matrix>>
void hermitian_matrix_vector_product(queue& q, Matrix&& A, triangle part, in_vector<T> x,
                                     out_vector<T> y, const in_scaling<T>& factors = {}) {
  detail::level2<T>::product(q, {"hermitian_matrix_vector_product", detail::form::hermitian, part},
                             A, x, y, factors);
}

/// The same for a triangular A (trmv, tbmv, tpmv). y may be x.
template <dense_matrix Matrix, scalar T = value_t<Matrix>>
void triangular_matrix_vector_product(queue& q, Matrix&& A, triangle part, diagonal d,
                                      in_vector<T> x, out_vector<T> y,
                                      const in_scaling<T>& factors = {}) {
  detail::level2<T>::product(
      q, {"triangular_matrix_vector_product", detail::triangular_form(d), part}, A, x, y, factors);
}

/// x = A x
template <dense_matrix Matrix, scalar T = value_t<Matrix>>
void triangular_matrix_vector_product(queue& q, Matrix&& A, triangle part, diagonal d,
                                      out_vector<T> x) {
  krylite::triangular_matrix_vector_product(q, A, part, d, x, x);
}

/// Solves A x = b by substitution with the reciprocals of the diagonal (trsv, tbsv, tpsv). x may be
/// b. A zero on the diagonal is not looked for: it leaves Inf or NaN in x.
template <dense_matrix Matrix, scalar T = value_t<Matrix>>
void triangular_matrix_vector_solve(queue& q, Matrix&& A, triangle part, diagonal d, in_vector<T> b,
                                    out_vector<T> x) {
  detail::level2<T>::solve(q, {"triangular_matrix_vector_solve", detail::triangular_form(d), part},
                           A, b, x);
}

/// x = A^-1 x
template <dense_matrix Matrix, scalar T = value_t<Matrix>>
void triangular_matrix_vector_solve(queue& q, Matrix&& A, triangle part, diagonal d,
                                    out_vector<T> x) {
  krylite::triangular_matrix_vector_solve(q, A, part, d, x, x);
}

/// A += alpha x y^T (ger, geru)
template <writable_matrix Matrix, scalar T = value_t<Matrix>>
void matrix_rank_1_update(queue& q, const in_coefficient<T>& alpha, in_vector<T> x, in_vector<T> y,
                          Matrix&& A) {
  detail::level2<T>::update(q, {"matrix_rank_1_update"}, alpha, x, y, conjugation::none, A);
}

/// A += alpha x y^H (gerc)
template <writable_matrix Matrix, scalar T = value_t<Matrix>>
void matrix_rank_1_update_c(queue& q, const in_coefficient<T>& alpha, in_vector<T> x,
                            in_vector<T> y, Matrix&& A) {
  detail::level2<T>::update(q, {"matrix_rank_1_update_c"}, alpha, x, y, conjugation::conjugate, A);
}

/// A += alpha x x^T (syr, spr)
template <writable_matrix Matrix, scalar T = value_t<Matrix>>
void symmetric_matrix_rank_1_update(queue& q, const in_coefficient<T>& alpha, in_vector<T> x,
                                    Matrix&& A, triangle part) {
  detail::level2<T>::update(q, {"symmetric_matrix_rank_1_update", detail::form::symmetric, part},
                            alpha, x, A);
}

/// A += alpha x x^H (her, hpr). Unless alpha is zero, the diagonal becomes real.
template <writable_matrix Matrix, scalar T = value_t<Matrix>>
void hermitian_matrix_rank_1_update(queue& q, const in_coefficient<real_t<T>>& alpha,
                                    in_vector<T> x, Matrix&& A, triangle part) {
  detail::level2<T>::hermitian_update(
      q, {"hermitian_matrix_rank_1_update", detail::form::hermitian, part}, alpha, x, A);
}

/// A += alpha x y^T + alpha y x^T (syr2, spr2)
template <writable_matrix Matrix, scalar T = value_t<Matrix>>
void symmetric_matrix_rank_2_update(queue& q, const in_coefficient<T>& alpha, in_vector<T> x,
                                    in_vector<T> y, Matrix&& A, triangle part) {
  detail::level2<T>::update(q, {"symmetric_matrix_rank_2_update", detail::form::symmetric, part},
                            alpha, x, y, conjugation::none, A);
}

/// A += alpha x y^H + conj(alpha) y x^H (her2, hpr2). Unless alpha is zero, the diagonal becomes
/// real.
template <writable_matrix Matrix, scalar T = value_t<Matrix>>
void hermitian_matrix_rank_2_update(queue& q, const in_coefficient<T>& alpha, in_vector<T> x,
                                    in_vector<T> y, Matrix&& A, triangle part) {
  detail::level2<T>::update(q, {"hermitian_matrix_rank_2_update", detail::form::hermitian, part},
                            alpha, x, y, conjugation::conjugate, A);
}

}  // namespace krylite
