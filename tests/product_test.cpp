// y = alpha A x + beta y for CSR.
#include "host_matrix.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Product);

template <class T>
std::vector<T> product(queue& q, const csr<T>& A, const std::vector<T>& x) {
  const vector<T> input(q, x);
  vector<T> y(q, A.rows(), number<T>(nan));
  multiply(q, A, input, y);
  return to_host(q, y);
}

template <class T>
void expect_product(queue& q, const std::vector<int>& lengths) {
  const auto A = random_matrix<T>(lengths, 1000);
  const auto x = random_values<T>(A.cols, 2);
  const std::vector<T> y = product(q, A.on(q), x);
  EXPECT_TRUE(near(y, A.times(x)));
  EXPECT_TRUE(same_bits(product(q, A.with_wide_offsets(q), x), y));
}

TEST_P(Product, RowsOfOneLength) {
  for_each_scalar([&]<class T>(T) {
    for (const int length :
         {1, 2, 3, 7, 16, 27, 32, 33, 81, 127, 128, 223, 383, 384, 385, 512, 513, 2049, 17'000}) {
      SCOPED_TRACE(length);
      expect_product<T>(q, std::vector(1 + 40'000 / length, length));
    }
  });
}

TEST_P(Product, SkewedAndEmptyRows) {
  for_each_scalar([&]<class T>(T) {
    for (unsigned seed = 0; seed < 3; ++seed) expect_product<T>(q, skewed_lengths(10'000, seed));
    std::vector<int> lengths(70'000);
    lengths[0] = lengths[40'000] = 3000;
    lengths[50'000] = 1;
    expect_product<T>(q, lengths);
    expect_product<T>(q, {300'000});
  });
}

// Lengths around a worker's share put its borders at every position in a long row.
TEST_P(Product, BordersAnywhereInALongRow) {
  std::vector<int> lengths;
  for (int k = 0; k < 900; ++k) lengths.insert(lengths.end(), {2100 + k, k % 3});
  expect_product<double>(q, lengths);
}

TEST_P(Product, SeveralWavesOfWorkers) {
  std::vector<int> lengths = skewed_lengths(1'000'000, 4);
  for (int& length : lengths) length += 3;
  expect_product<double>(q, lengths);
}

TEST_P(Product, BetaZeroNeverReadsY) {
  const csr_matrix<double> A = host_matrix<double>{2, {0, 2, 2}, {0, 1}, {1, 2}}.on(q);
  const vector<double> x(q, 2, 1), zero(q, 1);
  for (const coefficient<double>& beta : {coefficient<double>(0), coefficient<double>(zero)}) {
    vector<double> y = on_queue<double>({nan, inf});
    multiply(q, A, x, y, {.beta = beta});
    EXPECT_THAT(to_host(q, y), ElementsAre(3, 0));
  }
}

TEST_P(Product, HugeRowAmongEmptyOnesTwice) {
  auto A = random_matrix<float>({0, 5000, 0, 1, 0}, 5000);
  std::ranges::fill(A.values, 1);
  const vector<float> x(q, 5000, 1);
  vector<float> y(q, 5, 7);
  for (int call = 0; call < 2; ++call) {
    multiply(q, A.on(q), x, y);
    EXPECT_THAT(to_host(q, y), ElementsAre(0, 5000, 0, 1, 0));
  }
}

TEST_P(Product, InfinityReachesOnlyRowsThatReferToIt) {
  const host_matrix<double> A{2, {0, 2, 3}, {0, 1, 1}, {1, 1, 2}};
  EXPECT_THAT(product<double>(q, A.on(q), {inf, 1}), ElementsAre(inf, 2));
}

TEST_P(Product, NoEntriesAndNullArrays) {
  for (const index_t cols : {0, 2}) {
    const csr_view<double> A(q.location(), 2, cols, 0, nullptr, nullptr, nullptr);
    const vector<double> x(q, cols, 1);
    vector<double> y = on_queue<double>({5, 6});
    multiply(q, A, x, y, {.beta = 2});
    EXPECT_THAT(to_host(q, y), ElementsAre(10, 12));
    multiply(q, A, x, y);
    EXPECT_THAT(to_host(q, y), ElementsAre(0, 0));
  }
}

TEST_P(Product, StridedVectorsKeepTheirGaps) {
  const csr_matrix<double> A = second_difference<double>(3).on(q);
  vector<double> both = on_queue<double>({1, 99, 0, 2, 99, 0, 4, 99, 0});
  const block_view<double> B(q.location(), both.data(), 3, 3, layout::row_major);
  multiply(q, A, B.column(0), B.column(2));
  EXPECT_THAT(to_host(q, both), ElementsAre(1, 99, 0, 2, 99, -1, 4, 99, 6));
  multiply(q, A, vector_view(q.location(), both.data() + 6, 3, -3), B.column(2));
  EXPECT_THAT(to_host(q, B.column(2)), ElementsAre(6, -1, 0));
}

TEST_P(Product, OnlyElementAlignmentIsNeeded) {
  for_each_scalar([&]<class T>(T) {
    using R = real_t<T>;
    const auto matrix = random_matrix<T>(std::vector(3000, 700), 100);
    const auto x = random_values<T>(100, 2);
    const csr_matrix<T> A = matrix.on(q);
    buffer<R> memory(q, 1 + 2 * (A.nnz() + A.cols() + A.rows()));
    const vector_view<T> all(q.location(), reinterpret_cast<T*>(memory.data() + 1),
                             memory.size() / 2);
    const auto values = all.subvector(0, A.nnz()), input = all.subvector(A.nnz(), 100);
    const auto y = all.subvector(A.nnz() + 100, A.rows());
    copy(q, A.values(), values);
    copy(q, x, input);
    multiply(q,
             csr_view<T>(q.location(), A.rows(), 100, A.nnz(), A.offsets(), A.columns().data(),
                         values.data()),
             input, y);
    EXPECT_TRUE(same_bits(to_host(q, y), product(q, A, x)));
  });
}

TEST_P(Product, BitsRepeat) {
  std::vector<int> lengths(100'000, 4);
  lengths[7] = 100'000;
  auto matrix = random_matrix<float>(lengths, 100'000);
  for (std::size_t k = 0; k < matrix.values.size(); ++k)
    matrix.values[k] *= std::ldexp(1.0F, static_cast<int>(k % 40) - 20);
  const csr_matrix<float> A = matrix.on(q);
  const vector<float> x = on_queue(random_values<float>(100'000, 2));
  vector<float> y(q, 100'001);
  const auto run = [&] {
    multiply(q, A, x, y.view().subvector(1, 100'000), {.dot_xy = y.view().subvector(0, 1)});
    return to_host(q, y);
  };
  const std::vector<float> first = run();
  for (int k = 0; k < 200; ++k) ASSERT_TRUE(same_bits(run(), first));
}

TEST_P(Product, NothingIsCachedByAddress) {
  csr_matrix<double> A = second_difference<double>(3).on(q);
  EXPECT_THAT(product<double>(q, A, {1, 2, 4}), ElementsAre(0, -1, 6));
  expect_product<double>(q, {600, 1});
  axpby(q, 1, A.values(), 1, A.values());
  EXPECT_THAT(product<double>(q, A, {1, 2, 4}), ElementsAre(0, -2, 12));
}

TEST_P(Product, BadOperandsAreRefusedBeforeAnyWrite) {
  csr_matrix<double> A = random_matrix<double>({2, 2}, 3).on(q);
  vector<double> two(q, 2, 5), three(q, 3), one(q, 1);
  block<double> wide(q, 2, 2);
  EXPECT_ERROR(multiply(q, A, two, two), invalid_argument, "multiply: A is 2x3 but x has 2 rows");
  EXPECT_ERROR(multiply(q, A, three, one), invalid_argument, "A is 2x3 but y has 1 rows");
  EXPECT_ERROR(multiply(q, A, three, wide), invalid_argument, "x has 1 columns but y has 2");
  EXPECT_ERROR(multiply(q, A, three, three.view().subvector(1, 2)), invalid_argument,
               "y overlaps x");
  EXPECT_ERROR(multiply(q, A, three, A.values().subvector(1, 2)), invalid_argument,
               "y overlaps the values");
  EXPECT_ERROR(multiply(q, A, three, vector_view(q.location(), two.data(), 2, 0)), invalid_argument,
               "elements of y overlap");
  EXPECT_ERROR(multiply(q, A, three, two, {.alpha = three}), invalid_argument,
               "alpha has 3 elements");
  EXPECT_ERROR(multiply(q, A, three, two, {.beta = two.view().subvector(0, 1)}), invalid_argument,
               "beta overlaps y");
  EXPECT_ERROR(multiply(q, A, three, two, {.shift = 1}), invalid_argument, "square");
  EXPECT_ERROR(multiply(q, A, three, two, {.z = three}), invalid_argument, "z is 3x1 but y is 2x1");
  EXPECT_ERROR(multiply(q, A, three, two, {.dot_yy = three}), invalid_argument,
               "dot_yy has 3 elements");
  EXPECT_THAT(to_host(q, two), Each(5));
}

}  // namespace
}  // namespace krylite::test
