// y = alpha A x + beta y, in every sparse format.
#include "formats.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Product);

template <class T>
void expect_product(queue& q, const std::vector<int>& lengths) {
  const auto A = random_matrix<T>(lengths, 1000);
  const auto x = random_values<T>(A.cols, 2);
  const std::vector<expected> y = A.times(x);
  for_each_format(q, A.on(q), [&](const sparse<T>& B) { EXPECT_TRUE(near(product(q, B, x), y)); });
  const csr_matrix<T> wide = A.with_wide_offsets(q);
  EXPECT_TRUE(same_bits(product(q, wide, x), product(q, A.on(q), x)));
  EXPECT_TRUE(near(product(q, csr5_matrix<T>(q, wide), x), y));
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

TEST_P(Product, RoomBeyondTheLastOffsetIsNotRead) {
  const auto A = random_matrix<double>(skewed_lengths(3000, 1), 3000);
  const csr_matrix<double> B = A.on(q);
  const padded_matrix<double> C(q, B, padded_format::sell_p());
  const auto x = random_values<double>(A.cols, 2);
  const auto with_room = [&]<class T>(vector_view<const T> array, index_t room, T filler) {
    std::vector<T> elements = to_host(q, array);
    elements.resize(array.size() + room, filler);
    return on_queue(elements);
  };
  const auto expect_same = [&](const sparse<double>& roomy, const sparse<double>& tight) {
    const auto is_near = testing::DoubleNear(1e-10);
    EXPECT_TRUE(near(product(q, roomy, x), A.times(x)));
    EXPECT_THAT(product(q, transposed(roomy), x),
                testing::Pointwise(is_near, product(q, transposed(tight), x)));
    block<double> X(q, A.cols, 5), Y(q, A.rows(), 5), Z(q, A.rows(), 5);
    fill_random(q, 1, X);
    multiply(q, roomy, X, Y);
    multiply(q, tight, X, Z);
    EXPECT_THAT(to_host(q, Y), testing::Pointwise(is_near, to_host(q, Z)));
  };

  for (const index_t room : {1, 1000, 3'000'000}) {
    auto columns = with_room(B.columns(), room, 1);
    auto values = with_room(B.values(), room, nan);
    expect_same(csr_view(q.location(), A.rows(), A.cols, values.size(), B.offsets(), columns.data(),
                         values.data()),
                B);
    columns = with_room(C.columns(), room, 1);
    values = with_room(C.values(), room, nan);
    expect_same(padded_view(q.location(), A.rows(), A.cols, values.size(), C.slices(),
                            columns.data(), values.data()),
                C);
  }
}

TEST_P(Product, SomeRowsOfALargerMatrix) {
  const auto A = random_matrix<double>(skewed_lengths(3000, 1), 500);
  const csr_matrix<double> whole = A.on(q);
  const auto* const offsets = static_cast<const std::int32_t*>(whole.offsets().data());
  // Row 1000 is the longest.
  for (const auto& [first, rows] : {std::pair{999, 2}, {1000, 700}, {1001, 1999}}) {
    const auto starts =
        std::vector(A.offsets.begin() + first, A.offsets.begin() + first + rows + 1);
    host_matrix<double> part{A.cols,
                             starts,
                             {A.columns.begin() + starts[0], A.columns.begin() + starts[rows]},
                             {A.values.begin() + starts[0], A.values.begin() + starts[rows]}};
    for (std::int32_t& offset : part.offsets) offset -= starts[0];

    const csr_view B(q.location(), rows, A.cols, whole.nnz(), offsets + first,
                     whole.columns().data(), whole.values().data());
    const auto x = random_values<double>(3 * A.cols, 2), y = random_values<double>(rows, 3);
    EXPECT_TRUE(near(product(q, B, {x.begin(), x.begin() + A.cols}), part.times(x)));
    EXPECT_TRUE(near(product(q, transposed(B), y), part.transpose().times(y), 64));
    const vector<double> X(q, x);
    block<double> Y(q, rows, 3);
    multiply(q, B, block_view(q.location(), X.data(), A.cols, 3), Y);
    EXPECT_TRUE(near(to_host(q, Y), part.times(x, 3)));
  }
}

// More rows start in one tile of CSR5 than a warp keeps sums for.
TEST_P(Product, RunsOfShortRowsAmongLongOnes) {
  std::vector<int> lengths(3000, 1);
  lengths.insert(lengths.end(), 500, 250);
  for (int k = 0; k < 3000; k += 7) lengths[k + 2] = 0;
  for_each_scalar([&]<class T>(T) { expect_product<T>(q, lengths); });
}

TEST_P(Product, FewEntriesAmongManyEmptyRows) {
  for (const int row : {0, 150'000, 299'998}) {
    std::vector<int> lengths(300'000);
    lengths[row] = 200;
    lengths[row + 1] = 1;
    expect_product<double>(q, lengths);
  }
}

TEST_P(Product, BetaZeroNeverReadsY) {
  const csr_matrix<double> A = host_matrix<double>{2, {0, 2, 2}, {0, 1}, {1, 2}}.on(q);
  const vector<double> x(q, 2, 1), zero(q, 1);
  for_each_format(q, A, [&](const sparse<double>& B) {
    for (const coefficient<double>& beta : {coefficient<double>(0), coefficient<double>(zero)}) {
      vector<double> y = on_queue<double>({nan, inf});
      multiply(q, B, x, y, {.beta = beta});
      EXPECT_THAT(to_host(q, y), ElementsAre(3, 0));
      y = on_queue<double>({nan, inf});
      multiply(q, transposed(B), x, y, {.beta = beta});
      EXPECT_THAT(to_host(q, y), ElementsAre(1, 2));
    }
  });
}

TEST_P(Product, HugeRowAmongEmptyOnesTwice) {
  auto A = random_matrix<float>({0, 5000, 0, 1, 0}, 5000);
  std::ranges::fill(A.values, 1);
  const vector<float> x(q, 5000, 1);
  for_each_format(q, A.on(q), [&](const sparse<float>& B) {
    vector<float> y(q, 5, 7);
    for (int call = 0; call < 2; ++call) {
      multiply(q, B, x, y);
      EXPECT_THAT(to_host(q, y), ElementsAre(0, 5000, 0, 1, 0));
    }
  });
}

TEST_P(Product, FloatSumsPast2To24Terms) {
  constexpr int n = 17'000'000;
  const std::vector<int> ends{0, n};
  const vector<int> offsets(q, ends), columns = on_queue(std::vector<int>(n));
  const vector<float> ones(q, n, 1);
  const csr_view A(q.location(), 1, 1, n, offsets.data(), columns.data(), ones.data());
  const auto expect_sum = [&](const linear_operator<float>& B) {
    EXPECT_NEAR(product(q, B, {1})[0], n, 2000);
  };
  expect_sum(A);
  expect_sum(transposed(A));
  expect_sum(csr5_matrix<float>(q, A));
  expect_sum(padded_matrix<float>(q, A, padded_format::ellpack()));
}

TEST_P(Product, InfinityReachesOnlyRowsThatReferToIt) {
  const host_matrix<double> A{2, {0, 2, 3}, {0, 1, 1}, {1, 1, 2}};
  const vector<double> both = on_queue<double>({inf, 1, 1, inf});
  block<double> Y(q, 2, 2);
  for_each_format(q, A.on(q), [&](const sparse<double>& B) {
    EXPECT_THAT(product(q, B, {inf, 1}), ElementsAre(inf, 2));
    EXPECT_THAT(product(q, transposed(B), {1, inf}), ElementsAre(1, inf));
    multiply(q, B, block_view(q.location(), both.data(), 2, 2), Y);
    EXPECT_THAT(to_host(q, Y), ElementsAre(inf, 2, inf, inf));
  });
}

TEST_P(Product, NoEntriesAndNullArrays) {
  for (const index_t cols : {0, 2}) {
    const csr_view<double> A(q.location(), 2, cols, 0, nullptr, nullptr, nullptr);
    const vector<double> x(q, cols, 1);
    for_each_format(q, A, [&](const sparse<double>& B) {
      vector<double> y = on_queue<double>({5, 6});
      multiply(q, B, x, y, {.beta = 2});
      EXPECT_THAT(to_host(q, y), ElementsAre(10, 12));
      EXPECT_THAT(product(q, B, to_host(q, x)), ElementsAre(0, 0));
      EXPECT_EQ(product(q, transposed(B), {1, 1}), std::vector<double>(cols));
    });
  }
}

TEST_P(Product, StridedVectorsKeepTheirGaps) {
  for_each_format(q, second_difference<double>(3).on(q), [&](const sparse<double>& A) {
    vector<double> both = on_queue<double>({1, 99, 0, 2, 99, 0, 4, 99, 0});
    const block_view<double> B(q.location(), both.data(), 3, 3, layout::row_major);
    multiply(q, A, B.column_range(0, 1), B.column_range(2, 1));
    EXPECT_THAT(to_host(q, both), ElementsAre(1, 99, 0, 2, 99, -1, 4, 99, 6));
    multiply(q, A, vector_view(q.location(), both.data() + 6, 3, -3), B.column(2));
    EXPECT_THAT(to_host(q, B.column(2)), ElementsAre(6, -1, 0));
  });
}

TEST_P(Product, OnlyElementAlignmentIsNeeded) {
  for_each_scalar([&]<class T>(T) {
    const auto matrix = random_matrix<T>(std::vector(300, 700), 100);
    const csr_matrix<T> A = matrix.on(q);
    const csr5_matrix<T> tiled(q, A);
    const padded_matrix<T> sliced(q, A, padded_format::sell_c(4));
    buffer<real_t<T>> memory(q, 1 + 2 * (A.nnz() + 2 * (A.cols() + A.rows())));
    T* const values = reinterpret_cast<T*>(memory.data() + 1);

    const auto expect_same = [&](const sparse<T>& aligned, const sparse<T>& shifted) {
      copy(q, aligned.values(), vector_view(q.location(), values, A.nnz()));
      for (const index_t vectors : {1, 2}) {
        const block_view x(q.location(), values + A.nnz(), 100, vectors, layout::row_major);
        const block_view y(q.location(), values + A.nnz() + 200, 300, vectors, layout::row_major);
        fill_random(q, 1, x);
        multiply(q, shifted, x, y);
        const block<T> aligned_x(q, x, layout::row_major);
        block<T> aligned_y(q, 300, vectors, layout::row_major);
        multiply(q, aligned, aligned_x, aligned_y);
        EXPECT_TRUE(near(to_host(q, y), matrix.times(to_host(q, x), vectors)));
        EXPECT_TRUE(vectors > 1 || same_bits(to_host(q, y), to_host(q, aligned_y)));
      }
    };
    const device where = q.location();
    expect_same(A, csr_view<T>(where, 300, 100, A.nnz(), A.offsets(), A.columns().data(), values));
    expect_same(tiled, csr5_view<T>(where, 300, 100, A.nnz(), A.offsets(), tiled.tiles(),
                                    tiled.columns().data(), values));
    expect_same(sliced, padded_view<T>(where, 300, 100, A.nnz(), sliced.slices(),
                                       sliced.columns().data(), values));
  });
}

TEST_P(Product, BitsRepeat) {
  std::vector<int> lengths(100'000, 4);
  lengths[7] = 100'000;
  auto matrix = random_matrix<float>(lengths, 100'000);
  for (std::size_t k = 0; k < matrix.values.size(); ++k) {
    matrix.values[k] *= std::ldexp(1.0F, static_cast<int>(k % 40) - 20);
    if (k % 4 == 0) matrix.columns[k] = 7;
  }
  for_each_format(q, matrix.on(q), [&](const sparse<float>& A) {
    for (const auto& [vectors, runs] : {std::pair{1, 200}, {3, 10}}) {
      block<float> x(q, 100'000, vectors), y(q, 100'001, vectors);
      fill_random(q, 2, x);
      const auto run = [&] {
        multiply(q, A, x, y.view().row_range(1, 100'000), {.dot_xy = y.view().row(0)});
        return to_host(q, y);
      };
      const std::vector<float> first = run();
      for (int k = 0; k < runs; ++k) ASSERT_TRUE(same_bits(run(), first));
    }
  });
}

TEST_P(Product, NothingIsCachedByAddress) {
  const csr_matrix<double> A = host_matrix<double>{3, {0, 2, 3}, {0, 2, 1}, {1, 2, 3}}.on(q);
  for_each_format(q, A, [&](const sparse<double>& B) {
    EXPECT_THAT(product(q, B, {1, 2, 4}), ElementsAre(9, 6));
    EXPECT_THAT(product(q, transposed(B), {1, 2}), ElementsAre(1, 6, 2));
    expect_product<double>(q, {600, 1});
    const vector_view values(q.location(), const_cast<double*>(B.values().data()), B.size());
    scale(q, 2, values);
    EXPECT_THAT(product(q, B, {1, 2, 4}), ElementsAre(18, 12));
    scale(q, 0.5, values);
  });
}

TEST_P(Product, DuplicateTripletsInEveryFormat) {
  const auto i = on_queue<int>({1, 0, 1, 0}), j = on_queue<int>({0, 1, 0, 0});
  const auto values = on_queue<double>({4, 2, 6, 1});
  for_each_format(q, assemble(q, triplets<double>{2, 2, i, j, values}),
                  [&](const auto& B) { EXPECT_THAT(product(q, B, {1, 1}), ElementsAre(3, 10)); });
}

TEST_P(Product, ConjugateTranspose) {
  using namespace std::complex_literals;
  const host_matrix<complex128> A{2, {0, 2, 4}, {0, 1, 0, 1}, {1.0 + 1i, 2, 3i, 4}};
  for_each_format(q, A.on(q), [&](const sparse<complex128>& B) {
    const auto adjoint = conjugate_transposed(B);
    EXPECT_THAT(product(q, adjoint, {1, 1i}), ElementsAre(4.0 - 1i, 2.0 + 4i));
    EXPECT_THAT(product(q, conjugate_transposed(adjoint), {1, 1i}), ElementsAre(1.0 + 3i, 7i));
    EXPECT_THAT(product(q, transposed(adjoint), {1, 1i}), ElementsAre(1.0 + 1i, 1i));
  });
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
  EXPECT_ERROR(multiply(q, A, three, two, {.dot_yy = A.values().subvector(0, 1)}), invalid_argument,
               "dot_yy overlaps the values");
  EXPECT_ERROR(multiply(q, A, three, two, {.rows = {.offset = 2}}), invalid_argument,
               "2 rows from offset 2 do not lie in the 3 rows of x");
  EXPECT_ERROR(multiply(q, transposed(A), three, two), invalid_argument, "A is 3x2 but x has 3");
  EXPECT_THAT(to_host(q, two), Each(5));
}

}  // namespace
}  // namespace krylite::test
