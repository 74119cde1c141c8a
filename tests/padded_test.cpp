// The layouts of the ELL family, on arrays written out by hand.
#include "formats.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Padded);

using ints = std::vector<int>;
using doubles = std::vector<double>;

//  . 1 .
//  2 3 4
//  . . 5
host_matrix<double> example() { return {3, {0, 1, 4, 5}, {1, 0, 1, 2, 2}, {1, 2, 3, 4, 5}}; }

ints fetch_ints(queue& q, const void* data, index_t size) {
  return to_host(q, vector_view(q.location(), static_cast<const int*>(data), size));
}

TEST_P(Padded, ConversionsGiveTheDocumentedLayouts) {
  const auto expect_layout = [&](const padded_format& format, const ints& columns,
                                 const doubles& values, double further_bytes) {
    padded_matrix<double> B(q, example().on(q), format);
    EXPECT_EQ(to_host(q, B.columns()), columns);
    EXPECT_EQ(to_host(q, B.values()), values);
    EXPECT_EQ(padded_bytes(q, example().on(q), format), 12.0 * B.size() + further_bytes);
    return B;
  };
  expect_layout(padded_format::ellpack(), {1, -1, -1, 0, 1, 2, 2, -1, -1},
                {1, 0, 0, 2, 3, 4, 5, 0, 0}, 0);
  expect_layout(padded_format::ell(), {1, 0, 2, -1, 1, -1, -1, 2, -1}, {1, 2, 5, 0, 3, 0, 0, 4, 0},
                0);
  const auto ellrt =
      expect_layout(padded_format::ellrt(2), {1, -1, -1, -1, 0, 1, 2, -1, 2, -1, -1, -1},
                    {1, 0, 0, 0, 2, 3, 4, 0, 5, 0, 0, 0}, 12);
  EXPECT_THAT(fetch_ints(q, ellrt.slices().row_lengths, 3), ElementsAre(1, 3, 1));
  const auto sell_p =
      expect_layout(padded_format::sell_p(2, 2), {1, 0, -1, 1, -1, 2, -1, -1, 2, -1, -1, -1},
                    {1, 2, 0, 3, 0, 4, 0, 0, 5, 0, 0, 0}, 12);
  EXPECT_THAT(fetch_ints(q, sell_p.slices().offsets.data(), 3), ElementsAre(0, 8, 12));
  const auto sorted = expect_layout(padded_format::sell_c_sigma(2, 4), {0, 1, 1, -1, 2, -1, 2, -1},
                                    {2, 1, 3, 0, 4, 0, 5, 0}, 24);
  EXPECT_THAT(fetch_ints(q, sorted.slices().row_order, 3), ElementsAre(1, 0, 2));
}

TEST_P(Padded, PaddingOfACallersArraysNeverCounts) {
  const device where = q.location();
  const auto expect_example = [&](const ints& given_columns, const doubles& given_values,
                                  auto make) {
    const auto columns = on_queue(given_columns);
    const auto values = on_queue(given_values);
    const padded_view<double> A = make(columns.data(), values.data());
    validate(q, A);
    EXPECT_EQ(fetch(q, to_csr(q, A)), example());
    EXPECT_THAT(product(q, A, {inf, 1, 2}), ElementsAre(1, inf, 10));
    EXPECT_THAT(product(q, transposed(A), {inf, 1, 2}), ElementsAre(2, inf, 14));
  };
  expect_example({1, -1, -1, 0, 1, 2, 2, -1, -1}, {1, nan, 7, 2, 3, 4, 5, 0, 0},
                 [&](auto... arrays) { return ellpack_view(where, 3, 3, 3, arrays...); });
  expect_example({1, 0, 2, 0, 1, 0, 0, 2, 0}, {1, 2, 5, 0, 3, 0, 0, 4, 0},
                 [&](auto... arrays) { return ell_view(where, 3, 3, 3, arrays...); });
  const auto lengths = on_queue<int>({1, 3, 1});
  expect_example(
      {1, 0, 9, 0, 0, 1, 2, 0, 2, 0, 0, 0}, {1, 0, nan, 0, 2, 3, 4, 0, 5, 7, 0, 0},
      [&](auto... arrays) { return ellrt_view(where, 3, 3, 3, 4, lengths.data(), arrays...); });
  const auto offsets = on_queue<std::int64_t>({0, 6, 8});
  expect_example({1, 0, 0, 1, 0, 2, 2, 0}, {1, 2, 0, 3, 0, 4, 5, 0}, [&](auto... arrays) {
    return sell_view(where, 3, 3, 8, 2, offsets.data(), arrays...);
  });
}

TEST_P(Padded, AnOwnersZeroInColumnZeroIsAnEntry) {
  const host_matrix<double> A{1, {0, 1, 1}, {0}, {0}};
  for_each_format(q, A.on(q), [&](const sparse<double>& B) {
    EXPECT_THAT(product(q, B, {inf}), ElementsAre(testing::IsNan(), 0));
  });
}

TEST_P(Padded, PaddingThatCannotFitIsRefusedWithItsSize) {
  ints lengths(1'000'000, 1);
  lengths[5] = 1'000'000;
  const csr_matrix<double> A = random_matrix<double>(lengths, 10).on(q);
  EXPECT_EQ(padded_bytes(q, A, padded_format::ell()), 12e12);
  EXPECT_ERROR(padded_matrix<double>(q, A, padded_format::ell()), out_of_memory, "need 12");
  EXPECT_EQ(padded_matrix<double>(q, A, padded_format::sell_c(2)).size(), 2'999'998);
}

TEST_P(Padded, BadArgumentsAndArraysAreNamed) {
  const device where = q.location();
  const csr_matrix<double> A = example().on(q);
  EXPECT_ERROR(padded_matrix<double>(q, A, padded_format::sell_c(0)), invalid_argument,
               "the height is 0");
  EXPECT_ERROR(padded_matrix<double>(q, A, padded_format::ellrt(-1)), invalid_argument,
               "the alignment is -1");

  const auto columns = on_queue<int>({0, 1, 2, 3}), twice = on_queue<int>({1, 1});
  const auto offsets = on_queue<int>({0, 3, 4}), whole = on_queue<int>({0, 4});
  const vector<double> values(q, 4, 1);
  const int* const c = columns.data();
  const double* const v = values.data();
  EXPECT_ERROR(ell_view(where, 2, 4, -1, c, v), invalid_argument, "the width is -1");
  EXPECT_ERROR(ellrt_view(where, 2, 4, 2, 1, nullptr, c, v), invalid_argument, "lengths are null");
  EXPECT_ERROR(sell_view(where, 2, 4, 4, 2, nullptr, c, v), invalid_argument, "offsets are null");
  EXPECT_ERROR(padded_view(where, 2, 4, 4, {.width = 3}, c, v), invalid_argument, "do not make 4");
  EXPECT_ERROR(validate(q, ell_view(where, 2, 3, 2, c, v)), invalid_argument,
               "row 1 refers to a column");
  EXPECT_ERROR(validate(q, ellrt_view(where, 2, 4, 2, 1, offsets.data(), c, v)), invalid_argument,
               "the length of row 1");
  EXPECT_ERROR(validate(q, sell_view(where, 2, 4, 4, 2, offsets.data(), c, v)), invalid_argument,
               "do not go from 0 to 4");
  EXPECT_ERROR(validate(q, sell_view(where, 3, 4, 4, 2, offsets.data(), c, v)), invalid_argument,
               "slice 0 does not hold 2 rows");
  EXPECT_ERROR(validate(q, sell_view(where, 2, 4, 4, 2, whole.data(), c, v, twice.data())),
               invalid_argument, "leaves out row 0");
}

}  // namespace
}  // namespace krylite::test
