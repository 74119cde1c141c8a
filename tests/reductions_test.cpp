#include "placed_block.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Reductions);

template <class T>
void check_dots_and_norms(queue& q, int rows, int cols, placement a, placement b) {
  placed_block<T> x(q, rows, cols, a, 1), y(q, rows, cols, b, 2);
  std::vector<expected> dots(cols), norms(cols);
  for (int j = 0; j < cols; ++j) {
    for (int i = 0; i < rows; ++i) {
      dots[j].add(std::conj(x(i, j)) * y(i, j));
      norms[j].add(std::norm(x(i, j)));
    }
    norms[j] = {std::sqrt(norms[j].size), std::sqrt(norms[j].size)};
  }
  vector<T> dot(q, cols, 9);
  vector<real_t<T>> norm(q, cols, 9);
  dotc(q, x.view(), y.view(), dot);
  vector_two_norm(q, x.view(), norm);
  EXPECT_TRUE(near(to_host(q, dot), dots));
  EXPECT_TRUE(near(to_host(q, norm), norms));
}

TEST_P(Reductions, DotsAndNormsOfColumns) {
  for_each_scalar([&]<class T>(T) {
    for (const auto& [rows, cols] : {std::pair{0, 2}, {1, 1}, {5, 300}, {2049, 3}}) {
      for_each_placement(
          [&](placement a, placement b) { check_dots_and_norms<T>(q, rows, cols, a, b); });
    }
    check_dots_and_norms<T>(q, 100'003, 1, placement::by_columns, placement::by_columns);
    check_dots_and_norms<T>(q, 9001, 17, placement::by_rows, placement::by_rows);
  });
}

TEST_P(Reductions, NormNeitherOverflowsNorUnderflows) {
  EXPECT_FLOAT_EQ(vector_two_norm(q, on_queue<float>({3e20, 4e20})), 5e20);
  EXPECT_FLOAT_EQ(vector_two_norm(q, on_queue<float>({3e-30, 4e-30})), 5e-30);
  for (const double unit : {1e300, 1e144, 1.0, 1e-145, 1e-300}) {
    EXPECT_DOUBLE_EQ(vector_two_norm(q, on_queue<double>({3 * unit, 0, -4 * unit})), 5 * unit);
  }
  EXPECT_EQ(vector_two_norm(q, on_queue<double>({1, inf})), inf);
  EXPECT_TRUE(std::isnan(vector_two_norm(q, on_queue<double>({1e300, nan}))));
}

TEST_P(Reductions, PairsShareVectorsAndDifferInStride) {
  for_each_scalar([&]<class T>(T) {
    constexpr int rows = 3001;
    placed_block<T> x(q, rows, 5, placement::by_rows, 1), y(q, rows, 7, placement::backwards, 2);
    for (const int count : {0, 1, 4, 65}) {
      std::vector<vector_pair<T>> pairs;
      std::vector<expected> dots(count);
      for (int k = 0; k < count; ++k) {
        pairs.push_back({x.parent().column(k % 5), y.parent().column(k % 7)});
        for (int i = 0; i < rows; ++i) dots[k].add(std::conj(x(i, k % 5)) * y(i, k % 7));
      }
      vector<T> result(q, count);
      dotc_pairs(q, pairs, result);
      EXPECT_TRUE(near(to_host(q, result), dots));
    }
  });
}

TEST_P(Reductions, PairsInBraces) {
  const vector<double> r = on_queue<double>({1, 2}), z = on_queue<double>({3, 5}), three(q, 3);
  vector<double> dots(q, 2);
  dotc_pairs(q, {{r, r}, {r, z}}, dots);
  EXPECT_ERROR(dotc_pairs(q, {{r, z}}, dots), invalid_argument, "2 elements but there are 1 pairs");
  EXPECT_ERROR(dotc_pairs(q, {{r, z}, {r, three}}, dots), invalid_argument, "pair 1 has a y of 3");
  EXPECT_ERROR(dotc_pairs(q, {{r, z}, {dots, z}}, dots), invalid_argument, "the result overlaps");
  EXPECT_THAT(to_host(q, dots), ElementsAre(5, 13));
}

}  // namespace
}  // namespace krylite::test
