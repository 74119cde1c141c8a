#include "host_matrix.hpp"
#include "wrapped_operator.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Cg);

template <class T>
struct solution : solve_result {
  std::vector<T> x;
  /// From the reference product.
  double true_residual = 0;
};

template <class T>
solution<T> solve(queue& q, const host_matrix<T>& A, const std::vector<T>& b,
                  const solve_options& options = {}, std::vector<T> guess = {}) {
  guess.resize(b.size());
  const vector<T> rhs(q, b);
  vector<T> x(q, guess);
  solution<T> result{cg(q, A.on(q), rhs, x, options), to_host(q, x)};
  long double rr = 0, bb = 0;
  const std::vector<expected> Ax = A.times(result.x);
  for (std::size_t i = 0; i < b.size(); ++i) {
    rr += std::norm(exact(b[i]) - Ax[i].value);
    bb += std::norm(exact(b[i]));
  }
  result.true_residual = static_cast<double>(std::sqrt(rr / bb));
  return result;
}

template <class T>
std::vector<T> times_ones(const host_matrix<T>& A) {
  std::vector<T> b;
  for (const expected& row : A.times(std::vector<T>(A.cols, 1)))
    b.push_back(static_cast<T>(row.value.real()));
  return b;
}

host_matrix<double> diagonal_matrix(const std::vector<double>& d) {
  host_matrix<double> A{std::ssize(d)};
  for (const double value : d) {
    A.add(static_cast<int>(A.rows()), value);
    A.end_row();
  }
  return A;
}

TEST_P(Cg, SolvesEveryDefiniteGenerator) {
  for_each_scalar([&]<class T>(T) {
    for (const generator_info& g : generators()) {
      if (!g.positive_definite) continue;
      const auto A = fetch(host, generate<T>(host, g.name, 6));
      const auto s = solve(q, A, random_values<T>(A.rows(), 1));
      const double tolerance = sizeof(real_t<T>) == 4 ? 1e-4 : 1e-8;
      EXPECT_TRUE(s.converged()) << g.name;
      EXPECT_LE(s.residual, tolerance) << g.name;
      EXPECT_NEAR(s.true_residual, s.residual, tolerance / 4) << g.name;
    }
  });
}

TEST_P(Cg, TakesAsManyIterationsAsThereAreEigenvalues) {
  const auto A = diagonal_matrix({1, 2, 3, 1, 2, 3});
  const std::vector<double> b(6, 1);
  EXPECT_EQ(solve(q, A, b, {.preconditioner = preconditioner::none}).iterations, 3);
  EXPECT_EQ(solve(q, A, b).iterations, 1);
}

TEST_P(Cg, NegativeDefinite) {
  auto A = second_difference<double>(50);
  for (double& value : A.values) value = -value;
  EXPECT_LE(solve(q, A, random_values<double>(50, 1)).true_residual, 1e-8);
}

TEST_P(Cg, ExtremeRightHandSides) {
  const auto expect_scaled = [&]<class T>(T unit) {
    const auto s = solve<T>(q, second_difference<T>(2), {3 * unit, 4 * unit});
    EXPECT_TRUE(s.converged()) << unit;
    EXPECT_NEAR(s.x[0] / unit, 10.0 / 3, 1e-5) << unit;
  };
  for (const float unit : {1e20F, 1e-30F}) expect_scaled(unit);
  for (const double unit : {1e250, 1e-250}) expect_scaled(unit);
}

TEST_P(Cg, RecurrenceAloneIsNotSuccess) {
  const auto s =
      solve(q, second_difference<float>(1000), std::vector(1000, 1.0F / 3), {.tolerance = 1e-6});
  EXPECT_EQ(s.reason, stop_reason::stagnation);
  EXPECT_LT(s.iterations, 10'000);
  EXPECT_LT(s.true_residual, 0.1);
}

TEST_P(Cg, ImpossibleToleranceStopsEarly) {
  const auto s =
      solve(q, second_difference<double>(40), random_values<double>(40, 1), {.tolerance = 0});
  EXPECT_EQ(s.reason, stop_reason::stagnation);
  EXPECT_LT(s.true_residual, 1e-13);
}

TEST_P(Cg, NothingToDo) {
  const auto A = second_difference<double>(3);
  for (const auto& s :
       {solve(q, A, {0, 0, 0}, {}, {1, 2, 3}), solve(q, A, {1, 0, 1}, {}, {1, 1, 1}),
        solve(q, A, {1, 0, 1}, {.absolute_tolerance = 2}), solve<double>(q, {}, {})}) {
    EXPECT_TRUE(s.converged());
    EXPECT_EQ(s.iterations, 0);
    EXPECT_TRUE(std::isfinite(s.residual));
  }
  EXPECT_THAT(solve(q, A, {0, 0, 0}, {}, {1, 2, 3}).x, Each(0));
}

TEST_P(Cg, PenaltyRowsDoNotEndTheSolve) {
  auto A = fetch(host, generate<double>(host, "poisson3d", 30));
  for (int k = 0; k < A.offsets[900]; ++k) A.values[k] += A.values[k] > 0 ? 1e30 : 0;
  const auto s = solve(q, A, times_ones(A));
  EXPECT_TRUE(s.converged());
  EXPECT_NEAR(s.iterations, 100, 25);
  EXPECT_THAT(s.x, Each(testing::DoubleNear(1, 1e-6)));
}

TEST_P(Cg, InconsistentSingularSystemGivesAModerateIterate) {
  auto cube = fetch(host, generate<double>(host, "poisson3d", 16));
  for (auto A : {cube, second_difference<double>(200)}) {
    for (index_t i = 0; i < A.rows(); ++i) {
      for (int k = A.offsets[i]; k < A.offsets[i + 1]; ++k) {
        if (A.columns[k] == i) A.values[k] = A.offsets[i + 1] - A.offsets[i] - 1;
      }
    }
    std::vector<double> b;
    for (const expected& row : A.times(random_values<double>(A.rows(), 1)))
      b.push_back(static_cast<double>(row.value.real()) + 1e-6);
    const auto s = solve(q, A, b);
    EXPECT_EQ(s.reason, stop_reason::stagnation);
    EXPECT_LT(s.iterations, 1000);
    EXPECT_LT(s.true_residual, 1e-3);
    EXPECT_NEAR(s.residual, s.true_residual, 1e-10);
    EXPECT_THAT(s.x, Each(testing::DoubleNear(0, 10)));
  }
}

TEST_P(Cg, NamesItsReason) {
  const auto A = second_difference<double>(100);
  const std::vector<double> b = random_values<double>(100, 1);
  for (const int limit : {0, 3, 40}) {
    const auto s = solve(q, A, b, {.max_iterations = limit});
    EXPECT_EQ(s.reason, stop_reason::iteration_limit);
    EXPECT_EQ(s.iterations, limit);
    EXPECT_LE(s.residual, 1);
    EXPECT_NEAR(s.residual, s.true_residual, 1e-12);
  }

  auto shifted = A;
  for (double& value : shifted.values) value = value > 0 ? 0.5 : value;
  EXPECT_EQ(solve(q, shifted, b).reason, stop_reason::indefinite);
  EXPECT_EQ(solve<double>(q, {2, {0, 1, 2}, {1, 0}, {1, 1}}, {1, 0}).reason,
            stop_reason::indefinite);

  EXPECT_EQ(solve(q, diagonal_matrix({1, nan}), {1, 1}).reason, stop_reason::non_finite_input);
  EXPECT_EQ(solve(q, diagonal_matrix({1, 1}), {1, inf}).reason, stop_reason::non_finite_input);
  EXPECT_EQ(solve(q, diagonal_matrix({1, 1}), {1, 1}, {}, {nan, 0}).reason,
            stop_reason::non_finite_input);
}

TEST_P(Cg, ZeroOnTheDiagonalIsNotDividedBy) {
  const auto s = solve(q, diagonal_matrix({2, 0}), {4, 0});
  EXPECT_TRUE(s.converged());
  EXPECT_THAT(s.x, ElementsAre(testing::DoubleEq(2), 0));
}

TEST_P(Cg, ReportsProgress) {
  std::vector<solve_progress> seen;
  const auto s = solve(q, second_difference<double>(200), std::vector(200, 1.0),
                       {.progress = [&](const solve_progress& now) { seen.push_back(now); }});
  ASSERT_GT(seen.size(), 2);
  EXPECT_EQ(seen.back().iterations, s.iterations);
  EXPECT_LE(seen.back().residual, 1e-8);
}

/// One of two ranks that hold the same block of a block-diagonal matrix, so every sum doubles.
class twin_rank final : public wrapped_operator<double> {
 public:
  using wrapped_operator::wrapped_operator;

  bool distributed() const override { return true; }
  void sum_over_ranks(queue& q, vector_view<double> sums) const override {
    axpby(q, 1, sums, 1, sums);
  }

  void apply(queue& q, block_view<const double> x, block_view<double> y,
             const epilogue<double>& steps) const override {
    wrapped_operator::apply(q, x, y, steps);
    sum_over_ranks(q, steps.dot_xy);
  }
};

TEST_P(Cg, RunsOnAnyOperator) {
  const csr_matrix<double> A = generate<double>(q, "poisson3d", 8);
  const vector<double> b(q, A.rows(), 1);
  const auto iterations = [&](const linear_operator<double>& op) {
    block<double> x(q, A.rows(), 2, layout::row_major);
    const solve_result result = cg(q, op, b, x.view().column(1));
    EXPECT_TRUE(result.converged());
    return result.iterations;
  };
  EXPECT_EQ(iterations(wrapped_operator<double>(A)), iterations(A));
  EXPECT_EQ(iterations(twin_rank(A)), iterations(A));
}

TEST_P(Cg, RefusesBadArguments) {
  const csr_matrix<double> A = second_difference<double>(2).on(q);
  vector<double> b(q, 2), x(q, 2), three(q, 3);
  EXPECT_ERROR(cg(q, random_matrix<double>({1, 1}, 3).on(q), b, x), invalid_argument,
               "A is 2x3, but must be square");
  EXPECT_ERROR(cg(q, A, three, x), invalid_argument, "b has 3 rows");
  EXPECT_ERROR(cg(q, A, x, x), invalid_argument, "x overlaps b");
  EXPECT_ERROR(cg(q, A, b, x, {.tolerance = -1}), invalid_argument, "tolerance");
  EXPECT_ERROR(cg(q, A, b, x, {.tolerance = nan}), invalid_argument, "tolerance");
  EXPECT_ERROR(cg(q, A, b, x, {.max_iterations = -1}), invalid_argument, "max_iterations");
}

}  // namespace
}  // namespace krylite::test
