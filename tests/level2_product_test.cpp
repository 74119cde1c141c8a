#include "placed_matrix.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(DenseProduct);

/// Checks y = alpha M x + beta y, where terms(add) calls add(i, j, element) for each element of M.
template <class T, class Terms, class Multiply>
void check_product(queue& q, const live_part& shape, arrangement how, Terms terms,
                   Multiply multiply) {
  placed_vector<T> x(q, shape.cols, how, 1), y(q, shape.rows, how, 2);
  const T alpha = number<T>(0.5, -2), beta = number<T>(-3, 1);
  std::vector<expected> want(shape.rows);
  std::vector<exact> scaled(shape.cols);
  for (index_t j = 0; j < shape.cols; ++j) scaled[j] = exact(alpha) * x[j];
  for (index_t i = 0; i < shape.rows; ++i) want[i].add(exact(beta) * y[i]);
  terms([&](index_t i, index_t j, exact a) { want[i].add(a * scaled[j]); });
  multiply(x.view(), y.view(), scaling<T>{alpha, beta});
  EXPECT_TRUE(y.holds([&](index_t i, index_t) { return want[i]; }));
}

template <class T>
void check_general(queue& q, storage kind, const live_part& shape) {
  for (const arrangement& how : arrangements_of(kind)) {
    SCOPED_TRACE(testing::Message() << shape.rows << "x" << shape.cols << ", diagonals "
                                    << shape.first << " to " << shape.last << ", " << how);
    placed_matrix<T> A(q, shape, how);
    check_product<T>(
        q, shape, how,
        [&](auto add) { shape.for_each([&](index_t i, index_t j) { add(i, j, A(i, j)); }); },
        [&](auto x, auto y, auto factors) { matrix_vector_product(q, A.view(), x, y, factors); });
  }
}

void check_general(queue& q, storage kind, std::initializer_list<live_part> shapes) {
  for_each_scalar([&]<class T>(T) {
    for (const live_part& shape : shapes) check_general<T>(q, kind, shape);
  });
}

live_part full(index_t rows, index_t cols) { return {rows, cols, -cols, rows}; }

template <class T>
void check_mirrored(queue& q, int n, int width, triangle part, arrangement how) {
  const bool is_hermitian = how.order == layout::row_major || part == triangle::upper;
  placed_matrix<T> A(q, live_part::of(n, width, part), how, [&](index_t i, index_t j, T a) {
    return is_hermitian && i == j ? number<T>(std::real(a), nan) : a;
  });
  const auto terms = [&](auto add) {
    A.live.for_each([&](index_t i, index_t j) {
      const exact a = A(i, j);
      add(i, j, is_hermitian && i == j ? a.real() : a);
      if (i != j) add(j, i, is_hermitian ? std::conj(a) : a);
    });
  };
  check_product<T>(q, A.live, how, terms, [&](auto x, auto y, auto factors) {
    if (is_hermitian) return hermitian_matrix_vector_product(q, A.view(), part, x, y, factors);
    symmetric_matrix_vector_product(q, A.view(), part, x, y, factors);
  });
}

void check_mirrored(queue& q, std::initializer_list<square> sizes) {
  for_each_triangle(sizes, [&]<class T>(T, auto... each) { check_mirrored<T>(q, each...); });
}

void check_triangular(queue& q, std::initializer_list<square> sizes) {
  for_each_triangle(sizes, [&]<class T>(T, int n, int width, triangle part, arrangement how) {
    const diagonal d = how.is_transposed == (n % 2 == 0) ? diagonal::unit : diagonal::stored;
    placed_matrix<T> A(q, live_part::of(n, width, part, d), how);
    const auto terms = [&](auto add) {
      A.live.for_each([&](index_t i, index_t j) { add(i, j, A(i, j)); });
      for (index_t i = 0; i < n && d == diagonal::unit; ++i) add(i, i, 1);
    };
    check_product<T>(q, A.live, how, terms, [&](auto x, auto y, auto factors) {
      triangular_matrix_vector_product(q, A.view(), part, d, x, y, factors);

      vector<T> apart(q, n);
      triangular_matrix_vector_product(q, A.view(), part, d, x, apart);
      triangular_matrix_vector_product(q, A.view(), part, d, x);
      EXPECT_TRUE(same_bits(to_host(q, x), to_host(q, apart))) << "in place";
    });
  });
}

TEST_P(DenseProduct, General) {
  check_general(q, storage::full,
                {full(0, 0), full(3, 0), full(0, 3), full(1, 1), full(1, 300), full(300, 1),
                 full(2051, 4), full(1030, 5), full(3, 9001), full(37, 41), full(255, 257)});
}

TEST_P(DenseProduct, GeneralBand) {
  check_general(q, storage::band,
                {{0, 4, -1, 1},
                 {1, 1, -2, 3},
                 {700, 700, 0, 0},
                 {2051, 2051, -2, 2},
                 {900, 300, -1, 3},
                 {300, 900, -7, 0},
                 {50, 3, -1, 1},
                 {515, 517, -32, 32},
                 {601, 400, -150, 140}});
}

TEST_P(DenseProduct, Mirrored) {
  check_mirrored(q, {{0}, {1}, {2}, {33}, {301}, {5, 0}, {4, 9}, {2051, 2}, {515, 32}, {700, 290}});
}

TEST_P(DenseProduct, Triangular) {
  check_triangular(
      q, {{0}, {1}, {2}, {33}, {300}, {5, 0}, {6, 0}, {4, 9}, {2051, 2}, {514, 32}, {701, 290}});
}

// Past 24 MB, a GPU cuts long rows into pieces and symmetric matrices into tiles.
TEST_P(DenseProduct, LargeGeneral) {
  check_general(q, storage::full, {full(70, 9001), full(9001, 70)});
  check_general<complex128>(q, storage::full, full(70, 23'001));
  check_general(q, storage::band, {{140'001, 140'000, -1, 2}});
}

TEST_P(DenseProduct, LargeMirrored) {
  check_mirrored(q, {{2531}, {21'500, 300}, {140'001, 2}, {9001, 40}});
}

TEST_P(DenseProduct, LargeTriangular) { check_triangular(q, {{1801}, {140'000, 2}, {9001, 40}}); }

// Few enough for the race checker.
TEST_P(DenseProduct, TilesAndTallStrips) {
  check_mirrored<complex128>(q, 1601, 1600, triangle::upper, {storage::packed});
  check_mirrored<double>(q, 70'001, 2, triangle::lower, {storage::band});
  check_mirrored<float>(q, 140'001, 2, triangle::upper, {storage::band});
}

}  // namespace
}  // namespace krylite::test
