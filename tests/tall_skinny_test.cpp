#include "placed_block.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(TallSkinny);

struct sizes {
  int rows, m, k;
};

/// Widths on both sides of each kernel's limits, and rows that end inside a tile.
constexpr std::array<sizes, 16> cases{{{0, 3, 2},
                                       {5, 0, 2},
                                       {5, 3, 0},
                                       {1, 2, 2},
                                       {2051, 1, 1},
                                       {301, 1, 5},
                                       {2051, 4, 1},
                                       {1030, 4, 4},
                                       {261, 5, 3},
                                       {131, 9, 8},
                                       {133, 16, 16},
                                       {70, 17, 9},
                                       {41, 3, 64},
                                       {37, 64, 64},
                                       {35, 70, 40},
                                       {9, 67, 66}}};

/// Calls test(zero, sizes, placement of V, placement of W).
template <class Test>
void for_each_case(Test test) {
  for_each_scalar([&](auto zero) {
    for (const sizes& n : cases) {
      SCOPED_TRACE(testing::Message() << n.rows << " rows, " << n.m << "x" << n.k);
      for_each_placement([&](placement v, placement w) {
        if (n.m * n.k < 1000 || v == w) test(zero, n, v, w);
      });
    }
  });
}

/// The rounding errors of a sum of n terms, in units of their magnitudes.
double roundings(int n) { return 4 + std::sqrt(n); }

template <class T>
expected product_element(const placed_block<T>& V, const placed_block<T>& C, int depth, index_t i,
                         index_t k, exact alpha, exact scaled_old) {
  expected sum = sum_of({scaled_old});
  for (int m = 0; m < depth; ++m) sum.add(alpha * V(i, m) * C(m, k));
  return sum;
}

template <class T>
void check_inner_products(queue& q, sizes n, placement v, placement w) {
  placed_block<T> V(q, n.rows, n.m, v, 1), W(q, n.rows, n.k, w, 2);
  placed_block<T> C(q, n.m, n.k, v == w ? placement::padded_columns : placement::by_rows, 3);
  const T alpha = number<T>(2, -1);
  const auto beta = random_values<T>(n.k, 4);
  const bool conjugates = v != placement::by_rows;
  inner_products(q, V.view(), W.view(), C.parent(), {.alpha = alpha, .beta = beta},
                 conjugates ? conjugation::conjugate : conjugation::none);
  const auto want = [&](index_t m, index_t k) {
    expected sum = sum_of({exact(beta[k]) * C(m, k)});
    for (int i = 0; i < n.rows; ++i) {
      sum.add(exact(alpha) * (conjugates ? std::conj(V(i, m)) : V(i, m)) * W(i, k));
    }
    return sum;
  };
  EXPECT_TRUE(C.holds(want, roundings(n.rows)));
}

TEST_P(TallSkinny, InnerProducts) {
  for_each_case(
      [&]<class T>(T, sizes n, placement v, placement w) { check_inner_products<T>(q, n, v, w); });
}

// Up to 2^21 terms go through a plain reduction. These have more, and reach each panel kernel.
TEST_P(TallSkinny, InnerProductsByPanels) {
  for_each_scalar([&]<class T>(T) {
    for (const sizes n : {sizes{38'003, 8, 7}, {10'103, 16, 13}, {453, 70, 67}}) {
      SCOPED_TRACE(testing::Message() << n.rows << " rows, " << n.m << "x" << n.k);
      for (std::size_t k = 0; k < placements.size(); ++k) {
        check_inner_products<T>(q, n, placements[k], placements[(k + 1) % placements.size()]);
      }
    }
  });
}

TEST_P(TallSkinny, Product) {
  for_each_case([&]<class T>(T, sizes n, placement v, placement w) {
    placed_block<T> V(q, n.rows, n.m, v, 1), W(q, n.rows, n.k, w, 2);
    placed_block<T> C(q, n.m, n.k, v == w ? placement::padded_columns : placement::by_rows, 3);
    const auto alpha = random_values<T>(n.k, 4), beta = random_values<T>(n.k, 5);
    const vector<T> beta_on_device(q, beta);
    matrix_product(q, V.view(), C.parent(), W.view(), {.alpha = alpha, .beta = beta_on_device});
    const auto want = [&](index_t i, index_t k) {
      return product_element(V, C, n.m, i, k, alpha[k], exact(beta[k]) * W(i, k));
    };
    EXPECT_TRUE(W.holds(want, roundings(n.m)));
  });
}

TEST_P(TallSkinny, ProductInPlace) {
  for_each_case([&]<class T>(T, sizes n, placement v, placement w) {
    if (n.k > n.m) return;
    placed_block<T> V(q, n.rows, n.m, v, 1), C(q, n.m, n.k, placement::by_columns, 3);
    const T beta = v == w ? number<T>(0.5, 1) : T{};
    matrix_product_in_place(q, V.view(), C.parent(), {.alpha = -1, .beta = beta});
    const auto want = [&](index_t i, index_t k) {
      return k < n.k ? product_element(V, C, n.m, i, k, -1, exact(beta) * V(i, k))
                     : expected{V(i, k)};
    };
    EXPECT_TRUE(V.holds(want, roundings(n.m)));
  });
}

// Enough rows that every block of a GPU goes round its pipeline. With V(i, m) = a(m) + r(i) in
// small integers, all sums are exact.
TEST_P(TallSkinny, LongBlocks) {
  for (const auto& [rows, cols] : {std::pair{700'001, 3}, {170'003, 16}, {65'003, 65}}) {
    for (const layout order : {layout::column_major, layout::row_major}) {
      const auto element = [](int i, int m) { return m + i % 7; };
      block<double> values(host, rows, cols, order), cycle(host, cols, cols);
      std::array<double, 3> moments{};
      for (int i = 0; i < rows; ++i) {
        for (int m = 0; m < cols; ++m) values.view()(i, m) = element(i, m);
        moments = {moments[0] + 1, moments[1] + i % 7, moments[2] + (i % 7) * (i % 7)};
      }
      for (int k = 0; k < cols; ++k) cycle.view()((k + 1) % cols, k) = 1;

      block<double> V(q, values, order), C(q, cycle), gram(q, cols, cols);
      inner_products(q, V, V, gram);
      const std::vector<double> sums = to_host(q, gram);
      for (int e = 0; e < cols * cols; ++e) {
        const int m = e % cols, k = e / cols;
        ASSERT_EQ(sums[e], m * k * moments[0] + (m + k) * moments[1] + moments[2]);
      }

      matrix_product_in_place(q, V, C);
      copy(q, V, values);
      int wrong = 0;
      for (int i = 0; i < rows; ++i) {
        for (int k = 0; k < cols; ++k) wrong += values.view()(i, k) != element(i, (k + 1) % cols);
      }
      EXPECT_EQ(wrong, 0) << rows << "x" << cols;
    }
  }
}

TEST_P(TallSkinny, ZeroBetaDoesNotReadTheOutput) {
  const vector<double> zero(q, 1);
  for (const int cols : {1, 2}) {
    block<double> V(q, 3, cols), W(q, 3, cols), C(q, cols, cols);
    fill(q, 1, V);
    fill(q, nan, W);
    fill(q, nan, C);
    inner_products(q, V, V, C, {.beta = zero});
    matrix_product(q, V, C, W, {.beta = zero});
    EXPECT_THAT(to_host(q, W), Each(3 * cols));
  }
}

TEST_P(TallSkinny, InfinityStaysInItsRowOrColumn) {
  const std::vector<double> values{1, 2, 3, 4, 5, inf}, ones(4, 1);
  const block<double> V(q, block_view(device::cpu(), values.data(), 3, 2));
  block<double> C(q, block_view(device::cpu(), ones.data(), 2, 2)), W(q, 3, 2);
  matrix_product(q, V, C, W);
  EXPECT_THAT(to_host(q, W), ElementsAre(5, 7, inf, 5, 7, inf));
  inner_products(q, V, V, C);
  EXPECT_THAT(to_host(q, C), ElementsAre(14, inf, inf, inf));
}

TEST_P(TallSkinny, BitsRepeat) {
  block<float> V(q, 30'001, 12), C(q, 12, 12);
  fill_random(q, 1, V);
  inner_products(q, V, V, C);
  const std::vector<float> first = to_host(q, C);
  for (int run = 0; run < 5; ++run) {
    inner_products(q, V, V, C);
    EXPECT_TRUE(same_bits(to_host(q, C), first));
  }
}

TEST_P(TallSkinny, BadOperandsAreRefusedBeforeAnyWrite) {
  block<double> V(q, 6, 3), W(q, 6, 2), C(q, 3, 2), short_W(q, 5, 2);
  fill(q, 7, V);
  const auto v = V.view();
  EXPECT_ERROR(inner_products(q, V, short_W, C), invalid_argument, "V has 6 rows but W has 5");
  EXPECT_ERROR(matrix_product(q, W, C, V), invalid_argument,
               "C is 3x2 but V has 2 columns and W has 3");
  EXPECT_ERROR(matrix_product(q, V, C, v.column_range(1, 2)), invalid_argument, "V overlaps W");
  EXPECT_ERROR(inner_products(q, V, V, v.row_range(0, 3)), invalid_argument, "V overlaps C");
  EXPECT_ERROR(matrix_product_in_place(q, W, C.view().transposed()), invalid_argument,
               "C is 2x3, so the product would not fit in V");
  EXPECT_ERROR(matrix_product_in_place(q, V, v.row_range(0, 3)), invalid_argument, "C overlaps V");
  EXPECT_THAT(to_host(q, V), Each(7));
}

}  // namespace
}  // namespace krylite::test
