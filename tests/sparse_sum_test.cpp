#include "algebra_reference.hpp"
#include "formats.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(SparseSum);

/// Of the first sum, and of an update from other arrays.
template <class T>
void expect_sum(queue& q, const host_matrix<T>& A, const host_matrix<T>& B) {
  const T alpha = number<T>(-1.5, 0.5), beta = number<T>(0.25, 2);
  sparse_sum<T> C(q, alpha, A.on(q), beta, B.with_wide_offsets(q));
  EXPECT_TRUE(sum_of(exact(alpha), A, exact(beta), B).matches(q, C.matrix()));

  const host_matrix<T> new_B = with_new_values(B);
  const vector<T> two(q, 1, 2), three(q, 1, 3);
  C.update(q, two, A.with_wide_offsets(q), three, new_B.on(q));
  EXPECT_TRUE(sum_of(2, A, 3, new_B).matches(q, C.matrix()));
}

TEST_P(SparseSum, SortsAndMergesDuplicates) {
  const host_matrix<double> A{3, {0, 2}, {2, 0}, {1, 2}};
  const host_matrix<double> B{3, {0, 3}, {0, 2, 2}, {10, 20, 30}};
  EXPECT_EQ(fetch(q, add(q, A.on(q), B.on(q))), (host_matrix<double>{3, {0, 2}, {0, 2}, {12, 51}}));
}

TEST_P(SparseSum, KeepsCancelledZeros) {
  const csr_matrix<double> A = second_difference<double>(100).on(q);
  const host_matrix<double> C = fetch(q, add(q, 1, A, -1, A));
  EXPECT_EQ(C.columns, fetch(q, A).columns);
  EXPECT_THAT(C.values, Each(0));
}

TEST_P(SparseSum, AFactorReachesOnlyItsOwnEntries) {
  const host_matrix<double> A{2, {0, 1}, {0}, {1}}, B{2, {0, 1}, {1}, {2}};
  EXPECT_THAT(fetch(q, add(q, inf, A.on(q), 3, B.on(q))).values, ElementsAre(inf, 6));
}

TEST_P(SparseSum, EmptyOperands) {
  const csr_view<double> absent(q.location(), 2, 2, 0, nullptr, nullptr, nullptr);
  const host_matrix<double> sorted{2, {0, 0, 2}, {0, 1}, {1, 2}};
  const host_matrix<double> unsorted{2, {0, 0, 2}, {1, 0}, {2, 1}};
  for (const auto& A : {sorted, unsorted}) {
    EXPECT_EQ(fetch(q, add(q, absent, A.on(q))), sorted);
    EXPECT_EQ(fetch(q, add(q, A.on(q), absent)), sorted);
  }
  EXPECT_EQ(fetch(q, add(q, absent, absent)), (host_matrix<double>{2, {0, 0, 0}}));
  expect_sum(q, host_matrix<double>{3}, host_matrix<double>{3});
  expect_sum(q, host_matrix<double>{0, {0, 0}}, host_matrix<double>{0, {0, 0}});
}

TEST_P(SparseSum, SkewedRows) {
  for_each_scalar([&]<class T>(T) {
    std::vector<int> lengths = skewed_lengths(500, 1);
    lengths[500 / 3] = 7000;
    lengths[7] = 100;
    lengths[8] = 400;
    const auto A = random_matrix<T>(lengths, 20'000, 1), B = random_matrix<T>(lengths, 20'000, 2);
    expect_sum(q, A, B);
    expect_sum(q, stacked(A, 8, 20'000), stacked(B, 8, 20'000));
    expect_sum(q, in_order(A), in_order(B));
    expect_sum(q, in_order(A), in_order(A));
  });
}

TEST_P(SparseSum, ArbitraryMatrices) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    const host_matrix<double> A = arbitrary_matrix<double>(seed);
    host_matrix<double> B = arbitrary_matrix<double>(1000 + seed);
    B.cols = A.cols;
    B.offsets.resize(A.offsets.size(), B.offsets.back());
    B.columns.resize(B.offsets.back());
    B.values.resize(B.offsets.back());
    for (std::int32_t& column : B.columns) column %= static_cast<int>(B.cols);
    expect_sum(q, in_order(A), seed % 4 == 0 ? B : in_order(B));
  }
}

TEST_P(SparseSum, OneColumnOutOfOrderIsFoundAnywhere) {
  const auto A = in_order(random_matrix<double>({50, 0, 3, 40}, 80, 1));
  for (const auto& B : {A, in_order(random_matrix<double>({20, 1, 0, 70}, 80, 2))}) {
    for (std::size_t k = 1; k < A.columns.size(); ++k) {
      SCOPED_TRACE(k);
      host_matrix<double> swapped = A, repeated = A;
      std::swap(swapped.columns[k - 1], swapped.columns[k]);
      repeated.columns[k] = repeated.columns[k - 1];
      for (const auto& bad : {swapped, repeated}) {
        EXPECT_TRUE(sum_of(1, bad, 1, B).matches(q, add(q, bad.on(q), B.on(q))));
        EXPECT_TRUE(sum_of(1, B, 1, bad).matches(q, add(q, B.on(q), bad.on(q))));
      }
    }
  }
}

TEST_P(SparseSum, LongRunsOfEmptyRows) {
  std::vector<int> lengths(300'000);
  for (std::size_t i = 1; i < lengths.size(); i += i / 2 + 1) lengths[i] = 2;
  const auto A = in_order(random_matrix<double>(lengths, max_sparse_dimension, 1));
  std::ranges::reverse(lengths);
  auto B = in_order(random_matrix<double>(lengths, max_sparse_dimension, 2));
  B.columns.back() = max_sparse_dimension - 1;
  expect_sum(q, A, B);
}

TEST_P(SparseSum, BadArgumentsAreErrors) {
  const csr_matrix<double> A = second_difference<double>(2).on(q);
  const csr_matrix<double> B = second_difference<double>(3).on(q);
  EXPECT_ERROR(add(q, A, B), invalid_argument, "add: A is 2x2 but B is 3x3");
  sparse_sum<double> C(q, 1, A, 1, A);
  EXPECT_ERROR(C.update(q, 1, B, 1, A), invalid_argument, "update: A is 3x3 with 7 entries");
  EXPECT_ERROR(C.update(q, 1, A, 1, C.matrix()), invalid_argument, "the result overlaps B");
}

}  // namespace
}  // namespace krylite::test
