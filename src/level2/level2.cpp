// Checks the arguments of each routine, and reduces them to a product, a solve or an update.
#include <krylite/level2.hpp>

#include "block/kernels.hpp"
#include "level2/product.hpp"
#include "level2/solve.hpp"
#include "level2/update.hpp"
#include "runtime/check.hpp"
#include "runtime/portable.hpp"

namespace krylite::detail {
namespace {

/// The checks of a call on one matrix.
class matrix_checker : public checker {
 public:
  template <class T>
  matrix_checker(const queue& q, routine call, const matrix_view<T>& A)
      : checker(call.name, q), array{"A", A.array()}, rows_(A.rows()), cols_(A.cols()) {
    input(array);
    distinct_elements(array);
    if (call.kind == form::general) return;
    require(rows_ == cols_, "A is {}x{}, not square", rows_, cols_);
    const auto [below, above] = A.band();
    const bool is_lower = call.part == triangle::lower;
    require((is_lower ? below : above) > 0 || below == above,
            "the {} triangle is named, but A as passed holds only the other",
            is_lower ? "lower" : "upper");
  }

  /// A vector with an element for each row of A, or for each column.
  void along_rows(const operand& x) const { vector(x, rows_); }
  void along_columns(const operand& x) const { vector(x, cols_); }

  const operand array;

 private:
  void vector(const operand& x, index_t size) const {
    require(x.rows() == size, "A is {}x{} but {} has {} elements", rows_, cols_, x.name, x.rows());
    require(size <= 1 || x.block.first_bytes.row_stride() != 0, "{} has a stride of 0", x.name);
    input(x);
  }

  index_t rows_;
  index_t cols_;
};

template <scalar T>
dense_product<native_t<T>> canonical_product(routine call, const matrix_view<const T>& A,
                                             vector_view<const T> x, vector_view<T> y,
                                             const scaling<T>& factors) {
  dense_product<native_t<T>> product{
      stored_matrix_of(A),       call.kind, native(x), native(y), factor_of(factors.alpha, 0),
      factor_of(factors.beta, 0)};
  if (call.kind != form::general) {
    product.A = product.A.only(call.part, call.kind == form::triangular);
  }
  if (product.has_mirror() && !product.A.is_column_major()) product.A = product.mirror();
  return product;
}

/// A += alpha x y^T, with y conjugated or not. The second term mirrors the first.
template <scalar T>
rank_update<native_t<T>> canonical_update(routine call, int rank, vector_view<const T> x,
                                          vector_view<const T> y, conjugation of_y,
                                          const matrix_view<T>& view) {
  auto A = stored_matrix_of(view);
  if (call.kind != form::general) A = A.only(call.part, true);
  const conjugation plain = A.elements;
  const conjugation marked = combined(plain, of_y);
  rank_update<native_t<T>> update{A, call.kind == form::hermitian, rank, {}};
  update.terms[0] = {plain, {native(x), plain}, {native(y), marked}};
  update.terms[1] = {marked, {native(y), plain}, {native(x), marked}};
  if (!A.is_column_major()) {
    update.A = A.transposed();
    for (auto& term : update.terms) std::swap(term.left, term.right);
  }
  return update;
}

template <scalar T, scalar Alpha>
void checked_update(queue& q, routine call, int rank, const coefficient<Alpha>& alpha,
                    vector_view<const T> x, vector_view<const T> y, conjugation of_y,
                    const matrix_view<T>& A) {
  const matrix_checker check(q, call, A);
  check.require(A.kind() != storage::band, "A is a band, which cannot hold the result");
  check.require(A.kind() == storage::full || call.kind != form::general,
                "A is a packed triangle, which cannot hold the result");
  check.along_rows({"x", x});
  check.along_columns({"y", y});
  check.disjoint({"x", x}, check.array);
  check.disjoint({"y", y}, check.array);
  check.factor("alpha", alpha, {"x", x}, check.array);
  if (A.array().empty()) return;

  auto update = canonical_update(call, rank, x, y, of_y, A);
  if constexpr (std::is_same_v<Alpha, T>) {
    update.alpha = factor_of(alpha, 0);
  } else {
    update.real_alpha = factor_of(alpha, 0);
  }
  dispatch(q, [&]<class B>(B on) { run_update<T, B>(on, update); });
}

}  // namespace

template <scalar T>
void level2<T>::product(queue& q, routine call, const matrix_view<const T>& A, input x, output y,
                        const scaling<T>& factors) {
  const operand source("x", x);
  const operand target("y", y);
  const bool is_triangular = call.kind == form::triangular || call.kind == form::unit_triangular;
  const matrix_checker check(q, call, A);
  check.along_columns(source);
  check.along_rows(target);
  check.disjoint(check.array, target);
  if (!is_triangular || !coincide(source, target)) check.disjoint(source, target);
  check.factor("alpha", factors.alpha, target);
  check.factor("beta", factors.beta, target);

  dispatch(q, [&]<class B>(B on) {
    if (A.array().empty() || factors.alpha.is_zero()) {
      const bool keeps_y = !factors.beta.is_array() && factors.beta.value() == T{1};
      if (!keeps_y) elementwise_kernels<T, B>::scale(on, factors.beta, y);
    } else {
      run_product<T, B>(on, canonical_product(call, A, x, y, factors));
    }
  });
}

template <scalar T>
void level2<T>::solve(queue& q, routine call, const matrix_view<const T>& A, input b, output x) {
  const matrix_checker check(q, call, A);
  check.along_rows({"b", b});
  check.along_columns({"x", x});
  check.disjoint(check.array, {"x", x});
  check.same_or_disjoint({"b", b}, {"x", x});
  if (x.size() == 0) return;

  const triangular_system<native_t<T>> system{
      stored_matrix_of(A).only(call.part, false),
      call.kind == form::unit_triangular ? diagonal::unit : diagonal::stored, native(b), native(x)};
  dispatch(q, [&]<class B>(B on) { run_solve<T, B>(on, system); });
}

template <scalar T>
void level2<T>::update(queue& q, routine call, const coefficient<T>& alpha, input x, input y,
                       conjugation of_y, const matrix_view<T>& A) {
  checked_update(q, call, call.kind == form::general ? 1 : 2, alpha, x, y, of_y, A);
}

template <scalar T>
void level2<T>::update(queue& q, routine call, const coefficient<T>& alpha, input x,
                       const matrix_view<T>& A) {
  checked_update(q, call, 1, alpha, x, x, conjugation::none, A);
}

template <scalar T>
void level2<T>::hermitian_update(queue& q, routine call, const coefficient<real_t<T>>& alpha,
                                 input x, const matrix_view<T>& A) {
  checked_update(q, call, 1, alpha, x, x, conjugation::conjugate, A);
}

KRYLITE_INSTANTIATE_CLASS(level2);

}  // namespace krylite::detail
