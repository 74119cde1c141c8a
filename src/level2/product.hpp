// The canonical case of every matrix-vector product.
#pragma once

#include <krylite/level2.hpp>

#include "level2/stored_matrix.hpp"
#include "runtime/backend.hpp"
#include "runtime/factor.hpp"

namespace krylite::detail {

/// y = alpha (A + mirror + diagonal) x + beta y. Only a symmetric or Hermitian matrix has a mirror.
/// For those, and for a unit diagonal, A leaves the diagonal out and `result` adds it.
template <class T>
struct dense_product {
  stored_matrix<const T> A;
  form kind;
  vector_view<const T> x;
  vector_view<T> y;
  factor<T> alpha;
  factor<T> beta;

  constexpr bool has_mirror() const { return kind == form::symmetric || kind == form::hermitian; }

  constexpr bool is_in_place() const { return x.data() == y.data(); }

  constexpr stored_matrix<const T> mirror() const {
    return A.transposed().conjugated_if(kind == form::hermitian ? conjugation::conjugate
                                                                : conjugation::none);
  }

  /// A compiler cannot tell that writing y leaves the coefficients alone.
  constexpr dense_product with_coefficients_read() const {
    return {A, kind, x, y, {*alpha, nullptr}, {*beta, nullptr}};
  }

  /// The new y[i], given element i of (A + mirror) x.
  constexpr T result(index_t i, T sum) const {
    if (kind == form::unit_triangular) sum += x[i];
    if (has_mirror()) sum += (kind == form::hermitian ? T(real(A(i, i))) : A(i, i)) * x[i];
    return scaled(i, sum);
  }

  /// The same, given the whole of the product's element.
  constexpr T scaled(index_t i, T sum) const {
    return scaled_or_zero(*alpha, sum) + scaled_or_zero(*beta, y[i]);
  }
};

/// A has rows and columns, and is column-major if it has a mirror. x is y only if A is triangular.
template <scalar T, class Backend>
void run_product(Backend on, dense_product<native_t<T>> product);

}  // namespace krylite::detail
