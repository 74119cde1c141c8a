#include <thread>

#include "placed_matrix.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(TriangularSolve);

/// Solves, and checks that each row's residual is a few roundings of that row's terms. That is the
/// backward error of substitution, and holds whatever the condition of A.
template <class T>
void check_solve(queue& q, placed_matrix<T>& A, triangle part, diagonal d, arrangement how) {
  const index_t n = A.live.rows;
  placed_vector<T> b(q, n, how, 1), solution(q, n, how, 2);
  triangular_matrix_vector_solve(q, A.view(), part, d, b.view(), solution.view());
  const std::vector<T> x = to_host(q, solution.view());
  EXPECT_TRUE(solution.holds([&](index_t i, index_t) { return sum_of({exact(x[i])}); }));

  std::vector<expected> Ax(n);
  A.live.for_each([&](index_t i, index_t j) { Ax[i].add(A(i, j) * exact(x[j])); });
  for (index_t i = 0; i < n && d == diagonal::unit; ++i) Ax[i].add(x[i]);
  EXPECT_TRUE(near(to_host(q, b.view()), Ax, 4 + std::sqrt(A.live.last - A.live.first + 1) / 2));

  triangular_matrix_vector_solve(q, A.view(), part, d, b.view());
  EXPECT_TRUE(same_bits(to_host(q, b.view()), x)) << "in place";
}

void check_dominant(queue& q, std::initializer_list<square> sizes) {
  for_each_triangle(sizes, [&]<class T>(T, int n, int width, triangle part, arrangement how) {
    const diagonal d = how.is_transposed == (n % 2 == 0) ? diagonal::unit : diagonal::stored;
    placed_matrix<T> A(q, live_part::of(n, width, part, d), how, [&](index_t i, index_t j, T a) {
      return i == j ? a + number<T>(2.5, -1) : a / number<T>(width + 1);
    });
    check_solve(q, A, part, d, how);
  });
}

TEST_P(TriangularSolve, Full) { check_dominant(q, {{0}, {1}, {2}, {6}, {64}, {65}, {128}, {389}}); }

TEST_P(TriangularSolve, Band) {
  check_dominant(q, {{7, 0},
                     {4, 9},
                     {2049, 1},
                     {4100, 2},
                     {2051, 3},
                     {1030, 4},
                     {515, 5},
                     {514, 32},
                     {701, 200}});
}

// More blocks than a GPU runs at once, and enough for the CPU's threads.
TEST_P(TriangularSolve, Large) { check_dominant(q, {{1301}, {20'001, 9}, {300'000, 2}}); }

// Unknowns grow by many orders of magnitude, and an inverted block would lose that many digits.
TEST_P(TriangularSolve, IllConditioned) {
  for_each_triangle({{300}, {300, 2}, {300, 40}}, [&]<class T>(T, int n, int width, triangle part,
                                                               arrangement how) {
    const double size = sizeof(real_t<T>) == 8 ? 0.3 : width == 2 ? 0.8 : 3;
    placed_matrix<T> A(q, live_part::of(n, width, part), how,
                       [&](index_t i, index_t j, T a) { return i == j ? number<T>(size) : a; });
    check_solve(q, A, part, diagonal::stored, how);
  });
}

// Here a wrong guess at earlier unknowns never fades, or does so only in parts of the matrix.
TEST_P(TriangularSolve, NarrowBandsWithoutDominance) {
  for_each_triangle({{5000, 1}, {5000, 2}, {2500, 4}},
                    [&]<class T>(T, int n, int width, triangle part, arrangement how) {
                      placed_matrix<T> A(q, live_part::of(n, width, part), how,
                                         [&](index_t i, index_t j, T a) {
                                           if (i == j) return number<T>(1);
                                           if (how.is_conjugated && i / 700 % 3 == 1)
                                             return a / number<T>(8);
                                           return number<T>(std::abs(i - j) == width ? -1 : 0);
                                         });
                      check_solve(q, A, part, diagonal::stored, how);
                    });
}

// The reciprocals of this diagonal overflow, though the solution is of modest size.
TEST_P(TriangularSolve, SubnormalDiagonal) {
  for_each_scalar([&]<class T>(T) {
    const real_t<T> tiny = std::numeric_limits<real_t<T>>::min() / 64;
    for (const int width : {1, 40}) {
      const int n = 200;
      placed_matrix<T> A(q, live_part::of(n, width, triangle::lower), {storage::band},
                         [&](index_t i, index_t j, T) {
                           return i == j ? number<T>(tiny) : number<T>(i == j + 1 ? -tiny : 0);
                         });
      vector<T> x(q, n, tiny);
      triangular_matrix_vector_solve(q, A.view(), triangle::lower, diagonal::stored, x);
      std::vector<T> want(n);
      for (int i = 0; i < n; ++i) want[i] = number<T>(i + 1);
      EXPECT_EQ(to_host(q, x), want);
    }
  });
}

TEST_P(TriangularSolve, SubnormalDiagonalBesideHugeElements) {
  for (const int width : {1, 9}) {
    const int n = 10;
    placed_matrix<float> A(q, live_part::of(n, width, triangle::lower), {storage::band},
                           [](index_t i, index_t j, float) { return i == j ? 0x1p-135F : 1e35F; });
    std::vector<float> b(n);
    b.back() = 0x1p-135F;
    vector<float> x(q, b);
    triangular_matrix_vector_solve(q, A.view(), triangle::lower, diagonal::stored, x);
    EXPECT_THAT(to_host(q, x), ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 0, 1));
  }
}

// All bits set is a NaN too, and the GPU's mark of a result that is still to come.
TEST_P(TriangularSolve, AnyNaNPassesThrough) {
  for (const int width : {2, 40}) {
    const int n = 5000;
    placed_matrix<double> A(q, live_part::of(n, width, triangle::lower, diagonal::unit),
                            {storage::band}, [](index_t, index_t, double a) { return a / 64; });
    std::vector<double> b(n, 1);
    std::memset(&b[1000], 0xff, (n - 1000) * sizeof(double));
    vector<double> x(q, b);
    triangular_matrix_vector_solve(q, A.view(), triangle::lower, diagonal::unit, x);
    const std::vector<double> got = to_host(q, x);
    for (int i = 0; i < n; ++i) ASSERT_EQ(std::isnan(got[i]), i >= 1000) << i;
  }
}

// Each solve alone has more blocks than fit, so their blocks mix in no particular order.
TEST_P(TriangularSolve, SeveralQueuesAtOnce) {
  for (const int width : {2, 20}) {
    const int n = width == 2 ? 1'000'000 : 40'000;
    placed_matrix<double> A(q, live_part::of(n, width, triangle::upper, diagonal::unit),
                            {storage::band}, [](index_t, index_t, double a) { return a / 32; });
    const auto solve_often = [&](queue& own) {
      vector<double> x(own, n, 1.0);
      for (int k = 0; k < 5; ++k) {
        triangular_matrix_vector_solve(own, A.view(), triangle::upper, diagonal::unit, x);
      }
      return to_host(own, x);
    };
    const std::vector<double> alone = solve_often(q);
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        queue own(q.location());
        EXPECT_TRUE(same_bits(solve_often(own), alone));
      });
    }
  }
}

}  // namespace
}  // namespace krylite::test
