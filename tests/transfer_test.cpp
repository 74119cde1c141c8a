#include "support.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Transfer);

TEST_P(Transfer, ChangesLayoutAndKeepsGaps) {
  const std::vector<float> values{1, 2, 3, 4, 5, 6};
  const block<float> A(q, block_view(device::cpu(), values.data(), 2, 3), layout::row_major);
  std::vector<float> padded(9, 99);
  copy(q, A, block_view(device::cpu(), padded.data(), 2, 3, 1, 3));
  EXPECT_THAT(padded, ElementsAre(1, 2, 99, 3, 4, 99, 5, 6, 99));
  EXPECT_ERROR(copy(q, A, padded), invalid_argument, "is 2x3 but the destination is 9x1");
}

}  // namespace
}  // namespace krylite::test
