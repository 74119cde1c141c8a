// What all Level-2 routines promise about their arguments.
#include <omp.h>

#include "placed_matrix.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Level2);

constexpr auto lower = triangle::lower;
constexpr auto upper = triangle::upper;

template <class X>
concept can_transpose = requires(X&& x) { transposed(std::forward<X>(x)); };
static_assert(can_transpose<block<double>&> && !can_transpose<block<double>>);
static_assert(std::same_as<matrix_view_t<const block<double>&>, matrix_view<const double>>);

TEST_P(Level2, ConjugateTransposeInBothLayouts) {
  const std::vector<complex128> rows{{1, 1}, 2, {0, 3}, 4};
  const auto x = on_queue<complex128>({1, {0, 1}});
  for (const layout order : {layout::column_major, layout::row_major}) {
    const block<complex128> A(q, {device::cpu(), rows.data(), 2, 2, layout::row_major}, order);
    vector<complex128> y(q, 2, nan);
    matrix_vector_product(q, conjugate_transposed(A), x, y);
    EXPECT_THAT(to_host(q, y), ElementsAre(complex128(4, -1), complex128(2, 4)));
  }
}

TEST_P(Level2, ZeroCoefficientsHideTheirOperands) {
  const vector<double> zero(q, 1, 0.0), two(q, 1, 2.0);
  for (const index_t n : {3, 300, 1100}) {
    block<double> A(q, n, n);
    vector<double> x(q, n, 1.0), y(q, n);
    for (const coefficient<double>& none : {coefficient<double>(0), coefficient<double>(zero)}) {
      fill(q, 1, A);
      fill(q, nan, y);
      matrix_vector_product(q, A, x, y, {two, none});
      EXPECT_THAT(to_host(q, y), Each(2 * n));
      fill(q, inf, y);
      matrix_rank_1_update(q, none, y, y, A);
      symmetric_matrix_vector_product(q, A, upper, x, y, {3, none});
      EXPECT_THAT(to_host(q, y), Each(3 * n));
      fill(q, nan, A);
      matrix_vector_product(q, A, x, y, {none, two});
      EXPECT_THAT(to_host(q, y), Each(6 * n));
    }
  }
}

TEST_P(Level2, AlphaZeroAndBetaOneLeaveYAlone) {
  const block<complex128> A(q, 1, 1);
  vector<complex128> x(q, 1), y(q, 1, {inf, 1});
  matrix_vector_product(q, A, x, y, {0, 1});
  EXPECT_THAT(to_host(q, y), ElementsAre(complex128(inf, 1)));
}

TEST_P(Level2, InfinityReachesOnlyTheRowsThatReferToIt) {
  const int n = 4000, bad = 1500;
  std::vector<double> values(n, 1);
  values[bad] = inf;
  const vector<double> x(q, values);
  vector<double> y(q, n);
  for (const int width : {2, 40, 300}) {
    for (const arrangement& how : arrangements_of(storage::band)) {
      placed_matrix<double> A(q, live_part::of(n, width, lower), how);
      const auto expect_spoiled = [&](int first, int last) {
        const std::vector<double> got = to_host(q, y);
        for (int i = 0; i < n; ++i) ASSERT_EQ(!std::isfinite(got[i]), first <= i && i <= last) << i;
      };
      triangular_matrix_vector_product(q, A.view(), lower, diagonal::stored, x, y);
      expect_spoiled(bad, bad + width);
      symmetric_matrix_vector_product(q, A.view(), lower, x, y);
      expect_spoiled(bad - width, bad + width);
    }
  }
}

TEST_P(Level2, OneTriangleOfAGeneralBand) {
  const auto diagonals = on_queue<double>({nan, 2, 1, 7, 3, 1, 7, 4, nan});
  const auto A = band_view(q.location(), diagonals.data(), 3, 3, {.below = 1, .above = 1}, 3);
  auto x = on_queue<double>({1, 2, 3});
  triangular_matrix_vector_product(q, A, upper, diagonal::stored, x);
  EXPECT_THAT(to_host(q, x), ElementsAre(16, 27, 12));
  triangular_matrix_vector_solve(q, A, lower, diagonal::unit, x);
  EXPECT_THAT(to_host(q, x), ElementsAre(16, 11, 1));
}

// As a factorisation does it: the vectors are a row and a column of the same array.
TEST_P(Level2, OperandsMayBePartsOfOneArray) {
  block<double> whole(q, 3, 3);
  fill(q, 2, whole);
  const auto all = whole.view();
  matrix_rank_1_update(q, -1, all.column(0).subvector(1, 2), all.row(0).subvector(1, 2),
                       all.row_range(1, 2).column_range(1, 2));
  EXPECT_THAT(to_host(q, whole), ElementsAre(2, 2, 2, 2, -2, -2, 2, -2, -2));
}

TEST_P(Level2, BitsRepeatForAnyNumberOfThreads) {
  const index_t n = 1500;
  block<float> A(q, n, n);
  vector<float> x(q, n);
  fill_random(q, 1, A);
  scale(q, 0.01, A);
  fill_random(q, 2, x);
  const auto results = [&] {
    block<float> all(q, n, 5);
    const auto y = all.view();
    matrix_vector_product(q, A, x, y.column(0));
    matrix_vector_product(q, transposed(A), x, y.column(1));
    symmetric_matrix_vector_product(q, A, lower, x, y.column(2));
    triangular_matrix_vector_solve(q, A, lower, diagonal::unit, x, y.column(3));
    triangular_matrix_vector_solve(q, transposed(A), lower, diagonal::unit, x, y.column(4));
    return to_host(q, all);
  };
  const int usual = omp_get_max_threads();
  const std::vector<float> first = results();
  for (int round = 0; round < 12; ++round) {
    omp_set_num_threads(1 + round % 3);
    EXPECT_TRUE(same_bits(results(), first));
  }
  omp_set_num_threads(usual);
}

TEST_P(Level2, BadArgumentsAreNamedAndNothingIsWritten) {
  block<double> A(q, 3, 3), wide(q, 2, 3);
  vector<double> x(q, 3, 1.0), y(q, 3, 7.0), pair(q, 2);
  const device here = q.location();
  const auto packed = packed_view(here, A.data(), 3, lower);
  const auto band = band_view(here, A.data(), 3, 3, {.above = 1}, 2);
  const vector_view stuck(here, y.data(), 3, 0);

  EXPECT_ERROR(matrix_vector_product(q, wide, x, y), invalid_argument,
               "matrix_vector_product: A is 2x3 but y has 3 elements");
  EXPECT_ERROR(matrix_vector_product(q, A, pair, y), invalid_argument, "x has 2 elements");
  EXPECT_ERROR(matrix_vector_product(q, A, x, stuck), invalid_argument, "y has a stride of 0");
  EXPECT_ERROR(matrix_rank_1_update(q, 1, stuck, x, A), invalid_argument, "x has a stride of 0");
  EXPECT_ERROR(matrix_vector_product(q, block_view(here, A.data(), 3, 3, 1, 2), x, y),
               invalid_argument, "the elements of A overlap");
  EXPECT_ERROR(matrix_vector_product(q, A, y, y), invalid_argument, "x overlaps y");
  EXPECT_ERROR(matrix_vector_product(q, A, x, A.view().row(1)), invalid_argument, "A overlaps y");
  EXPECT_ERROR(matrix_vector_product(q, A, x, y, {pair}), invalid_argument, "alpha has 2 elements");
  EXPECT_ERROR(symmetric_matrix_vector_product(q, wide, lower, x, pair), invalid_argument,
               "A is 2x3, not square");
  EXPECT_ERROR(symmetric_matrix_vector_product(q, transposed(packed), lower, x, y),
               invalid_argument,
               "the lower triangle is named, but A as passed holds only the other");
  EXPECT_ERROR(triangular_matrix_vector_solve(q, band, lower, diagonal::unit, y), invalid_argument,
               "holds only the other");
  EXPECT_ERROR(triangular_matrix_vector_solve(q, A, lower, diagonal::unit,
                                              vector_view(here, y.data() + 2, 3, -1), y),
               invalid_argument, "b overlaps x");
  EXPECT_ERROR(symmetric_matrix_rank_1_update(q, 1, x, band, upper), invalid_argument,
               "A is a band");
  EXPECT_ERROR(matrix_rank_1_update(q, 1, x, x, packed), invalid_argument,
               "A is a packed triangle");
  EXPECT_ERROR(symmetric_matrix_rank_2_update(q, 1, x, A.view().column(0), A, lower),
               invalid_argument, "y overlaps A");

  EXPECT_ERROR(band_view(here, A.data(), 3, 3, {1, 1}, 2), invalid_argument,
               "the leading dimension is 2, too short for 1 + 1 + 1 diagonals");
  EXPECT_ERROR(band_view(here, A.data(), 3, 3, {-1, 1}, 2), invalid_argument, "-1 diagonals below");
  EXPECT_ERROR(band_view(here, A.data(), 3, -3, {}, 2), invalid_argument, "the size is 3x-3");
  EXPECT_ERROR(packed_view(here, A.data(), -1, lower), invalid_argument, "the size is -1");
  EXPECT_THAT(to_host(q, y), Each(7));
  EXPECT_THAT(to_host(q, A), Each(0));
}

}  // namespace
}  // namespace krylite::test
