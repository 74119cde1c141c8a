#include <array>
#include <numeric>
#include <span>

#include "support.hpp"

namespace krylite::test {
namespace {

// A view of a temporary owner must not compile, nor a writable view of constant data.
static_assert(std::convertible_to<vector<double>&, vector_view<double>>);
static_assert(std::convertible_to<const vector<double>&, block_view<const double>>);
static_assert(!std::convertible_to<const vector<double>&, vector_view<double>>);
static_assert(!std::convertible_to<vector<double>, vector_view<const double>>);
static_assert(!std::convertible_to<vector<double>, block_view<const double>>);
static_assert(!std::convertible_to<vector<double>, block_view<double>>);
static_assert(!std::convertible_to<block<double>, block_view<const double>>);
static_assert(!std::convertible_to<std::vector<double>, vector_view<const double>>);
static_assert(std::convertible_to<std::span<double>, vector_view<double>>);
static_assert(std::convertible_to<csr_matrix<double>&, csr_view<double>>);
static_assert(!std::convertible_to<csr_matrix<double>, csr_view<double>>);
static_assert(!std::convertible_to<vector_view<float>, vector_view<double>>);

TEST(View, PartsAddressTheParent) {
  std::array<double, 12> data{};
  std::iota(data.begin(), data.end(), 0);
  const block_view A(device::cpu(), data.data(), 3, 4, layout::row_major);
  EXPECT_EQ(A(2, 1), 9);
  EXPECT_EQ(A.transposed()(1, 2), 9);
  EXPECT_EQ(A.row_range(1, 2).column_range(2, 2)(1, 0), 10);
  EXPECT_EQ(A.column(3).subvector(1, 2)[1], 11);
  EXPECT_EQ(A.row(1)[2], 6);
  EXPECT_EQ(block_view(device::cpu(), data.data(), 3, 4)(2, 1), 5);
}

struct like_mdspan {
  double* data;
  static constexpr std::size_t rank() { return 2; }
  double* data_handle() const { return data; }
  static int extent(int axis) { return axis == 0 ? 2 : 3; }
  static int stride(int axis) { return axis == 0 ? 4 : 1; }
};

TEST(View, ConvertsFromMdspan) {
  std::array<double, 8> data{0, 1, 2, 3, 4, 5, 6, 7};
  const block_view<const double> A(device::cpu(), like_mdspan{data.data()});
  EXPECT_EQ(A.cols(), 3);
  EXPECT_EQ(A(1, 2), 6);
}

TEST(View, RefusesBadExtents) {
  double x = 0;
  const block_view A(device::cpu(), &x, 1, 1);
  EXPECT_ERROR(vector_view(device::cpu(), &x, -1), invalid_argument, "negative");
  EXPECT_ERROR(vector_view<double>(device::cpu(), nullptr, 2), invalid_argument, "null");
  EXPECT_ERROR(A.column(1), invalid_argument, "column: cannot take 1 from position 1 of 1");
  EXPECT_ERROR(A.row_range(0, 2), invalid_argument, "row_range");
}

// Every pair of equally shaped parts of one array is refused exactly if it shares an element.
TEST(View, OverlapIsExactForPartsOfOneArray) {
  queue q(device::cpu());
  for (const layout order : {layout::column_major, layout::row_major}) {
    block<float> parent(q, 5, 4, order);
    for (int code = 0; code < 3 * 3 * 3 * 3 * 2 * 2; ++code) {
      const int rows = 1 + code % 3, cols = 1 + code / 3 % 2;
      const int i = code / 6 % 3, k = code / 18 % 3, j = code / 54 % 3, l = code / 162 % 2 * 2;
      const auto a = parent.view().row_range(i, rows).column_range(j, cols);
      const auto b = parent.view().row_range(k, rows).column_range(l, cols);
      if (std::abs(i - k) < rows && std::abs(j - l) < cols && (i != k || j != l)) {
        EXPECT_ERROR(axpby(q, 1, a, 1, b), invalid_argument, "x overlaps y");
      } else {
        EXPECT_NO_THROW(axpby(q, 1, a, 1, b)) << code;
      }
    }
  }
}

}  // namespace
}  // namespace krylite::test
