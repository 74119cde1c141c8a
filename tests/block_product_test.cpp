// Products with several vectors, plain and transposed.
#include "formats.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(BlockProduct);

constexpr std::array layouts{layout::column_major, layout::row_major};

/// Y is a part of a larger block, whose other elements must stay as they are.
template <class T>
void expect_block(queue& q, const linear_operator<T>& A, const std::vector<T>& x,
                  const std::vector<expected>& want, layout x_order, layout y_order) {
  const index_t vectors = std::ssize(x) / A.cols();
  const block<T> X(q, block_view(device::cpu(), x.data(), A.cols(), vectors), x_order);
  block<T> larger(q, A.rows() + 1, vectors + 2, y_order);
  const block_view<T> Y = larger.view().row_range(1, A.rows()).column_range(0, vectors);
  fill(q, number<T>(nan), Y);
  multiply(q, A, X, Y);
  EXPECT_TRUE(near(to_host(q, Y), want));
  fill(q, T{}, Y);
  EXPECT_THAT(to_host(q, larger), Each(T{}));
}

TEST_P(BlockProduct, EveryWidthAndLayout) {
  std::vector<int> lengths(150, 7);
  lengths[3] = 0;
  lengths[70] = 45;
  lengths[71] = 700;
  for_each_scalar([&]<class T>(T) {
    const auto matrix = random_matrix<T>(lengths, 90);
    for (const index_t vectors : {2, 3, 4, 8, 16, 17, 70}) {
      SCOPED_TRACE(vectors);
      const auto x = random_values<T>(90 * vectors, 1);
      const auto want = matrix.times(x, vectors);
      for_each_format(q, matrix.on(q), [&](const sparse<T>& A) {
        for (int k = 0; k < 4; ++k) expect_block(q, A, x, want, layouts[k / 2], layouts[k % 2]);
      });
    }
  });
}

TEST_P(BlockProduct, LongAndEmptyRowsAcrossWorkers) {
  std::vector<int> lengths = skewed_lengths(30'000, 2);
  for (int k = 0; k < 600; ++k) lengths.insert(lengths.end(), {1500 + k, k % 70});
  const auto matrix = random_matrix<double>(lengths, 5000);
  const csr_matrix<double> A = matrix.with_wide_offsets(q);
  for (const index_t vectors : {2, 6}) {
    const auto x = random_values<double>(5000 * vectors, 1);
    const auto want = matrix.times(x, vectors);
    expect_block(q, A, x, want, layout::row_major, layout::column_major);
    expect_block(q, csr5_matrix<double>(q, A), x, want, layout::row_major, layout::row_major);
  }
}

// A small product takes x as it is, and only a large one copies it.
TEST_P(BlockProduct, LargeProductsCopyX) {
  for_each_scalar([&]<class T>(T) {
    for (const index_t vectors : {2, 9}) {
      const auto matrix = random_matrix<T>(std::vector(150'000 / vectors, 30), 501);
      const auto x = random_values<T>(501 * vectors, 1);
      const auto want = matrix.times(x, vectors);
      const csr_matrix<T> A = matrix.on(q);
      expect_block(q, A, x, want, layout::column_major, layout::column_major);
      expect_block(q, padded_matrix<T>(q, A, padded_format::ell()), x, want, layout::column_major,
                   layout::row_major);
    }
  });
}

TEST_P(BlockProduct, ArbitraryMatricesAgreeWithTheReference) {
  unsigned seed = 0;
  for_each_scalar([&]<class T>(T) {
    for (int round = 0; round < 20; ++round) {
      SCOPED_TRACE(++seed);
      const auto matrix = arbitrary_matrix<T>(seed);
      const conjugation elements = seed % 3 == 0 ? conjugation::none : conjugation::conjugate;
      const index_t vectors = seed % 2 == 0 ? 1 : 2 + seed % 7;
      const auto x = random_values<T>(matrix.cols * vectors, seed);
      const auto u = random_values<T>(matrix.rows() * vectors, seed);
      const auto y = matrix.times(x, vectors), v = matrix.transpose(elements).times(u, vectors);
      const layout x_order = layouts[seed / 2 % 2], y_order = layouts[seed / 4 % 2];
      for_each_format(q, matrix.on(q), [&](const sparse<T>& A) {
        expect_block(q, A, x, y, x_order, y_order);
        expect_block(q, transposed_operator(A, elements), u, v, x_order, y_order);
      });
    }
  });
}

TEST_P(BlockProduct, AMillionColumns) {
  constexpr index_t vectors = 1'048'561;
  const host_matrix<float> identity{2, {0, 1, 2}, {0, 1}, {1, 1}};
  for (const layout order : layouts) {
    block<float> X(q, 2, vectors, order), Y(q, 2, vectors, order), Z(q, 2, vectors, order);
    fill(q, 1, X);
    for_each_format(q, identity.on(q), [&](const sparse<float>& A) {
      multiply(q, A, X, Y);
      multiply(q, transposed(A), Y, Z);
      EXPECT_EQ(std::ranges::count(to_host(q, Z), 1), 2 * vectors);
      fill(q, 0, Y);
    });
  }
}

TEST_P(BlockProduct, DenseMatricesOfAnyShapeAndStorage) {
  using T = complex128;
  for (const auto& [rows, cols] : {std::pair{90, 70}, {30, 90}, {600, 5}}) {
    const auto matrix = random_matrix<T>(std::vector(rows, cols / 2), cols);
    const vector<T> elements = on_queue(matrix.dense());
    const block_view A(q.location(), elements.data(), rows, cols, layout::row_major);
    const auto x = random_values<T>(9 * cols, 1), u = random_values<T>(9 * rows, 1);
    expect_block(q, dense_operator(A), x, matrix.times(x, 9), layouts[0], layouts[1]);
    expect_block(q, dense_operator(conjugate_transposed(A)), u,
                 matrix.transpose(conjugation::conjugate).times(u, 9), layouts[1], layouts[0]);
  }

  const vector<double> diagonals = on_queue<double>({nan, 1, 2, 3, 4, nan}), x(q, 4, 1);
  const auto band = band_view(q.location(), diagonals.data(), 2, 2, {1, 1}, 3);
  block<double> Y(q, 2, 2);
  const std::vector<double> alphas{1, 10};
  multiply(q, band, block_view(q.location(), x.data(), 2, 2), Y, {.alpha = alphas});
  EXPECT_THAT(to_host(q, Y), ElementsAre(4, 6, 40, 60));
  EXPECT_TRUE(dense_operator(band).diagonal(q, Y.view().row(0)));
  EXPECT_THAT(to_host(q, Y.view().row(0)), ElementsAre(1, 4));
}

TEST_P(BlockProduct, SecondDifferenceOfEachColumn) {
  const vector<double> x = on_queue<double>({1, 4, 9, 1, 1, 1});
  block<double> Y(q, 3, 2);
  fill(q, 1, Y);
  multiply(q, three_point_stencil<double>(q.location(), 3),
           block_view(q.location(), x.data(), 3, 2), Y, {.alpha = 2, .beta = 3});
  EXPECT_THAT(to_host(q, Y), ElementsAre(7, 7, -25, 1, 3, 1));
  EXPECT_THAT(product(q, three_point_stencil<double>(q.location(), 1), {3}), ElementsAre(-6));
}

}  // namespace
}  // namespace krylite::test
