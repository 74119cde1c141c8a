#include <map>

#include "host_matrix.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Assembly);

template <class T>
csr_matrix<T> assembled(queue& q, index_t rows, index_t cols, const std::vector<int>& i,
                        const std::vector<int>& j, const std::vector<T>& values) {
  const vector<int> row_indices(q, i), column_indices(q, j);
  const vector<T> on_device(q, values);
  return assemble<T>(q, {rows, cols, row_indices, column_indices, on_device});
}

TEST_P(Assembly, SortsAndSumsDuplicates) {
  const auto A = assembled<double>(q, 2, 2, {1, 0, 1, 0}, {0, 1, 0, 0}, {4, 2, 6, 1});
  EXPECT_EQ(fetch(q, A), (host_matrix<double>{2, {0, 2, 3}, {0, 1, 0}, {1, 2, 10}}));
}

TEST_P(Assembly, KeepsCancelledEntriesAndEmptyShapes) {
  EXPECT_EQ(fetch(q, assembled<double>(q, 1, 1, {0, 0}, {0, 0}, {1, -1})),
            (host_matrix<double>{1, {0, 1}, {0}, {0}}));
  EXPECT_EQ(fetch(q, assembled<double>(q, 2, 0, {}, {}, {})), (host_matrix<double>{0, {0, 0, 0}}));
  EXPECT_EQ(assembled<double>(q, 0, 0, {}, {}, {}).rows(), 0);
}

// Exact equality also shows that duplicates are summed in the order given.
TEST_P(Assembly, AgreesWithAnOrderedMap) {
  for_each_scalar([&]<class T>(T) {
    for (const auto& [rows, cols] : {std::pair{1, 50}, {300, 200}, {3, INT32_MAX}, {200'000, 1}}) {
      const std::vector<T> values = random_values<T>(40'000, 1);
      std::mt19937 engine(2);
      std::vector<int> i, j;
      std::map<std::pair<int, int>, T> sums;
      for (const T value : values) {
        i.push_back(static_cast<int>(engine() % rows));
        j.push_back(static_cast<int>(engine() % cols));
        sums[{i.back(), j.back()}] += value;
      }
      host_matrix<T> want{cols};
      for (const auto& [position, sum] : sums) {
        while (want.rows() < position.first) want.end_row();
        want.add(position.second, sum);
      }
      while (want.rows() < rows) want.end_row();
      EXPECT_TRUE(fetch(q, assembled(q, rows, cols, i, j, values)) == want) << rows << "x" << cols;
    }
  });
}

TEST_P(Assembly, NamesTheFirstStrayTriplet) {
  EXPECT_ERROR(assembled<float>(q, 2, 3, {0, 1, 2}, {0, 3, 0}, {1, 1, 1}), invalid_argument,
               "triplet 1 is at (1, 3), outside the 2x3 matrix");
  EXPECT_ERROR(assembled<float>(q, 2, 3, {-1}, {0}, {1}), invalid_argument, "(-1, 0)");
  EXPECT_ERROR(assembled<float>(q, 2, 3, {0}, {}, {1}), invalid_argument, "0 column indices");
  EXPECT_ERROR(assembled<float>(q, index_t{1} << 31, 1, {}, {}, {}), invalid_argument,
               "2147483648x1");
}

TEST_P(Assembly, ValidationNamesTheBadRow) {
  const auto expect_fault = [&](std::vector<int> offsets, std::vector<int> columns,
                                const char* text) {
    const host_matrix<float> A{3, std::move(offsets), std::move(columns), {1, 1, 1}};
    EXPECT_ERROR(validate(q, A.on(q)), invalid_argument, text);
    EXPECT_ERROR(validate(q, A.with_wide_offsets(q)), invalid_argument, text);
  };
  expect_fault({1, 2, 3}, {0, 1, 2}, "row 0 starts at offset 1");
  expect_fault({0, 2, 1, 3}, {0, 1, 2}, "row 1 ends at offset 1");
  expect_fault({0, 9, 3}, {0, 1, 2}, "row 0 ends at offset 9");
  expect_fault({0, 1, 2}, {0, 1, 2}, "row 1, the last, ends at offset 2 but there are 3");
  expect_fault({0, 1, 1, 3}, {0, 3, -1}, "row 2 refers to column 3");
  expect_fault({0, 3}, {0, 0, -1}, "row 0 refers to column -1");
  EXPECT_NO_THROW(validate(q, random_matrix<float>({0, 5, 0}, 2).on(q)));
}

TEST_P(Assembly, RefusesImpossibleArrays) {
  const int index = 0;
  const float value = 0;
  EXPECT_ERROR(csr_view(q.location(), 1, 1, 1, nullptr, &index, &value), invalid_argument, "null");
  EXPECT_ERROR(csr_view(q.location(), 1, 1, index_t{1} << 31, &index, &index, &value),
               invalid_argument, "64-bit");
  EXPECT_ERROR(csr_matrix<float>(2, 2, buffer<int>(q, 2), buffer<int>(q, 1), buffer<float>(q, 1)),
               invalid_argument, "2 offsets, 1 columns and 1 values do not make 2 rows");
}

TEST_P(Assembly, DiagonalSumsDuplicates) {
  const csr_matrix<double> A =
      host_matrix<double>{2, {0, 3, 4, 4}, {0, 1, 0, 0}, {1, 2, 3, 4}}.on(q);
  vector<double> d(q, 3, nan);
  EXPECT_TRUE(A.diagonal(q, d));
  EXPECT_THAT(to_host(q, d), ElementsAre(4, 0, 0));
}

}  // namespace
}  // namespace krylite::test
