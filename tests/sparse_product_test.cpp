#include <omp.h>

#include "algebra_reference.hpp"
#include "formats.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(SparseProduct);

/// Of the first product, and of an update from other arrays.
template <class T>
void expect_product(queue& q, const host_matrix<T>& A, const host_matrix<T>& B) {
  const T alpha = number<T>(-1.5, 0.5);
  sparse_product<T> C(q, alpha, A.on(q), B.with_wide_offsets(q));
  EXPECT_TRUE(product_of(exact(alpha), A, B).matches(q, C.matrix()));
  EXPECT_FALSE(C.matrix().offsets().is_wide());

  const host_matrix<T> new_A = with_new_values(A), new_B = with_new_values(B);
  const vector<T> two(q, 1, 2);
  C.update(q, two, new_A.with_wide_offsets(q), new_B.on(q));
  EXPECT_TRUE(product_of(2, new_A, new_B).matches(q, C.matrix()));
}

/// A GPU chooses accumulators by the number of rows and their mean lengths. This tries warps, and
/// threads too. The rows of A should be short enough for one of them.
template <class T>
void expect_product_of_many_rows(queue& q, const host_matrix<T>& A, const host_matrix<T>& B) {
  host_matrix<T> tall = stacked(A, 450 / A.rows() + 1, 0);
  expect_product(q, tall, B);
  tall.cols += std::ssize(B.values);
  expect_product(q, stacked(tall, 1, 20'000), stacked(B, 1, std::ssize(B.values)));
}

/// Row i of A B has lengths[i] entries, `step` columns apart, each the sum of three terms.
template <class T>
void expect_rows_of(queue& q, const std::vector<int>& lengths, int step, int piece) {
  host_matrix<T> A, B{index_t{step} * std::ranges::max(lengths) + 7};
  for (const int length : lengths) {
    for (int copy = 0; copy < 3; ++copy) {
      for (int end = length; end > 0; end -= piece + copy) {
        for (int k = std::max(end - piece - copy, 0); k < end; ++k) B.add(7 + k * step, 1);
        A.add(static_cast<int>(B.rows()), 1);
        B.end_row();
      }
    }
    A.end_row();
  }
  A.cols = B.rows();
  const auto expect =
      std::ranges::max(lengths) < 1000 ? expect_product_of_many_rows<T> : expect_product<T>;
  expect(q, with_new_values(A), with_new_values(B));
}

/// Rows of the product range from none to ten thousand entries.
template <class T>
std::pair<host_matrix<T>, host_matrix<T>> skewed_factors() {
  std::vector<int> left = skewed_lengths(3000, 1);
  left[3000 / 3] = 1500;
  for (std::size_t i = 5; i < left.size(); i += 3) left[i] = static_cast<int>(i % 100);
  std::vector<int> right = skewed_lengths(2000, 2);
  for (int& length : right) length = std::min(length, 40);
  right[2000 / 3] = 9000;
  return {stacked(random_matrix<T>(left, 2000, 1), 1, 20'000), random_matrix<T>(right, 30'000, 2)};
}

TEST_P(SparseProduct, SortsMergesAndKeepsCancelledZeros) {
  const host_matrix<double> A{2, {0, 3, 3, 4}, {1, 0, 1, 1}, {1, 2, 1, 5}};
  const host_matrix<double> B{4, {0, 2, 5}, {3, 0, 2, 3, 2}, {1, 7, 4, -1, 6}};
  const host_matrix<double> C{4, {0, 3, 3, 5}, {0, 2, 3, 2, 3}, {14, 20, 0, 50, -5}};
  EXPECT_EQ(fetch(q, multiply(q, A.on(q), B.on(q))), C);
}

TEST_P(SparseProduct, EmptyOperands) {
  const csr_view<double> absent(q.location(), 2, 2, 0, nullptr, nullptr, nullptr);
  const csr_matrix<double> full = ones<double>(2, 2).on(q);
  const host_matrix<double> zero{2, {0, 0, 0}};
  EXPECT_EQ(fetch(q, multiply(q, absent, full)), zero);
  EXPECT_EQ(fetch(q, multiply(q, full, absent)), zero);
  expect_product(q, ones<double>(0, 3), ones<double>(3, 2));
  expect_product(q, ones<double>(2, 0), ones<double>(0, 3));
  expect_product(q, ones<double>(2, 3), ones<double>(3, 0));

  // Both have entries, but they never meet.
  const host_matrix<double> B{2, {0, 0, 1}, {1}, {1}};
  for (const int terms : {1, 500, 40'000}) {
    host_matrix<double> A = random_matrix<double>({terms}, 1);
    A.cols = 2;
    expect_product(q, A, B);
  }
}

TEST_P(SparseProduct, RowsAtTheLimitsOfThreads) {
  for_each_scalar([&]<class T>(T) {
    expect_rows_of<T>(q, {0, 1, 15, 16, 17, 33, 60}, 3, 30);
    expect_rows_of<T>(q, {0, 1, 7, 31, 32, 20}, 3, 1);
  });
  for (const int longest : {7, 8, 15, 16}) expect_rows_of<double>(q, {longest, 0, 5}, 1, 1);
  for (const int piece : {31, 32}) expect_rows_of<double>(q, {32, 33, 64}, 1, piece);
}

TEST_P(SparseProduct, RowsAtTheLimitsOfWarps) {
  for_each_scalar(
      [&]<class T>(T) { expect_rows_of<T>(q, {0, 1, 32, 33, 64, 65, 768, 769}, 1, 20); });
  for (const int step : {32, 33, 1024}) {
    expect_rows_of<double>(q, {160, 161, 161, 640, 641}, step, 20);
    expect_rows_of<double>(q, {161, 200}, step, 50);
  }
}

TEST_P(SparseProduct, RowsAtTheLimitsOfBlocks) {
  const std::vector<int> lengths{0, 1, 511, 512, 513, 3072, 3073, 6144, 6145, 2};
  for_each_scalar([&]<class T>(T) { expect_rows_of<T>(q, lengths, 1, 20); });
  for (const int step : {3, 33, 100, 1024}) expect_rows_of<double>(q, lengths, step, 700);
}

TEST_P(SparseProduct, RowsOfBThatRepeatTheirColumns) {
  for_each_scalar([&]<class T>(T) {
    // Runs of 1 to 9 rows, of which the longer have one that differs in a single column.
    host_matrix<T> B{300};
    for (int run = 1; run <= 9; ++run) {
      host_matrix<T> row = random_matrix<T>({10 * run}, 300, run);
      for (int r = 0; r < run; ++r) {
        if (r == 6) row.columns[5 * run] = (row.columns[5 * run] + 1) % 300;
        for (const int column : row.columns) B.add(column, 1);
        B.end_row();
      }
    }
    host_matrix<T> A{B.rows()};
    for (int gap = 2; gap < 50; gap += 7) {
      for (int j = gap % 3; j < A.cols; ++j) {
        if (j % gap != 0) A.add(j, 1);
      }
      A.end_row();
    }
    expect_product_of_many_rows(q, with_new_values(A), with_new_values(B));
  });
}

TEST_P(SparseProduct, ColumnsUpToTheLimit) {
  host_matrix<float> B = random_matrix<float>({3, 100, 500, 2000}, max_sparse_dimension);
  for (int i = 0; i < B.rows(); ++i) B.columns[B.offsets[i]] = max_sparse_dimension - 1;
  const host_matrix<float> A{4, {0, 1, 2, 3, 5}, {0, 1, 2, 3, 0}, {1, 2, 3, 4, 5}};
  expect_product(q, A, B);
}

TEST_P(SparseProduct, SkewedRows) {
  for_each_scalar([&]<class T>(T) {
    const auto [A, B] = skewed_factors<T>();
    expect_product(q, A, B);
    expect_product(q, in_order(A), in_order(B));
  });
}

TEST_P(SparseProduct, RowsOfManyTermsThatMeet) {
  for_each_scalar([&]<class T>(T) {
    const auto A = random_matrix<T>({255, 256, 383, 384, 1023, 1024, 5000, 3}, 4000);
    for (const int cols : {1, 40, 9000}) {
      expect_product(q, A, random_matrix<T>(std::vector(4000, 2), cols, cols));
    }
  });
}

TEST_P(SparseProduct, AVeryLongRowAmongOthers) {
  const int threads = omp_get_max_threads();
  omp_set_num_threads(64);
  const auto B = in_order(random_matrix<complex128>({150'000, 4000, 3}, 1'000'000));
  expect_product(q, host_matrix<complex128>{3, {0, 1, 4, 5}, {1, 0, 1, 2, 2}, {1, 2, 3, 4, 5}}, B);
  omp_set_num_threads(threads);
}

TEST_P(SparseProduct, ArbitraryMatrices) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    host_matrix<double> A = arbitrary_matrix<double>(seed);
    const host_matrix<double> B = arbitrary_matrix<double>(1000 + seed);
    A.cols = B.rows();
    for (std::int32_t& column : A.columns) column %= static_cast<int>(A.cols);
    const auto expect =
        seed % 3 == 0 ? expect_product_of_many_rows<double> : expect_product<double>;
    expect(q, A, seed % 2 == 0 ? B : in_order(B));
  }
}

TEST_P(SparseProduct, GeneratedMatrices) {
  for (const generator_info& g : generators()) {
    SCOPED_TRACE(g.name);
    const host_matrix<double> A =
        fetch(q, generate<double>(q, g.name, g.name.ends_with("3d") ? 5 : 512));
    expect_product_of_many_rows(q, A, A);
  }
}

TEST_P(SparseProduct, InfinitiesReachOnlyTheirEntries) {
  for (const int length : {4, 100, 2000}) {
    host_matrix<double> B = ones<double>(2, length);
    B.values[1] = inf;
    std::vector<double> sums(length, 2);
    sums[1] = inf;
    EXPECT_EQ(fetch(q, multiply(q, ones<double>(1, 2).on(q), B.on(q))).values, sums);
  }
}

TEST_P(SparseProduct, BitsRepeat) {
  const auto [a, b] = skewed_factors<float>();
  const csr_matrix<float> A = a.on(q), B = b.on(q);
  sparse_product<float> C(q, 1, A, B);
  const std::vector<float> first = fetch(q, C.matrix()).values;
  const int threads = omp_get_max_threads();
  for (int run = 0; run < 30; ++run) {
    omp_set_num_threads(1 + run % 5);
    C.update(q, 1, A, B);
    EXPECT_TRUE(same_bits(fetch(q, C.matrix()).values, first));
    EXPECT_TRUE(same_bits(fetch(q, multiply(q, A, B)).values, first));
  }
  omp_set_num_threads(threads);
}

TEST_P(SparseProduct, FloatSumsGrowPast2To24) {
  constexpr int n = 4200;
  const host_matrix<float> A{1, {0, n}, std::vector(n, 0), std::vector(n, 1.0F)};
  EXPECT_THAT(fetch(q, multiply(q, A.on(q), A.on(q))).values, ElementsAre(n * n));
}

TEST_P(SparseProduct, SquareOfAFullMatrix) {
  constexpr int n = 300;
  const csr_matrix<double> A = ones<double>(n, n).on(q);
  const host_matrix<double> C = fetch(q, multiply(q, A, A));
  EXPECT_EQ(C.columns, ones<double>(n, n).columns);
  EXPECT_THAT(C.values, Each(n));
}

TEST_P(SparseProduct, MoreThan2To31Entries) {
  constexpr index_t n = 50'000;
  if (!q.location().is_gpu() || q.available_memory() < 60e9) GTEST_SKIP() << "needs a GPU of 60 GB";
  const csr_matrix<float> column = ones<float>(n, 1).on(q);
  const csr_matrix<float> C = multiply(q, column, transpose(q, column));
  ASSERT_EQ(C.nnz(), n * n);
  EXPECT_TRUE(C.offsets().is_wide());
  validate(q, C);
  std::vector<float> x(n);
  x.back() = 3;
  EXPECT_THAT(product(q, C, x), Each(3));

  // As an operand: the sum of its rows, and then the sum of the matrix and its last corner.
  EXPECT_THAT(
      fetch(q, multiply(q, host_matrix<float>{n, {0, 2}, {n - 1, 0}, {2, 5}}.on(q), C)).values,
      testing::AllOf(testing::SizeIs(n), Each(7)));
  host_matrix<float> corner{n, std::vector<std::int32_t>(n + 1), {n - 1}, {1}};
  corner.offsets.back() = 1;
  const csr_matrix<float> D = add(q, C, corner.on(q));
  ASSERT_EQ(D.nnz(), n * n);
  std::vector<float> y(n, 3);
  y.back() = 6;
  EXPECT_EQ(product(q, D, x), y);
}

TEST_P(SparseProduct, ResultsThatCannotFitAreRefused) {
  const host_matrix<double> column = ones<double>(1'000'000, 1);
  const csr_matrix<double> A = column.on(q), B = transpose(q, A);
  EXPECT_ERROR(multiply(q, A, B), out_of_memory,
               "multiply: the result has at least 1000000000000 entries, which need 12 TB");
  EXPECT_EQ(fetch(q, A), column);
  EXPECT_THAT(fetch(q, multiply(q, B, A)).values, ElementsAre(1e6));

  // The long row of B is the last of many that each row of A refers to.
  host_matrix<double> long_last = ones<double>(299, 1);
  long_last.cols = 1'000'000;
  for (int j = 0; j < long_last.cols; ++j) long_last.add(j, 1);
  long_last.end_row();
  EXPECT_ERROR(multiply(q, ones<double>(50'000, 300).on(q), long_last.on(q)), out_of_memory,
               "at least 50000000000 entries");

  const csr_matrix<double> circuit = generate<double>(q, "circuit", 4'000'000);
  EXPECT_ERROR(multiply(q, circuit, circuit), out_of_memory, "the result has at least");
}

TEST_P(SparseProduct, DuplicatesDoNotCountAgainstMemory) {
  if (!q.location().is_gpu()) GTEST_SKIP() << "takes a minute on a CPU";
  // If its columns were distinct, the long row of B would make a result of 200 GB.
  constexpr int n = 100'000;
  host_matrix<complex128> B = ones<complex128>(1, n);
  for (std::int32_t& column : B.columns) column %= 1000;
  const auto C = multiply(q, ones<complex128>(n, 1).on(q), B.on(q));
  EXPECT_EQ(C.nnz(), n * 1000);
  EXPECT_EQ(vector_two_norm(q, C.values()), 1e6);
}

TEST_P(SparseProduct, UpdateWithOtherColumnsStaysInsideTheResult) {
  auto [A, B] = skewed_factors<double>();
  sparse_product<double> C(q, 1, A.on(q), B.on(q));
  host_matrix<double> other_A = A, other_B = B;
  std::ranges::reverse(other_A.columns);
  std::ranges::reverse(other_B.columns);
  C.update(q, 1, other_A.on(q), other_B.on(q));
  C.update(q, 1, A.on(q), B.on(q));
  EXPECT_TRUE(product_of(1, A, B).matches(q, C.matrix()));
}

TEST_P(SparseProduct, BadArgumentsAreErrors) {
  const csr_matrix<double> A = ones<double>(2, 3).on(q), square = ones<double>(2, 2).on(q);
  const vector<double> two_numbers(q, 2, 1);
  EXPECT_ERROR(multiply(q, A, A), invalid_argument, "multiply: A is 2x3 but B is 2x3");
  EXPECT_ERROR(multiply(q, two_numbers, square, A), invalid_argument, "alpha has 2 elements");

  sparse_product<double> C(q, 1, square, square);
  const csr<double>& result = C.matrix();
  EXPECT_ERROR(C.update(q, 1, square, A), invalid_argument,
               "update: B is 2x3 with 6 entries, but was 2x2 with 4");
  EXPECT_ERROR(C.update(q, 1, result, square), invalid_argument, "the result overlaps A");
  EXPECT_ERROR(C.update(q, result.values().subvector(0, 1), square, square), invalid_argument,
               "alpha overlaps the result");
  EXPECT_THAT(fetch(q, result).values, Each(2));
  EXPECT_ERROR(sparse_product<double>().update(q, 1, square, square), invalid_argument,
               "there is no result to update");
}

}  // namespace
}  // namespace krylite::test
