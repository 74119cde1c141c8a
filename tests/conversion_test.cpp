// From one format to another, and what else is taken from a matrix.
#include "formats.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Conversion);

template <class T>
void expect_round_trips(queue& q, const host_matrix<T>& matrix) {
  const csr_matrix<T> A = matrix.on(q);
  const csr5_matrix<T> tiled(q, A);
  validate(q, tiled);
  EXPECT_EQ(fetch(q, to_csr(q, tiled)), matrix);
  for (const auto& [name, format] : padded_formats) {
    const padded_matrix<T> B(q, A, format);
    validate(q, B);
    EXPECT_EQ(fetch(q, to_csr(q, B)), matrix) << name;
  }
}

TEST_P(Conversion, ArbitraryMatricesGoThereAndBack) {
  unsigned seed = 100;
  for_each_scalar([&]<class T>(T) {
    for (int round = 0; round < 15; ++round) {
      SCOPED_TRACE(++seed);
      const auto matrix = arbitrary_matrix<T>(seed);
      expect_round_trips(q, matrix);
      const csr_matrix<T> A = matrix.with_wide_offsets(q);
      EXPECT_EQ(fetch(q, transpose(q, A, conjugation::conjugate)),
                matrix.transpose(conjugation::conjugate));
      const compressed_columns<T> mirror{q.location(),     A.cols(),    A.rows(),
                                         A.nnz(),          A.offsets(), A.columns().data(),
                                         A.values().data()};
      EXPECT_EQ(fetch(q, to_csr(q, mirror)), matrix.transpose());
    }
  });
}

TEST_P(Conversion, StoredZerosAndEmptyShapesSurvive) {
  expect_round_trips<double>(q, {2, {0, 2, 3}, {0, 1, 0}, {0, 1, 0}});
  expect_round_trips<double>(q, {0, {0, 0, 0}});
  expect_round_trips<double>(q, {3});
  const csr_view<double> absent(q.location(), 2, 3, 0, nullptr, nullptr, nullptr);
  EXPECT_EQ(fetch(q, transpose(q, absent)), (host_matrix<double>{2, {0, 0, 0, 0}}));
}

TEST_P(Conversion, BlocksInEitherOrderAndOverTheEdge) {
  const auto offsets = on_queue<int>({0, 2, 3}), columns = on_queue<int>({1, 0, 1});
  std::vector<double> counted(18);
  std::iota(counted.begin(), counted.end(), 0);
  const vector<double> values = on_queue(counted);
  compressed_blocks<double> A{q.location(), 3, 5, 2, 3, 3, offsets.data(), columns.data(),
                              values.data()};
  host_matrix<double> want{5,
                           {0, 5, 10, 12},
                           {3, 4, 0, 1, 2, 3, 4, 0, 1, 2, 3, 4},
                           {0, 1, 6, 7, 8, 3, 4, 9, 10, 11, 12, 13}};
  EXPECT_EQ(fetch(q, to_csr(q, A)), want);
  A.order = layout::column_major;
  want.values = {0, 2, 6, 8, 10, 1, 3, 7, 9, 11, 12, 14};
  EXPECT_EQ(fetch(q, to_csr(q, A)), want);

  A.cols = 3;
  EXPECT_ERROR(to_csr(q, A), invalid_argument,
               "block row 0 refers to block column 1, but there are 1");
  A.block_width = 0;
  EXPECT_ERROR(to_csr(q, A), invalid_argument, "a block cannot be 2x0");
  const compressed_columns<double> B{q.location(), 1, 2, 3, offsets.data(), columns.data(),
                                     values.data()};
  EXPECT_ERROR(to_csr(q, B), invalid_argument, "column 0 refers to row 1, but there are 1");
}

TEST_P(Conversion, DiagonalOfEveryFormat) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    auto matrix = arbitrary_matrix<complex128>(seed);
    std::vector<complex128> want(matrix.rows());
    for (int i = 0; i < matrix.rows(); ++i) {
      for (int k = matrix.offsets[i]; k < matrix.offsets[i + 1]; ++k) {
        if (k % 5 == 0 && i < matrix.cols) matrix.columns[k] = i;
        if (matrix.columns[k] == i) want[i] += matrix.values[k];
      }
    }
    for_each_format(q, matrix.on(q), [&](const sparse<complex128>& A) {
      vector<complex128> d(q, A.rows(), nan);
      EXPECT_TRUE(A.diagonal(q, d));
      EXPECT_EQ(to_host(q, d), want);
    });
  }
}

TEST_P(Conversion, RealAndImaginaryParts) {
  const host_matrix<complex128> A{3, {0, 1, 2}, {2, 0}, {{1, 2}, {3, 0}}};
  const auto [re, im] = split_complex(q, A.on(q));
  EXPECT_EQ(fetch(q, re), (host_matrix<double>{3, A.offsets, A.columns, {1, 3}}));
  EXPECT_EQ(fetch(q, im), (host_matrix<double>{3, A.offsets, A.columns, {2, 0}}));
  EXPECT_THAT(fetch(q, split_complex(q, re).im).values, ElementsAre(0, 0));
}

TEST_P(Conversion, MovedOwnersKeepTheirArraysAndLeaveNothing) {
  const csr_matrix<double> A = second_difference<double>(3).on(q);
  const auto expect_move = [&]<class Owner>(Owner first) {
    const sparse<double>& emptied = first;
    const Owner second = std::move(first);
    EXPECT_THAT(product(q, second, {1, 2, 4}), ElementsAre(0, -1, 6));
    EXPECT_EQ(emptied.rows() + emptied.size(), 0);
  };
  expect_move(csr5_matrix<double>(q, A));
  expect_move(padded_matrix<double>(q, A, padded_format::sell_c_sigma()));
}

}  // namespace
}  // namespace krylite::test
