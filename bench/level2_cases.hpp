// Level-2 routines beside those of a BLAS, on column-major matrices. Row-major ones are the same
// work as their transposes.
#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/core.h>

#include <krylite/krylite.hpp>

#include "agreement.hpp"
#include "blas_options.hpp"

namespace krylite::bench {

struct level2_shape {
  /// What follows the routine in a case's name.
  std::string label;
  int rows;
  int cols = rows;
  /// A band's diagonals on each side.
  int k = -1;
  /// Elements by which each array is off its alignment.
  int offset = 0;
  int increment = 1;
  /// Otherwise a band's solve has a recurrence that never forgets.
  bool is_dominant = true;
};

/// Random operands, and the routines that suit their shape and storage.
template <scalar T, class Blas>
class level2_case {
 public:
  level2_case(harness& run, std::string suite, const Blas& blas, const level2_shape& shape,
              storage kind)
      : run_(run), suite_(std::move(suite)), blas_(blas), shape_(shape), kind_(kind) {}

  void time_general() {
    const int k = shape_.k;
    lay_out({k, k}, triangle::lower);
    for (const operation op : {operation::none, operation::conjugate_transpose}) {
      const auto A = applied(op);
      const auto x = part_of(x_, A.cols()), y = part_of(y_, A.rows());
      compare(
          {"gemv", "gbmv", ""}, op == operation::none ? "" : " T", y, 2 * A.rows() + A.cols(),
          [&] { matrix_vector_product(q, A, x, y, {alpha, beta}); },
          [&] {
            if (kind_ == storage::full)
              blas_.gemv(op, m, n, &alpha, a(), lda_, x.data(), inc, &beta, y.data(), inc);
            else
              blas_.gbmv(op, m, n, k, k, &alpha, a(), lda_, x.data(), inc, &beta, y.data(), inc);
          });
    }
    if (kind_ != storage::full) return;
    const auto x = part_of(x_, m), y = part_of(y_, n);
    compare_update(
        {"ger", "", ""}, "", [&] { matrix_rank_1_update_c(q, alpha, x, y, A_); },
        [&] { blas_.ger(m, n, &alpha, x.data(), inc, y.data(), inc, a(), lda_); });
  }

  void time_triangle(triangle part) {
    const bool is_lower = part == triangle::lower;
    lay_out(is_lower ? bandwidths{shape_.k, 0} : bandwidths{0, shape_.k}, part);
    const std::string side = is_lower ? " L" : " U";
    time_mirrored(part, side);
    time_triangular(part, operation::none, side);
    time_triangular(part, operation::conjugate_transpose, side + "T");
    if (kind_ != storage::band) time_symmetric_updates(part, side);
  }

 private:
  /// A routine's name for full, band and packed storage.
  using names = std::array<const char*, 3>;

  void time_mirrored(triangle part, const std::string& variant) {
    const auto x = part_of(x_, n), y = part_of(y_, n);
    compare(
        {"symv", "sbmv", "spmv"}, variant, y, 3 * n,
        [&] { hermitian_matrix_vector_product(q, A_, part, x, y, {alpha, beta}); },
        [&] {
          if (kind_ == storage::full)
            blas_.symv(part, n, &alpha, a(), lda_, x.data(), inc, &beta, y.data(), inc);
          else if (kind_ == storage::band)
            blas_.sbmv(part, n, shape_.k, &alpha, a(), lda_, x.data(), inc, &beta, y.data(), inc);
          else
            blas_.spmv(part, n, &alpha, a(), x.data(), inc, &beta, y.data(), inc);
        });
  }

  /// Our solve reads a right-hand side that stays as it is, because its time can depend on the
  /// data.
  void time_triangular(triangle part, operation op, const std::string& variant) {
    constexpr diagonal d = diagonal::stored;
    const auto A = applied(op);
    const triangle seen =
        (part == triangle::lower) == (op == operation::none) ? triangle::lower : triangle::upper;
    const auto b = part_of(x_, n), x = part_of(y_, n);
    compare(
        {"trmv", "tbmv", "tpmv"}, variant, x, 2 * n,
        [&] { triangular_matrix_vector_product(q, A, seen, d, x); },
        [&] {
          if (kind_ == storage::full)
            blas_.trmv(part, op, d, n, a(), lda_, x.data(), inc);
          else if (kind_ == storage::band)
            blas_.tbmv(part, op, d, n, shape_.k, a(), lda_, x.data(), inc);
          else
            blas_.tpmv(part, op, d, n, a(), x.data(), inc);
        });
    compare(
        {"trsv", "tbsv", "tpsv"}, variant, x, 2 * n,
        [&] { triangular_matrix_vector_solve(q, A, seen, d, b, x); },
        [&] {
          if (kind_ == storage::full)
            blas_.trsv(part, op, d, n, a(), lda_, x.data(), inc);
          else if (kind_ == storage::band)
            blas_.tbsv(part, op, d, n, shape_.k, a(), lda_, x.data(), inc);
          else
            blas_.tpsv(part, op, d, n, a(), x.data(), inc);
        });
  }

  void time_symmetric_updates(triangle part, const std::string& variant) {
    const auto x = part_of(x_, n), y = part_of(y_, n);
    compare_update(
        {"syr", "", "spr"}, variant,
        [&] { hermitian_matrix_rank_1_update(q, real_alpha, x, A_, part); },
        [&] {
          if (kind_ == storage::full)
            blas_.syr(part, n, &real_alpha, x.data(), inc, a(), lda_);
          else
            blas_.spr(part, n, &real_alpha, x.data(), inc, a());
        });
    compare_update(
        {"syr2", "", "spr2"}, variant,
        [&] { hermitian_matrix_rank_2_update(q, alpha, x, y, A_, part); },
        [&] {
          if (kind_ == storage::full)
            blas_.syr2(part, n, &alpha, x.data(), inc, y.data(), inc, a(), lda_);
          else
            blas_.spr2(part, n, &alpha, x.data(), inc, y.data(), inc, a());
        });
  }

  /// Beside the matrix, it must move `vector_elements`.
  void compare(names routine, const std::string& variant, vector_view<T> output,
               index_t vector_elements, const work& ours, const work& theirs) {
    row result = label(routine, variant);
    if (!run_.wants(result)) return;
    result.limit_us = (elements_ + vector_elements) * sizeof(T) / run_.limit.read;
    if (!is_filled_) fill_matrix();
    const auto reset = [&] {
      fill_random(q, 2, x_);
      copy(q, x_, y_);
    };
    run_.compare(result, ours, {{Blas::name, theirs}}, reset, agreement<T>(q, output),
                 kind_ == storage::band && q.location().is_gpu() ? 1 : 3);
  }

  void compare_update(names routine, const std::string& variant, const work& ours,
                      const work& theirs) {
    row result = label(routine, variant);
    if (!run_.wants(result)) return;
    result.limit_us = 2 * elements_ * sizeof(T) / run_.limit.copy;
    const auto reset = [&] {
      fill_random(q, 1, array_.view());
      fill_random(q, 2, x_);
      fill_random(q, 3, y_);
    };
    run_.compare(result, ours, {{Blas::name, theirs}}, reset, agreement<T>(q, array_.view()));
    is_filled_ = false;
  }

  row label(names routine, const std::string& variant) const {
    return {suite_,
            fmt::format("{}{}, {}", routine[static_cast<int>(kind_)], variant, shape_.label),
            scalar_name<T>()};
  }

  /// A general matrix has equal bandwidths.
  void lay_out(bandwidths band, triangle part) {
    const index_t in_triangle = index_t{n} * (n + 1) / 2;
    lda_ = kind_ == storage::band ? band.below + band.above + 1 : m;
    const index_t size = kind_ == storage::packed ? in_triangle : index_t{lda_} * n;
    elements_ = kind_ == storage::band || band.below == band.above ? size : in_triangle;
    array_ = {};
    array_ = buffer<T>(q, size + shape_.offset);
    is_filled_ = false;
    if (kind_ == storage::full) A_ = block_view(q.location(), a(), m, n);
    if (kind_ == storage::band) A_ = band_view(q.location(), a(), m, n, band, lda_);
    if (kind_ == storage::packed) A_ = packed_view(q.location(), a(), n, part);
  }

  /// A diagonal of ones keeps repeated solves and products away from subnormal numbers.
  void fill_matrix() {
    const auto [below, above] = A_.band();
    const auto fill_line = [&](T value, index_t first, index_t count, index_t stride) {
      fill(q, value, vector_view(q.location(), a() + first, count, stride));
    };
    fill_random(q, 1, array_.view());
    scale(q, shape_.is_dominant ? 1.0 / std::max<index_t>({below, above, 1}) : 1e-9, array_.view());
    if (kind_ == storage::full) fill_line(1, 0, std::min(m, n), lda_ + 1);
    if (kind_ == storage::band) fill_line(1, above, n, lda_);
    if (!shape_.is_dominant) fill_line(-1, below > 0 ? above + 1 : above - 1, n, lda_);
    for (index_t j = 0; kind_ == storage::packed && j < n; ++j) {
      fill_line(1, j + j * (below > 0 ? 2 * n - j - 1 : j + 1) / 2, 1, 1);
    }
    is_filled_ = true;
  }

  T* a() { return array_.data() + shape_.offset; }
  matrix_view<T> applied(operation op) const {
    return op == operation::none ? A_ : conjugate_transposed(A_);
  }
  vector_view<T> part_of(vector<T>& x, index_t size) const {
    return {q.location(), x.data() + shape_.offset, size, inc};
  }

  harness& run_;
  std::string suite_;
  const Blas& blas_;
  level2_shape shape_;
  storage kind_;

  queue& q = run_.q;
  const int m = shape_.rows, n = shape_.cols, inc = shape_.increment;
  alignas(16) const T alpha = 0.75, beta = 0.5;  // as cuBLAS aligns complex numbers
  const real_t<T> real_alpha = 0.75;

  vector<T> x_{q, index_t{std::max(m, n)} * inc + shape_.offset}, y_{q, x_.size()};
  buffer<T> array_;
  matrix_view<T> A_;
  int lda_ = 0;
  index_t elements_ = 0;
  bool is_filled_ = false;
};

/// Every routine that suits the shape. Types other than double take only the lower triangle.
template <scalar T, class Blas>
void time_level2(harness& run, const std::string& suite, const Blas& blas,
                 const level2_shape& shape) {
  const bool is_square = shape.rows == shape.cols;
  for (const storage kind : {storage::full, storage::packed, storage::band}) {
    if ((kind == storage::band) != (shape.k >= 0)) continue;
    level2_case<T, Blas> c(run, suite, blas, shape, kind);
    if (kind != storage::packed && shape.is_dominant) c.time_general();
    if (is_square) c.time_triangle(triangle::lower);
    if (is_square && std::is_same_v<T, double>) c.time_triangle(triangle::upper);
  }
}

}  // namespace krylite::bench
