#include <algorithm>
#include <set>

#include "host_matrix.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Generate);

/// The largest |A(i, j) - conj(A(j, i))|.
double asymmetry(const host_matrix<complex128>& A) {
  const std::vector<complex128> a = A.dense();
  double largest = 0;
  for (index_t i = 0; i < A.cols; ++i) {
    for (index_t j = 0; j <= i; ++j)
      largest = std::max(largest, std::abs(a[i * A.cols + j] - std::conj(a[j * A.cols + i])));
  }
  return largest;
}

TEST_P(Generate, AllAreSortedAndHaveTheirSymmetry) {
  ASSERT_EQ(generators().size(), 9);
  for (const generator_info& g : generators()) {
    SCOPED_TRACE(g.name);
    for (const int size : {1, 2, g.name.ends_with("3d") ? 5 : 300}) {
      const csr_matrix<complex128> matrix = generate<complex128>(q, g.name, size);
      validate(q, matrix);
      const auto A = fetch(q, matrix);
      for (index_t i = 0; i < A.rows(); ++i) {
        const auto first = A.columns.begin() + A.offsets[i],
                   end = A.columns.begin() + A.offsets[i + 1];
        EXPECT_EQ(std::adjacent_find(first, end, std::greater_equal()), end);
      }
      if (size <= 2) continue;
      if (g.name == "fem3d") {
        EXPECT_THAT(asymmetry(A), testing::AllOf(testing::Gt(0), testing::Lt(1e-15)));
      } else {
        EXPECT_EQ(asymmetry(A) == 0, g.positive_definite);
      }
    }
  }
}

TEST_P(Generate, StencilsHaveTheirEntries) {
  const auto poisson = fetch(q, generate<double>(q, "poisson3d", 3));
  const auto middle = poisson.columns.begin() + poisson.offsets[13];
  EXPECT_THAT(std::vector(middle, middle + 7), ElementsAre(4, 10, 12, 13, 14, 16, 22));
  EXPECT_THAT(std::set(poisson.values.begin(), poisson.values.end()), ElementsAre(-1, 6));
  EXPECT_EQ(generate<float>(q, "convection3d", 10).nnz(), 7 * 1000 - 6 * 100);
  EXPECT_EQ(generate<float>(q, "diffusion3d", 10).nnz(), 28 * 28 * 28);
  EXPECT_EQ(generate<float>(q, "elasticity3d", 10).nnz(), 9 * 28 * 28 * 28);
}

TEST_P(Generate, IrregularMatricesHaveTheirRowLengths) {
  const auto lengths_of = [&](const char* name, int size) {
    const auto A = fetch(q, generate<float>(q, name, size));
    std::vector<int> lengths(A.offsets.size());
    std::adjacent_difference(A.offsets.begin(), A.offsets.end(), lengths.begin());
    std::ranges::sort(lengths, std::greater());
    return std::pair(lengths, static_cast<double>(A.values.size()) / static_cast<double>(A.rows()));
  };
  const double mesh_mean = lengths_of("mesh3d", 30).second;
  EXPECT_NEAR(mesh_mean, 16.2, 0.5);
  EXPECT_DOUBLE_EQ(lengths_of("flow3d", 30).second, 4 * mesh_mean);

  const auto [graph, graph_mean] = lengths_of("graph", 1 << 14);
  EXPECT_NEAR(graph_mean, 14.5, 1.5);
  EXPECT_GT(graph[0], 1000);

  const auto [circuit, circuit_mean] = lengths_of("circuit", 16'000);
  EXPECT_NEAR(circuit_mean, 5.7, 0.2);
  EXPECT_GE(circuit[3], 1000);
  EXPECT_EQ(circuit[4], 8);
}

TEST_P(Generate, RefusesAtOnce) {
  EXPECT_ERROR(generate<double>(q, "poisson", 3), invalid_argument,
               "the names are poisson3d, diffusion3d");
  EXPECT_ERROR(generate<double>(q, "graph", 0), invalid_argument, "positive");
  EXPECT_ERROR(generate<double>(q, "poisson3d", 1291), invalid_argument, "2151685171 rows");
  EXPECT_ERROR(generate<complex128>(q, "elasticity3d", 890), out_of_memory, "needs about 3.44 TB");
}

}  // namespace
}  // namespace krylite::test
