#include <set>

#include "placed_block.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Elementwise);

constexpr std::array<std::pair<int, int>, 6> shapes{
    {{0, 3}, {3, 0}, {1, 1}, {3, 300}, {2049, 1}, {515, 5}}};

/// Calls test(zero, rows, cols, a, b) for every type, shape and pair of placements.
template <class Test>
void for_each_case(Test test) {
  for_each_scalar([&](auto zero) {
    for (const auto& [rows, cols] : shapes) {
      SCOPED_TRACE(testing::Message() << rows << "x" << cols);
      for_each_placement([&](placement a, placement b) { test(zero, rows, cols, a, b); });
    }
  });
}

TEST_P(Elementwise, UpdatesWithEveryKindOfCoefficient) {
  for_each_case([&]<class T>(T, int rows, int cols, placement in, placement out) {
    const auto a = random_values<T>(cols, 4), b = random_values<T>(cols, 5);
    const T c = number<T>(0.5, -2);
    const vector<T> b_on_device(q, b), c_on_device(q, 1, c);
    placed_block<T> x(q, rows, cols, in, 1), z(q, rows, cols, out, 2);
    const auto check = [&](auto update, auto want) {
      placed_block<T> y(q, rows, cols, out, 3);
      update(y.view());
      EXPECT_TRUE(y.holds([&](index_t i, index_t j) {
        return want(exact(a[j]), x(i, j), exact(b[j]), y(i, j), z(i, j));
      }));
    };
    using E = exact;
    check([&](auto y) { fill(q, a, y); }, [](E aj, E, E, E, E) { return sum_of({aj}); });
    check([&](auto y) { scale(q, b_on_device, y); },
          [](E, E, E bj, E y, E) { return sum_of({bj * y}); });
    check([&](auto y) { axpy(q, c, x.view(), y); },
          [&](E, E xij, E, E y, E) { return sum_of({E(c) * xij, y}); });
    check([&](auto y) { axpby(q, a, x.view(), b_on_device, y); },
          [](E aj, E xij, E bj, E y, E) { return sum_of({aj * xij, bj * y}); });
    check([&](auto y) { axpbypcz(q, a, x.view(), b, y, c_on_device, z.view()); },
          [&](E aj, E xij, E bj, E y, E zij) { return sum_of({aj * xij, bj * y, E(c) * zij}); });
    check([&](auto y) { multiply_elements(q, c, x.view(), y, y); },
          [&](E, E xij, E, E y, E) { return sum_of({E(c) * xij * y}); });
    check([&](auto y) { conjugate(q, y); }, [](E, E, E, E y, E) { return expected{std::conj(y)}; });
    check([&](auto y) { copy(q, x.view(), y); }, [](E, E xij, E, E, E) { return expected{xij}; });
  });
}

TEST_P(Elementwise, SplitsRealAndImaginaryParts) {
  for_each_case([&]<class T>(T, int rows, int cols, placement in, placement out) {
    placed_block<T> x(q, rows, cols, in, 1);
    placed_block<real_t<T>> re(q, rows, cols, out, 2), im(q, rows, cols, in, 3);
    split_complex(q, x.view(), re.view(), im.view());
    EXPECT_TRUE(re.holds([&](index_t i, index_t j) { return expected{x(i, j).real()}; }));
    EXPECT_TRUE(im.holds([&](index_t i, index_t j) { return expected{x(i, j).imag()}; }));
  });
}

TEST_P(Elementwise, ZeroCoefficientDoesNotReadTheOutput) {
  const vector<double> x = on_queue<double>({1, 2}), zero(q, 1);
  for (const coefficient<double>& b : {coefficient<double>(0), coefficient<double>(zero)}) {
    vector<double> y(q, 2, nan), z(q, 2, inf), w(q, 2, nan);
    axpby(q, 3, x, b, y);
    axpbypcz(q, 1, x, b, z, 2, y);
    scale(q, b, w);
    EXPECT_THAT(to_host(q, z), ElementsAre(7, 14));
    EXPECT_THAT(to_host(q, w), Each(0));
  }
}

TEST_P(Elementwise, HostCoefficientsAreReadDuringTheCall) {
  block<double> y(q, 2, 2);
  std::vector<double> values{1, 2};
  fill(q, values, y);
  values = {8, 9};
  EXPECT_THAT(to_host(q, y), ElementsAre(1, 1, 2, 2));
}

TEST_P(Elementwise, RandomBlockDependsOnTheSeedAlone) {
  for_each_scalar([&]<class T>(T) {
    block<T> larger(host, 600, 9);
    fill_random(host, 7, larger);
    for (const placement how : placements) {
      placed_block<T> y(q, 515, 5, how, 1);
      fill_random(q, 7, y.view());
      EXPECT_TRUE(y.holds([&](index_t i, index_t j) { return expected{larger.view()(i, j)}; }));
    }
  });
}

TEST_P(Elementwise, RandomNumbersAreUniformAndIndependent) {
  for_each_scalar([&]<class T>(T) {
    constexpr int n = 40'000;
    block<T> both(q, n, 4);
    fill_random(q, 0, both.view().column_range(0, 2));
    fill_random(q, 1, both.view().column_range(2, 2));
    const std::vector<T> values = to_host(q, both);

    // The streams: each column's real and imaginary parts, and the first column a row further on.
    std::vector<std::vector<double>> streams;
    for (const int first : {0, 1, n, 2 * n, 3 * n}) {
      for (int part = 0; part < (complex_scalar<T> ? 2 : 1); ++part) {
        auto& stream = streams.emplace_back();
        for (int i = first; i < first + n; ++i) {
          stream.push_back(part == 0 ? std::real(values[i]) : std::imag(values[i]));
        }
      }
    }
    for (const auto& u : streams) {
      EXPECT_GT(std::ranges::min(u), -0.5);
      EXPECT_LE(std::ranges::max(u), 0.5);
      EXPECT_NEAR(std::reduce(u.begin(), u.end()) / n, 0, 0.007);
      for (const auto& v : streams) {
        EXPECT_NEAR(12 * std::inner_product(u.begin(), u.end(), v.begin(), 0.0) / n, &u == &v,
                    0.025);
      }
    }
  });
}

TEST_P(Elementwise, BadOperandsAreRefusedBeforeAnyWrite) {
  block<double> X(q, 4, 3), Y(q, 4, 3), wide(q, 4, 4);
  fill(q, 7, Y);
  const auto y = Y.view();
  const std::vector<double> two{1, 2};
  EXPECT_ERROR(axpy(q, 1, wide, Y), invalid_argument, "axpy: x is 4x4 but y is 4x3");
  EXPECT_ERROR(axpbypcz(q, 1, X, 1, Y, 1, wide), invalid_argument, "z is 4x4 but y is 4x3");
  EXPECT_ERROR(scale(q, two, Y), invalid_argument, "a has 2 elements but y has 3 columns");
  EXPECT_ERROR(scale(q, y.row(0), Y), invalid_argument, "a overlaps y");
  EXPECT_ERROR(axpby(q, 1, y.row_range(0, 3), 1, y.row_range(1, 3)), invalid_argument,
               "x overlaps y");
  EXPECT_ERROR(fill(q, 1, vector_view(q.location(), Y.data(), 3, 0)), invalid_argument,
               "the elements of y overlap");
  EXPECT_ERROR(split_complex(q, X, Y, Y), invalid_argument, "re overlaps im");
  EXPECT_THAT(to_host(q, Y), Each(7));
}

TEST_P(Elementwise, SelectionsOfOneBlockOverlapOnlyIfTheyShareElements) {
  for (const layout order : {layout::column_major, layout::row_major}) {
    const std::vector<double> values{1, 2, 3, 4, 5, 6, 7, 8};
    block<double> X(q, block_view(device::cpu(), values.data(), 2, 4), order);
    const auto middle = X.view().column_range(1, 2);
    const selection outer(q, {3, 0}), inner(q, {1, 2}), left(q, {0, 1});
    const selection top(q, {0}), bottom(q, {1});

    axpy(q, 10, select_columns(X, outer), select_columns(X, inner));
    axpy(q, -1, middle, select_columns(X, outer));
    copy(q, select(X, top, left), select(X, bottom, left));
    scale(q, 2, select_rows(X, top));
    EXPECT_THAT(to_host(q, select(X, top, outer)), ElementsAre(-132, -28));
    EXPECT_THAT(to_host(q, X), ElementsAre(-28, -14, 146, 73, 30, 26, -132, -76));

    EXPECT_ERROR(copy(q, select_columns(X, left), select_columns(X, inner)), invalid_argument,
                 "overlaps");
    EXPECT_ERROR(copy(q, select_columns(X, left), middle), invalid_argument, "overlaps");
    EXPECT_ERROR(copy(q, select(X, top, outer), select(X, top, left)), invalid_argument,
                 "overlaps");
  }
}

// Two random parts of one array, each with or without selections, against their sets of addresses.
TEST(Overlap, IsExactForPartsOfOneArray) {
  queue q(device::cpu());
  std::mt19937 engine(1);
  const auto below = [&](int n) { return static_cast<int>(engine() % n); };
  std::vector<double> array(200);
  int refused = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    const int step = 1 + below(3), pitch = 4 * step + below(4), rows = 1 + below(3),
              cols = 1 + below(3);
    const bool by_rows = below(2) == 0;
    std::vector<selection> selections;
    std::array<std::set<const double*>, 2> addresses;
    const auto part = [&](std::set<const double*>& used) {
      const bool selects = below(2) == 0;
      std::array<int, 4> down{0, 1, 2, 3}, across = down;
      if (selects) std::ranges::shuffle(down, engine), std::ranges::shuffle(across, engine);
      const block_view parent(q.location(), &array[below(20)], selects ? 4 : rows,
                              selects ? 4 : cols, by_rows ? pitch : step, by_rows ? step : pitch);
      for (int k = 0; k < rows * cols; ++k) used.insert(&parent(down[k % rows], across[k / rows]));
      if (!selects) return selected_view<double>(parent);
      const selection first(q, std::span(down).first(rows)),
          second(q, std::span(across).first(cols));
      selections.insert(selections.end(), {first, second});
      return select(parent, first, second);
    };
    const auto re = part(addresses[0]), im = part(addresses[1]);
    const bool shared =
        std::ranges::any_of(addresses[0], [&](auto p) { return addresses[1].contains(p); });
    const block<double> x(q, rows, cols);
    if (shared) {
      ASSERT_THROW(split_complex(q, x, re, im), invalid_argument) << trial;
    } else {
      ASSERT_NO_THROW(split_complex(q, x, re, im)) << trial;
    }
    refused += shared;
  }
  EXPECT_GT(refused, 2000);
}

TEST_P(Elementwise, BadSelectionsAreRefused) {
  EXPECT_ERROR(selection(q, {1, -2}), invalid_argument, "the index -2 is negative");
  EXPECT_ERROR(selection(q, {70, 3, 70}), invalid_argument, "the index 70 occurs twice");
  block<float> X(q, 5, 3);
  const selection chosen(q, {0, 3});
  EXPECT_EQ(select_rows(X, chosen).rows(), 2);
  EXPECT_ERROR(select_columns(X, chosen), invalid_argument, "no column 3 in a block of 3 columns");
}

template <class Block, class Selection>
constexpr bool can_select =
    requires { select_rows(std::declval<Block>(), std::declval<Selection>()); };

static_assert(can_select<block<float>&, selection&> && can_select<block_view<float>, selection&>);
static_assert(!can_select<block<float>&, selection> && !can_select<block<float>, selection&>);

}  // namespace
}  // namespace krylite::test
