// Level 2 of CBLAS on krylite, for Netlib's testers alone. Each call moves its arrays, gaps and
// all, to the device that KRYLITE_TEST_DEVICE names, and moves them back.
#include <algorithm>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include <krylite/krylite.hpp>

namespace krylite::test {
namespace {

enum constant { row_major = 101, no_transpose = 111, transpose = 112, upper = 121, unit = 132 };

queue& test_queue() {
  static queue q(std::getenv("KRYLITE_TEST_DEVICE") == std::string("gpu") ? device::gpu()
                                                                          : device::cpu());
  return q;
}

/// Reports at exit how often each routine was called.
struct call_counts : std::map<std::string, long> {
  ~call_counts() {
    for (const auto& [name, count] : *this) std::fprintf(stderr, "%s %ld\n", name.c_str(), count);
  }
} calls;

layout layout_of(int order) {
  return order == row_major ? layout::row_major : layout::column_major;
}
triangle triangle_of(int uplo) { return uplo == upper ? triangle::upper : triangle::lower; }
diagonal diagonal_of(int diag) { return diag == unit ? diagonal::unit : diagonal::stored; }

/// The arrays of one call. Inputs are written back too, so a tester sees any change to them.
template <class T>
class operands {
 public:
  operands() = default;
  operands(const operands&) = delete;
  ~operands() {
    for (auto& [host, copied] : arrays_) copy(q, copied.view().subvector(0, host.size()), host);
  }

  vector_view<T> strided(const T* x, int n, int increment) {
    const int reach = std::max(n - 1, 0) * std::abs(increment);
    T* const data = move_over(x, n == 0 ? 0 : reach + 1);
    return {q.location(), increment < 0 ? data + reach : data, n, increment};
  }

  matrix_view<T> full(int order, int m, int n, const T* A, int lda) {
    const bool by_rows = order == row_major;
    const int size = m == 0 || n == 0 ? 0 : ((by_rows ? m : n) - 1) * lda + (by_rows ? n : m);
    return block_view(q.location(), move_over(A, size), m, n, by_rows ? lda : 1, by_rows ? 1 : lda);
  }

  matrix_view<T> band(int order, int m, int n, int kl, int ku, const T* A, int lda) {
    // The testers do not allocate lines that lie wholly outside the band.
    const int lines = order == row_major ? std::min(m, n + kl) : std::min(n, m + ku);
    T* const data = move_over(A, m == 0 || n == 0 ? 0 : lda * lines, lda * std::max(m, n));
    return band_view(q.location(), data, m, n, {kl, ku}, lda, layout_of(order));
  }

  matrix_view<T> half_band(int order, int uplo, int n, int k, const T* A, int lda) {
    return band(order, n, n, uplo == upper ? 0 : k, uplo == upper ? k : 0, A, lda);
  }

  matrix_view<T> packed(int order, int uplo, int n, const T* A) {
    return packed_view(q.location(), move_over(A, n * (n + 1) / 2), n, triangle_of(uplo),
                       layout_of(order));
  }

  void general(matrix_view<T> A, int trans, T alpha, const T* x, int incx, T beta, T* y, int incy) {
    if (A.rows() == 0 || A.cols() == 0) return;
    A = apply(trans, A);
    matrix_vector_product(q, A, strided(x, A.cols(), incx), strided(y, A.rows(), incy),
                          {alpha, beta});
  }

  void mirrored(matrix_view<T> A, int uplo, T alpha, const T* x, int incx, T beta, T* y, int incy) {
    const auto product = real_scalar<T> ? symmetric_matrix_vector_product<matrix_view<T>&>
                                        : hermitian_matrix_vector_product<matrix_view<T>&>;
    product(q, A, triangle_of(uplo), strided(x, A.rows(), incx), strided(y, A.rows(), incy),
            {alpha, beta});
  }

  void multiply(matrix_view<T> A, int uplo, int trans, int diag, T* x, int incx) {
    triangular_matrix_vector_product(q, apply(trans, A), triangle_after(trans, uplo),
                                     diagonal_of(diag), strided(x, A.rows(), incx));
  }

  void solve(matrix_view<T> A, int uplo, int trans, int diag, T* x, int incx) {
    triangular_matrix_vector_solve(q, apply(trans, A), triangle_after(trans, uplo),
                                   diagonal_of(diag), strided(x, A.rows(), incx));
  }

  void outer(matrix_view<T> A, conjugation of_y, T alpha, const T* x, int incx, const T* y,
             int incy) {
    const auto update = of_y == conjugation::none ? matrix_rank_1_update<matrix_view<T>&>
                                                  : matrix_rank_1_update_c<matrix_view<T>&>;
    update(q, alpha, strided(x, A.rows(), incx), strided(y, A.cols(), incy), A);
  }

  void rank_1(matrix_view<T> A, int uplo, real_t<T> alpha, const T* x, int incx) {
    if constexpr (real_scalar<T>) {
      symmetric_matrix_rank_1_update(q, alpha, strided(x, A.rows(), incx), A, triangle_of(uplo));
    } else {
      hermitian_matrix_rank_1_update(q, alpha, strided(x, A.rows(), incx), A, triangle_of(uplo));
    }
  }

  void rank_2(matrix_view<T> A, int uplo, T alpha, const T* x, int incx, const T* y, int incy) {
    const auto update = real_scalar<T> ? symmetric_matrix_rank_2_update<matrix_view<T>&>
                                       : hermitian_matrix_rank_2_update<matrix_view<T>&>;
    update(q, alpha, strided(x, A.rows(), incx), strided(y, A.rows(), incy), A, triangle_of(uplo));
  }

 private:
  static matrix_view<T> apply(int trans, matrix_view<T> A) {
    return trans == no_transpose ? A : trans == transpose ? transposed(A) : conjugate_transposed(A);
  }

  static triangle triangle_after(int trans, int uplo) {
    return (uplo == upper) == (trans == no_transpose) ? triangle::upper : triangle::lower;
  }

  T* move_over(const T* data, int size, int room = 0) {
    const vector_view host(device::cpu(), const_cast<T*>(data), size);
    buffer<T>& copied = arrays_.emplace_back(host, buffer<T>(q, std::max(size, room))).second;
    copy(q, host, copied.view().subvector(0, size));
    return copied.data();
  }

  queue& q = test_queue();
  std::vector<std::pair<vector_view<T>, buffer<T>>> arrays_;
};

/// CBLAS passes a real coefficient by value, and a complex one by address.
template <class T>
using passed = std::conditional_t<real_scalar<T>, T, const T*>;

template <class T>
T value(T number) {
  return number;
}
template <class T>
T value(const T* number) {
  return *number;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and parameter lists
#define ROUTINE(T, name, parameters, call)  \
  extern "C" void cblas_##name parameters { \
    ++calls["cblas_" #name];                \
    operands<T> on;                         \
    on.call;                                \
  }

#define TRIANGULAR_ROUTINES(T, p, suffix, action)                                                  \
  ROUTINE(T, p##tr##suffix,                                                                        \
          (int order, int uplo, int trans, int diag, int n, T* A, int lda, T* x, int incx),        \
          action(on.full(order, n, n, A, lda), uplo, trans, diag, x, incx))                        \
  ROUTINE(T, p##tb##suffix,                                                                        \
          (int order, int uplo, int trans, int diag, int n, int k, T* A, int lda, T* x, int incx), \
          action(on.half_band(order, uplo, n, k, A, lda), uplo, trans, diag, x, incx))             \
  ROUTINE(T, p##tp##suffix,                                                                        \
          (int order, int uplo, int trans, int diag, int n, T* A, T* x, int incx),                 \
          action(on.packed(order, uplo, n, A), uplo, trans, diag, x, incx))

#define OUTER_ROUTINE(T, name, of_y)                                                             \
  ROUTINE(                                                                                       \
      T, name,                                                                                   \
      (int order, int m, int n, passed<T> alpha, T* x, int incx, T* y, int incy, T* A, int lda), \
      outer(on.full(order, m, n, A, lda), conjugation::of_y, value<T>(alpha), x, incx, y, incy))

/// `p` is the type's letter, and `sy`, `sb` and `sp` start the names for the three storages.
#define ROUTINES(T, p, sy, sb, sp)                                                               \
  ROUTINE(T, p##gemv,                                                                            \
          (int order, int trans, int m, int n, passed<T> alpha, T* A, int lda, T* x, int incx,   \
           passed<T> beta, T* y, int incy),                                                      \
          general(on.full(order, m, n, A, lda), trans, value<T>(alpha), x, incx, value<T>(beta), \
                  y, incy))                                                                      \
  ROUTINE(T, p##gbmv,                                                                            \
          (int order, int trans, int m, int n, int kl, int ku, passed<T> alpha, T* A, int lda,   \
           T* x, int incx, passed<T> beta, T* y, int incy),                                      \
          general(on.band(order, m, n, kl, ku, A, lda), trans, value<T>(alpha), x, incx,         \
                  value<T>(beta), y, incy))                                                      \
  ROUTINE(T, p##sy##mv,                                                                          \
          (int order, int uplo, int n, passed<T> alpha, T* A, int lda, T* x, int incx,           \
           passed<T> beta, T* y, int incy),                                                      \
          mirrored(on.full(order, n, n, A, lda), uplo, value<T>(alpha), x, incx, value<T>(beta), \
                   y, incy))                                                                     \
  ROUTINE(T, p##sb##mv,                                                                          \
          (int order, int uplo, int n, int k, passed<T> alpha, T* A, int lda, T* x, int incx,    \
           passed<T> beta, T* y, int incy),                                                      \
          mirrored(on.half_band(order, uplo, n, k, A, lda), uplo, value<T>(alpha), x, incx,      \
                   value<T>(beta), y, incy))                                                     \
  ROUTINE(T, p##sp##mv,                                                                          \
          (int order, int uplo, int n, passed<T> alpha, T* A, T* x, int incx, passed<T> beta,    \
           T* y, int incy),                                                                      \
          mirrored(on.packed(order, uplo, n, A), uplo, value<T>(alpha), x, incx, value<T>(beta), \
                   y, incy))                                                                     \
  TRIANGULAR_ROUTINES(T, p, mv, multiply)                                                        \
  TRIANGULAR_ROUTINES(T, p, sv, solve)                                                           \
  ROUTINE(T, p##sy##r,                                                                           \
          (int order, int uplo, int n, real_t<T> alpha, T* x, int incx, T* A, int lda),          \
          rank_1(on.full(order, n, n, A, lda), uplo, alpha, x, incx))                            \
  ROUTINE(T, p##sp##r, (int order, int uplo, int n, real_t<T> alpha, T* x, int incx, T* A),      \
          rank_1(on.packed(order, uplo, n, A), uplo, alpha, x, incx))                            \
  ROUTINE(T, p##sy##r2,                                                                          \
          (int order, int uplo, int n, passed<T> alpha, T* x, int incx, T* y, int incy, T* A,    \
           int lda),                                                                             \
          rank_2(on.full(order, n, n, A, lda), uplo, value<T>(alpha), x, incx, y, incy))         \
  ROUTINE(T, p##sp##r2,                                                                          \
          (int order, int uplo, int n, passed<T> alpha, T* x, int incx, T* y, int incy, T* A),   \
          rank_2(on.packed(order, uplo, n, A), uplo, value<T>(alpha), x, incx, y, incy))
// NOLINTEND(bugprone-macro-parentheses)

ROUTINES(float, s, sy, sb, sp)
ROUTINES(double, d, sy, sb, sp)
ROUTINES(std::complex<float>, c, he, hb, hp)
ROUTINES(std::complex<double>, z, he, hb, hp)
OUTER_ROUTINE(float, sger, none)
OUTER_ROUTINE(double, dger, none)
OUTER_ROUTINE(std::complex<float>, cgeru, none)
OUTER_ROUTINE(std::complex<float>, cgerc, conjugate)
OUTER_ROUTINE(std::complex<double>, zgeru, none)
OUTER_ROUTINE(std::complex<double>, zgerc, conjugate)

}  // namespace krylite::test

extern "C" {
int RowMajorStrg = 0;  // the testers expect it of a CBLAS
}
