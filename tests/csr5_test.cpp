// The layout of CSR5, against a plain reading of its definition.
#include <bit>

#include "formats.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Csr5);

struct reference_tiles {
  std::vector<std::uint32_t> tile_ptr, tile_desc;
  std::vector<int> offset_ptr{0}, offsets, columns;
  std::vector<double> values;
  int tail_tile_start;

  reference_tiles(const host_matrix<double>& A, int sigma) : columns(A.columns), values(A.values) {
    const int nnz = A.offsets.back(), size = 32 * sigma, count = (nnz + size - 1) / size;
    const auto row_at = [&](int entry) {
      return static_cast<int>(std::ranges::upper_bound(A.offsets, entry) - A.offsets.begin() - 1);
    };
    for (int t = 0; t <= count; ++t) {
      const int first = row_at(t * size), last = row_at((t + 1) * size);
      bool has_empty = false;
      for (int r = first; r <= last && r < A.rows(); ++r)
        has_empty |= A.offsets[r] == A.offsets[r + 1];
      tile_ptr.push_back(first | (has_empty ? 1U << 31 : 0));
    }
    tail_tile_start = row_at((count - 1) * size);

    const int y_bits = std::bit_width(size - 1U), words = (y_bits + 5 + sigma + 31) / 32;
    tile_desc.resize(std::size_t{32} * words * count);
    for (int t = 0; t < count - 1; ++t) {
      const int base = t * size;
      const auto starts_row = [&](int k) { return A.offsets[row_at(base + k)] == base + k; };
      const auto flags_in = [&](int first_lane, int end_lane) {
        int flags = 0;
        for (int k = first_lane * sigma; k < end_lane * sigma; ++k)
          flags += k == 0 || starts_row(k);
        return flags;
      };
      for (int lane = 0; lane < 32; ++lane) {
        int flagless = 0;
        while (lane + flagless < 31 && flags_in(lane + 1, lane + flagless + 2) == 0) ++flagless;
        const bool is_in_one_row = row_at(base) == row_at(base + size);
        int bit = 0;
        const auto append = [&](unsigned value, int bits) {
          for (; bits-- > 0; ++bit) {
            tile_desc[(t * words + bit / 32) * 32 + lane] |= (value >> bits & 1) << (31 - bit % 32);
          }
        };
        append(lane == 0 ? 0 : flags_in(0, lane) - 1, y_bits);
        append(is_in_one_row || flags_in(lane, lane + 1) == 0 ? 0 : flagless, 5);
        for (int k = 0; k < sigma; ++k) append(starts_row(lane * sigma + k), 1);
      }
      for (int k = 0; k < size && tile_ptr[t] != tile_ptr[t + 1]; ++k) {
        columns[base + k % sigma * 32 + k / sigma] = A.columns[base + k];
        values[base + k % sigma * 32 + k / sigma] = A.values[base + k];
      }
      if (tile_ptr[t] >> 31 != 0) {
        for (int k = 1; k < size; ++k) {
          if (starts_row(k)) offsets.push_back(row_at(base + k) - row_at(base) - 1);
        }
        offsets.push_back(0);
      }
      offset_ptr.push_back(static_cast<int>(offsets.size()));
    }
    offset_ptr.push_back(offset_ptr.back());
  }
};

TEST_P(Csr5, ConversionFollowsTheDefinition) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    const auto A =
        seed == 0 ? random_matrix<double>({384, 0, 0, 2000, 1}, 9) : arbitrary_matrix<double>(seed);
    if (A.values.empty()) continue;
    const int mean = A.offsets.back() / static_cast<int>(A.rows());
    const int sigma = mean <= 4 ? 4 : mean <= 32 ? mean : mean <= 256 ? 32 : 6;
    const reference_tiles want(A, sigma);
    const csr5_matrix<double> B(q, A.on(q));
    const auto expect_array = [&]<class U>(const U* data, const std::vector<U>& elements) {
      EXPECT_EQ(to_host(q, vector_view(q.location(), data, std::ssize(elements))), elements);
    };
    ASSERT_EQ(B.tiles().sigma, sigma);
    EXPECT_EQ(B.tiles().tail_tile_start, want.tail_tile_start);
    expect_array(B.tiles().tile_ptr, want.tile_ptr);
    expect_array(B.tiles().tile_desc, want.tile_desc);
    expect_array(B.tiles().tile_desc_offset_ptr, want.offset_ptr);
    expect_array(B.tiles().tile_desc_offset, want.offsets);
    expect_array(B.columns().data(), want.columns);
    expect_array(B.values().data(), want.values);
  }
}

TEST_P(Csr5, ViewsOfACallersArraysWithAnySigma) {
  const auto A = random_matrix<double>(skewed_lengths(3000, 3), 500);
  const auto x = random_values<double>(500, 1);
  const auto offsets = on_queue(A.offsets);
  for (const int sigma : {1, 5, 16, 17, 18, 32}) {
    SCOPED_TRACE(sigma);
    const reference_tiles given(A, sigma);
    auto tile_ptr = on_queue(given.tile_ptr), tile_desc = on_queue(given.tile_desc);
    const auto offset_ptr = on_queue(given.offset_ptr), skips = on_queue(given.offsets),
               columns = on_queue(given.columns);
    const auto values = on_queue(given.values);
    csr5_tiles tiles{sigma,        tile_ptr.data(),      tile_desc.data(), offset_ptr.data(),
                     skips.data(), given.tail_tile_start};
    const auto view = [&] {
      return csr5_view(q.location(), 3000, 500, values.size(), offsets.data(), tiles,
                       columns.data(), values.data());
    };
    validate(q, view());
    EXPECT_TRUE(near(product(q, view(), x), A.times(x)));
    EXPECT_EQ(fetch(q, to_csr(q, view())), A);

    const std::array wrong{~given.tile_desc[3]};
    copy(q, wrong, tile_desc.view().subvector(3, 1));
    EXPECT_ERROR(validate(q, view()), invalid_argument, "descriptors of tile 0");
    tiles.sigma = 33;
    EXPECT_ERROR(view(), invalid_argument, "sigma is 33");
  }
}

}  // namespace
}  // namespace krylite::test
