#include <functional>
#include <numeric>

#include "support.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(BlockCyclic);

/// Scatters a padded matrix, checks each part against the definition, and gathers it again.
void check_round_trip(std::vector<queue>& queues, block_cyclic dealing, index_t m, index_t n,
                      layout order, bool pinned) {
  const index_t G = std::ssize(queues), nb = dealing.block_size;
  const bool by_rows = dealing.by == split::rows;
  SCOPED_TRACE(testing::Message() << m << "x" << n << " over " << G << " by " << nb
                                  << (by_rows ? " rows" : " columns"));
  std::vector<int> pageable((m + 2) * n);
  buffer<int> locked(queues[0], pinned ? std::ssize(pageable) : 0, memory::pinned);
  const std::span<int> array = pinned ? std::span(locked.data(), locked.size()) : pageable;
  const auto A = block_view(device::cpu(), array.data(), m + 2, n).row_range(0, m);
  std::iota(array.begin(), array.end(), 0);

  std::vector<block<int>> arrays;
  std::vector<block_view<int>> parts;
  for (index_t g = 0; g < G; ++g) {
    const index_t share = dealing.local_count(by_rows ? m : n, g, G);
    const index_t rows = by_rows ? share : m, cols = by_rows ? n : share;
    const std::vector<int> gaps((rows + 1) * cols, -1);
    arrays.emplace_back(queues[g], block_view(device::cpu(), gaps.data(), rows + 1, cols), order);
    parts.push_back(arrays[g].view().row_range(0, rows));
  }
  pinned ? scatter_async(queues, dealing, A, parts) : scatter(queues, dealing, A, parts);

  std::vector<std::vector<int>> held, wanted;
  for (index_t g = 0; g < G; ++g) {
    held.push_back(to_host(queues[g], arrays[g]));
    wanted.emplace_back(held[g].size(), -1);
  }
  for (index_t j = 0; j < n; ++j) {
    for (index_t i = 0; i < m; ++i) {
      const index_t t = by_rows ? i : j, g = t / nb % G, local = t / (nb * G) * nb + t % nb;
      const index_t pitch = arrays[g].rows();
      wanted[g].at(by_rows ? local + j * pitch : i + local * pitch) = A(i, j);
    }
  }
  EXPECT_TRUE(held == wanted);

  std::ranges::fill(array, -2);
  pinned ? gather_async(queues, dealing, parts, A) : gather(queues, dealing, parts, A);
  for (queue& q : queues) q.wait();
  index_t wrong = 0;
  for (index_t k = 0; k < std::ssize(array); ++k) wrong += array[k] != (k % (m + 2) < m ? k : -2);
  EXPECT_EQ(wrong, 0);
}

std::vector<queue> make_queues(int count, device where) {
  std::vector<queue> queues;
  std::generate_n(std::back_inserter(queues), count, [&] { return queue(where); });
  return queues;
}

TEST_P(BlockCyclic, OneToEightQueues) {
  for (int count = 1; count <= 8; ++count) {
    auto queues = make_queues(count, q.location());
    for (const split by : {split::rows, split::columns}) {
      for (const index_t nb : {index_t{1}, index_t{4}, index_t{32}, index_t{1} << 40}) {
        check_round_trip(queues, {by, nb}, 67, 41, layout::column_major, nb == 4);
        check_round_trip(queues, {by, nb}, 64, 96, layout::row_major, nb == 32);
      }
      check_round_trip(queues, {by, 3}, 0, 5, layout::column_major, false);
    }
  }
}

TEST_P(BlockCyclic, LargeMatrixOverMixedQueues) {
  auto queues = make_queues(2, q.location());
  queues.emplace_back(device::cpu());
  for (const split by : {split::rows, split::columns}) {
    for (const bool pinned : {false, true}) {
      check_round_trip(queues, {by, 100}, 2011, 1503, layout::column_major, pinned);
    }
  }
}

TEST_P(BlockCyclic, BadArgumentsAreRefusedBeforeAnyWrite) {
  const std::vector<std::reference_wrapper<queue>> two{q, q}, none;
  block<double> A(host, 3, 5), first(q, 3, 3), second(q, 3, 2);
  fill(host, 1, A);
  const std::vector parts{first.view(), second.view()};
  const std::vector shared{first.view(), first.view().column_range(1, 2)};
  EXPECT_ERROR(scatter(two, {split::columns, 0}, A, parts), invalid_argument,
               "the block size is 0");
  EXPECT_ERROR(scatter(none, {split::columns, 1}, A, parts), invalid_argument,
               "0 queues and 2 parts");
  EXPECT_ERROR(gather(two, {split::columns, 4}, parts, A), invalid_argument,
               "gather: part 0 is 3x3 but its share of A is 3x4");
  EXPECT_ERROR(scatter(two, {split::columns, 1}, A, shared), invalid_argument,
               "part 1 overlaps part 0");
  EXPECT_THAT(to_host(q, first), Each(0));
  EXPECT_THAT(to_host(host, A), Each(1));
}

}  // namespace
}  // namespace krylite::test
