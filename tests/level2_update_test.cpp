#include "placed_matrix.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(RankUpdate);

TEST_P(RankUpdate, General) {
  for_each_scalar([&]<class T>(T) {
    for (const auto& [m, n] :
         {std::pair{0, 3}, {3, 0}, {1, 1}, {1, 70}, {3, 2051}, {9001, 3}, {257, 41}}) {
      for (const arrangement& how : arrangements_of(storage::full)) {
        SCOPED_TRACE(testing::Message() << m << "x" << n << ", " << how);
        placed_matrix<T> A(q, {m, n, -n, m}, how);
        placed_vector<T> x(q, m, how, 1), y(q, n, how, 2);
        const T alpha = number<T>(0.5, -2);
        const bool conjugates = (how.order == layout::row_major) == (m % 2 == n % 3);
        if (conjugates) matrix_rank_1_update_c(q, alpha, x.view(), y.view(), A.view());
        if (!conjugates) matrix_rank_1_update(q, alpha, x.view(), y.view(), A.view());
        EXPECT_TRUE(A.holds([&](index_t i, index_t j) {
          return sum_of({A(i, j), exact(alpha) * x[i] * (conjugates ? std::conj(y[j]) : y[j])});
        }));
      }
    }
  });
}

TEST_P(RankUpdate, Symmetric) {
  for_each_triangle({{0}, {1}, {2}, {37}, {290}}, [&]<class T>(T, int n, int width, triangle part,
                                                               arrangement how) {
    placed_matrix<T> A(q, live_part::of(n, width, part), how), B(q, A.live, how);
    placed_vector<T> x(q, n, how, 1), y(q, n, how, 2);
    const T alpha = number<T>(0.5, -2);
    const exact a = alpha;
    symmetric_matrix_rank_1_update(q, alpha, x.view(), A.view(), part);
    symmetric_matrix_rank_2_update(q, alpha, x.view(), y.view(), B.view(), part);
    EXPECT_TRUE(A.holds([&](index_t i, index_t j) { return sum_of({A(i, j), a * x[i] * x[j]}); }));
    EXPECT_TRUE(B.holds(
        [&](index_t i, index_t j) { return sum_of({B(i, j), a * x[i] * y[j], a * y[i] * x[j]}); }));
  });
}

TEST_P(RankUpdate, Hermitian) {
  for_each_triangle({{1}, {2}, {37}, {290}}, [&]<class T>(T, int n, int width, triangle part,
                                                          arrangement how) {
    const auto spoil_diagonal = [](index_t i, index_t j, T a) {
      return i == j ? number<T>(std::real(a), nan) : a;
    };
    placed_matrix<T> A(q, live_part::of(n, width, part), how, spoil_diagonal);
    placed_matrix<T> B(q, A.live, how, spoil_diagonal);
    placed_vector<T> x(q, n, how, 1), y(q, n, how, 2);
    const T alpha = number<T>(0.5, -2);
    const exact a = alpha;
    const auto old = [&](index_t i, index_t j) { return i == j ? A(i, j).real() : A(i, j); };
    const vector<real_t<T>> real_alpha(q, 1, -3);
    hermitian_matrix_rank_1_update(q, real_alpha, x.view(), A.view(), part);
    hermitian_matrix_rank_2_update(q, alpha, x.view(), y.view(), B.view(), part);
    EXPECT_TRUE(A.holds(
        [&](index_t i, index_t j) { return sum_of({old(i, j), -3.0L * x[i] * std::conj(x[j])}); }));
    EXPECT_TRUE(B.holds([&](index_t i, index_t j) {
      return sum_of({old(i, j), a * x[i] * std::conj(y[j]), std::conj(a) * y[i] * std::conj(x[j])});
    }));
  });
}

// Here a GPU's blocks start on cache lines, and its threads take several batches of columns.
TEST_P(RankUpdate, Large) {
  const auto check = [&]<class T>(T, arrangement how, triangle part) {
    const int n = 2901;
    placed_matrix<T> A(q, live_part::of(n, n - 1, part), how);
    placed_vector<T> x(q, n, how, 1), y(q, n, how, 2);
    hermitian_matrix_rank_2_update(q, 1, x.view(), y.view(), A.view(), part);
    EXPECT_TRUE(A.holds([&](index_t i, index_t j) {
      return sum_of(
          {i == j ? A(i, j).real() : A(i, j), x[i] * std::conj(y[j]), y[i] * std::conj(x[j])});
    }));
  };
  check(float{}, {storage::packed}, triangle::lower);
  check(complex128{}, {storage::packed, layout::row_major, true, true}, triangle::upper);
  check(double{}, {.kind = storage::full, .spacing = -2}, triangle::upper);
  check(std::complex<float>{}, {storage::full, layout::row_major}, triangle::lower);
}

}  // namespace
}  // namespace krylite::test
