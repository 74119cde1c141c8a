#include <algorithm>
#include <array>
#include <thread>

#include "support.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Transfer);

/// Where a block of elements lies in an array of bytes.
struct byte_layout {
  index_t first, row_stride, col_stride;
};

struct byte_copy {
  index_t size, rows, cols;
  byte_layout on_host, on_device;

  index_t span(byte_layout x) const {
    return x.first + rows * std::max<index_t>(x.row_stride, 0) + cols * x.col_stride + size + 3;
  }

  block_view<std::byte> view(vector_view<std::byte> array, byte_layout x) const {
    return {array.location(), array.data() + x.first, rows, cols, x.row_stride, x.col_stride};
  }

  void by_hand(const std::vector<std::byte>& from, byte_layout f, std::vector<std::byte>& to,
               byte_layout t) const {
    for (index_t j = 0; j < cols; ++j) {
      for (index_t i = 0; i < rows; ++i) {
        std::memcpy(&to[t.first + i * t.row_stride + j * t.col_stride],
                    &from[f.first + i * f.row_stride + j * f.col_stride], size);
      }
    }
  }
};

std::vector<std::byte> random_bytes(index_t count, unsigned seed) {
  std::mt19937_64 engine(seed);
  std::vector<std::uint64_t> words(count / 8 + 1);
  std::ranges::generate(words, engine);
  const auto bytes = std::as_bytes(std::span(words)).first(count);
  return {bytes.begin(), bytes.end()};
}

/// Copies from each kind of memory to each, and compares whole arrays, gaps included.
void check_copies(queue& q, const byte_copy& c) {
  SCOPED_TRACE(testing::Message() << c.rows << "x" << c.cols << " of " << c.size
                                  << " bytes, strides " << c.on_host.row_stride << " and "
                                  << c.on_device.row_stride);
  const auto host_bytes = random_bytes(c.span(c.on_host), 1);
  const auto device_bytes = random_bytes(c.span(c.on_device), 2);
  auto after_set = device_bytes, after_get = host_bytes;
  c.by_hand(host_bytes, c.on_host, after_set, c.on_device);
  c.by_hand(device_bytes, c.on_device, after_get, c.on_host);

  auto pageable = host_bytes;
  buffer<std::byte> pinned(q, std::ssize(host_bytes), memory::pinned);
  buffer<std::byte> local(q, std::ssize(host_bytes)), other(q, std::ssize(device_bytes));
  for (const auto array : {vector_view<std::byte>(pageable), pinned.view(), local.view()}) {
    for (const auto move : {copy_raw, copy_raw_async}) {
      copy(q, host_bytes, array);
      copy(q, device_bytes, other.view());
      move(q, c.size, c.view(other.view(), c.on_device), c.view(array, c.on_host));
      EXPECT_TRUE(same_bits(to_host(q, array), after_get));
      copy(q, host_bytes, array);
      move(q, c.size, c.view(array, c.on_host), c.view(other.view(), c.on_device));
      EXPECT_TRUE(same_bits(to_host(q, other.view()), after_set));
    }
  }
}

TEST_P(Transfer, StridedVectorsOfAnyElementSize) {
  for (const index_t size : {1, 2, 3, 4, 8, 12, 16, 40, 1000}) {
    for (const index_t n : {0, 1, 1025}) {
      check_copies(q, {size, n, 1, {0, size, 0}, {0, size, 0}});
      check_copies(q, {size, n, 1, {0, 3 * size, 0}, {0, size, 0}});
      check_copies(q, {size, n, 1, {1, size, 0}, {4, 2 * size, 0}});
      check_copies(q, {size, n, 1, {2 * n * size, -2 * size, 0}, {0, 5 * size, 0}});
    }
  }
}

TEST_P(Transfer, MatricesInEitherLayout) {
  for (const index_t size : {2, 4, 8, 16}) {
    for (const auto& [m, n] :
         {std::pair{3, 0}, {2, 2}, {3001, 2}, {1030, 5}, {130, 67}, {3, 2100}}) {
      const std::array<byte_layout, 4> layouts{{{0, size, m * size},
                                                {size, size, (m + 3) * size},
                                                {0, n * size, size},
                                                {size / 2, (n + 1) * size, size}}};
      for (const byte_layout a : layouts) {
        check_copies(q, {size, m, n, a, layouts[0]});
        check_copies(q, {size, m, n, a, layouts[2]});
      }
    }
  }
}

TEST_P(Transfer, LargeCopiesGoRoundTheRing) {
  check_copies(q, {1001, 80'003, 1, {1, 1001, 0}, {0, 1001, 0}});
  check_copies(q, {8, 500'001, 1, {0, 16, 0}, {0, 24, 0}});
  check_copies(q, {8, 1001, 700, {0, 8, 8080}, {0, 8, 8016}});
  check_copies(q, {8, 100'001, 5, {0, 8, 800'016}, {0, 40, 8}});
  check_copies(q, {1'000'003, 3, 1, {0, 1'000'010, 0}, {0, 1'000'004, 0}});
}

TEST_P(Transfer, FewPitchedRows) {
  check_copies(q, {100'004, 401, 1, {3, 100'010, 0}, {1, 100'005, 0}});
}

TEST_P(Transfer, ManyPitchedRows) {
  check_copies(q, {1004, 40'001, 1, {3, 1010, 0}, {1, 1005, 0}});
}

TEST_P(Transfer, PitchesPast2To31) {
  constexpr index_t pitch = (index_t{1} << 31) + 8;
  if (q.available_memory() < 3 * pitch) GTEST_SKIP() << "too little memory";
  buffer<char> far(q, pitch + 3), far_on_host(host, pitch + 3);
  const block_view ends(q.location(), far.data(), 3, 2, 1, pitch);
  const block_view ends_on_host(device::cpu(), far_on_host.data(), 3, 2, 1, pitch);
  copy(q, block_view(device::cpu(), "abcdef", 3, 2), ends);
  copy(q, ends, ends_on_host);
  EXPECT_EQ(std::string(far_on_host.data() + pitch, 3), "def");
  EXPECT_THAT(to_host(q, far.view().subvector(pitch, 3)), ElementsAre('d', 'e', 'f'));
}

TEST_P(Transfer, SizesPast2To31) {
  if (!q.location().is_gpu()) GTEST_SKIP() << "for the GPU's 32-bit counters";
  constexpr index_t n = (index_t{1} << 32) + 1001;
  buffer<char> sent(host, n), received(host, n), there(q, n), moved(q, n + 1);
  for (index_t i = 0; i < n; i += 4099) sent.data()[i] = static_cast<char>(i % 251);
  sent.data()[n - 1] = 'z';
  copy(q, sent.view(), there.view());
  copy(q, there.view(), moved.view().subvector(1, n));
  copy(q, moved.view().subvector(1, n), received.view());
  EXPECT_EQ(std::memcmp(sent.data(), received.data(), n), 0);
}

TEST_P(Transfer, ThreadsStageAtOnce) {
  const auto round_trips = [&](unsigned seed) {
    queue own(q.location());
    const auto values = random_bytes(3'000'001, seed);
    for (int trip = 0; trip < 3; ++trip) {
      EXPECT_TRUE(same_bits(to_host(own, vector<std::byte>(own, values)), values));
    }
  };
  const std::jthread a(round_trips, 1), b(round_trips, 2), c(round_trips, 3);
}

TEST_P(Transfer, BadOperandsAreRefusedBeforeAnyWrite) {
  block<float> A(q, 2, 3);
  std::vector<float> values(9, 99);
  std::array<std::byte, 8> bytes{};
  EXPECT_ERROR(copy(q, A, values), invalid_argument, "is 2x3 but the destination is 9x1");
  EXPECT_ERROR(copy(q, A, block_view(device::cpu(), values.data(), 2, 3, 1, 1)), invalid_argument,
               "the elements of the destination overlap");
  EXPECT_ERROR(copy(q, A.view().row(0), vector_view(device::cpu(), values.data(), 3, 0)),
               invalid_argument, "the elements of the destination overlap");
  EXPECT_ERROR(copy(q, A.view().column_range(0, 2), A.view().column_range(1, 2)), invalid_argument,
               "the source overlaps the destination");
  EXPECT_ERROR(copy(q, block_view(device::cpu(), values.data(), 2, 3, 1, 1), A), invalid_argument,
               "the elements of the source overlap");
  EXPECT_ERROR(copy_raw(q, 0, bytes, bytes), invalid_argument, "the element size is 0");
  EXPECT_THAT(values, Each(99));
}

}  // namespace
}  // namespace krylite::test
