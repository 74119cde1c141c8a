#include "support.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Block);

TEST_P(Block, DotsAndNormsOfColumns) {
  for_each_scalar([&]<class T>(T) {
    for (const auto& [rows, cols] :
         {std::pair{0, 2}, {1, 1}, {5, 300}, {1025, 3}, {100'003, 1}, {9001, 17}}) {
      const auto a = random_values<T>(index_t{rows} * cols, 1),
                 b = random_values<T>(index_t{rows} * cols, 2);
      std::vector<expected> dots(cols), norms(cols);
      for (int j = 0; j < cols; ++j) {
        for (int k = j * rows; k < (j + 1) * rows; ++k) {
          dots[j].add(std::conj(exact(a[k])) * exact(b[k]));
          norms[j].add(std::norm(exact(a[k])));
        }
        norms[j] = {std::sqrt(norms[j].size), std::sqrt(norms[j].size)};
      }
      for (const layout order : {layout::column_major, layout::row_major}) {
        const block<T> X(q, block_view(device::cpu(), a.data(), rows, cols), order);
        const block<T> Y(q, block_view(device::cpu(), b.data(), rows, cols), order);
        vector<T> dot(q, cols, 9);
        vector<real_t<T>> norm(q, cols, 9);
        dotc(q, X, Y, dot);
        vector_two_norm(q, X, norm);
        EXPECT_TRUE(near(to_host(q, dot), dots));
        EXPECT_TRUE(near(to_host(q, norm), norms));
      }
    }
  });
}

TEST_P(Block, NormNeitherOverflowsNorUnderflows) {
  EXPECT_FLOAT_EQ(vector_two_norm(q, on_queue<float>({3e20, 4e20})), 5e20);
  EXPECT_FLOAT_EQ(vector_two_norm(q, on_queue<float>({3e-30, 4e-30})), 5e-30);
  for (const double unit : {1e300, 1e144, 1.0, 1e-145, 1e-300}) {
    EXPECT_DOUBLE_EQ(vector_two_norm(q, on_queue<double>({3 * unit, 0, -4 * unit})), 5 * unit);
  }
  EXPECT_EQ(vector_two_norm(q, on_queue<double>({1, inf})), inf);
  EXPECT_TRUE(std::isnan(vector_two_norm(q, on_queue<double>({1e300, nan}))));
}

TEST_P(Block, AxpbyDoesNotReadYAtZero) {
  const vector<double> x = on_queue<double>({1, 2}), zero(q, 1);
  vector<double> y(q, 2, nan);
  axpby(q, 3, x, zero, y);
  axpby(q, 1, x, 2, y);
  EXPECT_THAT(to_host(q, y), ElementsAre(7, 14));
}

}  // namespace
}  // namespace krylite::test
