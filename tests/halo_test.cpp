#include "placed_block.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Halo);

using lists_of_rows = std::vector<std::vector<std::int32_t>>;

TEST_P(Halo, EachPeerGetsAColumnMajorMessage) {
  constexpr int rows = 700;
  lists_of_rows wanted{{5, 0, 5}, {}, {699}, std::vector<std::int32_t>(300)};
  std::iota(wanted[3].begin(), wanted[3].end(), 2);
  std::vector<std::int32_t> permutation(rows);
  for (int r = 0; r < rows; ++r) permutation[r] = (3 * r + 1) % rows;

  for_each_scalar([&]<class T>(T) {
    for (const int cols : {0, 1, 4, 11}) {
      for_each_placement([&](placement how, placement other) {
        const bool permuted = how != other;
        const vector<std::int32_t> stored_at(q, permuted ? permutation : std::span<std::int32_t>());
        const halo_lists lists(q, wanted);
        placed_block<T> x(q, rows, cols, how, 1);
        vector<T> messages(q, lists.size() * cols);
        pack_halo(q, lists, x.view(), messages, stored_at);

        std::vector<expected> all;
        for (int peer = 0; peer < lists.peers(); ++peer) {
          std::vector<expected> message;
          for (int j = 0; j < cols; ++j) {
            for (const int r : wanted[peer])
              message.push_back({x(permuted ? permutation[r] : r, j)});
          }
          EXPECT_TRUE(near(to_host(q, lists.message(messages, peer, cols)), message));
          all.insert(all.end(), message.begin(), message.end());
        }
        EXPECT_TRUE(near(to_host(q, messages), all));
      });
    }
  });
}

TEST_P(Halo, BadListsAreRefused) {
  EXPECT_ERROR(halo_lists(q, lists_of_rows{{0}, {-3}}), invalid_argument, "peer 1 needs row -3");

  const halo_lists lists(q, lists_of_rows{{1, 7}});
  block<double> x(q, 8, 2);
  vector<double> messages(q, 4), too_few(q, 3);
  EXPECT_ERROR(pack_halo(q, lists, x.view().row_range(0, 7), messages), invalid_argument,
               "the lists name row 7 but x has 7 rows");
  const auto permutation = on_queue<std::int32_t>({2, 0, 1});
  EXPECT_ERROR(pack_halo(q, lists, x, messages, permutation), invalid_argument,
               "x has 8 rows but the permutation has 3 elements");
  EXPECT_ERROR(lists.message(messages.view(), 0, 1), invalid_argument, "not 2 for each of 1");
  EXPECT_ERROR(pack_halo(q, lists, x, too_few), invalid_argument,
               "have 3 elements, not 2 for each");
  EXPECT_ERROR(pack_halo(q, lists, x, x.view().column(0).subvector(0, 4)), invalid_argument,
               "overlaps");
}

}  // namespace
}  // namespace krylite::test
