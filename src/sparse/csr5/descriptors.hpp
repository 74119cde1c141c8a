// The descriptors of CSR5 as kernels see them, and the work that each back end does on a matrix.
#pragma once

#include <krylite/csr5.hpp>

#include "runtime/sort.hpp"
#include "sparse/csr/arrays.hpp"

namespace krylite::detail {

/// The fields of one lane.
struct lane_descriptor {
  unsigned y_offset;
  unsigned scansum_offset;
  /// A row starts at the lane's entry k if bit 31 - k is set.
  std::uint32_t flags;

  static constexpr std::uint32_t flag(int k) { return 0x80000000U >> k; }
};

/// A lane's fields are one string of bits, in one or two words.
class descriptor_code {
 public:
  constexpr explicit descriptor_code(int sigma)
      : y_bits_(index_bits(index_t{tile_lanes} * sigma)),
        words_(static_cast<int>(divide_up(y_bits_ + scansum_bits + sigma, 32))) {}

  constexpr index_t size(index_t tiles) const { return tiles * words_ * tile_lanes; }

  constexpr lane_descriptor read(const std::uint32_t* tile_desc, index_t tile, int lane) const {
    const std::uint32_t* const word = tile_desc + size(tile) + lane;
    const std::uint64_t bits = std::uint64_t{word[0]} << 32 | (words_ > 1 ? word[tile_lanes] : 0);
    return {static_cast<unsigned>(bits >> (64 - y_bits_)),
            static_cast<unsigned>(bits << y_bits_ >> (64 - scansum_bits)),
            static_cast<std::uint32_t>(bits << (y_bits_ + scansum_bits) >> 32)};
  }

  constexpr void write(std::uint32_t* tile_desc, index_t tile, int lane, lane_descriptor d) const {
    const std::uint64_t offsets = d.y_offset << scansum_bits | d.scansum_offset;
    const std::uint64_t bits = (offsets << 32 | d.flags) << (32 - y_bits_ - scansum_bits);
    std::uint32_t* const word = tile_desc + size(tile) + lane;
    word[0] = bits >> 32;
    if (words_ > 1) word[tile_lanes] = static_cast<std::uint32_t>(bits);
  }

 private:
  static constexpr int scansum_bits = 5;

  int y_bits_;
  int words_;
};

/// Flags cut a tile into segments, one for each row that has entries in it.
struct tile_descriptors : csr5_tiles {
  /// In tile_ptr.
  static constexpr std::uint32_t empty_rows_bit = 0x80000000U;

  descriptor_code code;
  /// The tiles before the last.
  index_t full_tiles;

  tile_descriptors(const csr5_tiles& arrays, index_t nnz)
      : csr5_tiles(arrays),
        code(sigma),
        full_tiles(std::max<index_t>(nnz - 1, 0) / (index_t{tile_lanes} * sigma)) {}

  constexpr tile_order order() const { return {sigma, tile_ptr, full_tiles * tile_lanes * sigma}; }

  constexpr int first_row(index_t tile) const {
    return static_cast<int>(tile_ptr[tile] & ~empty_rows_bit);
  }
  constexpr bool has_empty_rows(index_t tile) const {
    return (tile_ptr[tile] & empty_rows_bit) != 0;
  }

  constexpr lane_descriptor lane(index_t tile, int number) const {
    return code.read(tile_desc, tile, number);
  }

  constexpr int row_of_segment(index_t tile, int segment) const {
    if (segment == 0 || !has_empty_rows(tile)) return first_row(tile) + segment;
    return first_row(tile) + 1 + tile_desc_offset[tile_desc_offset_ptr[tile] + segment - 1];
  }
};

template <scalar T>
tile_descriptors descriptors_of(const csr5<T>& A) {
  return {A.tiles(), A.nnz()};
}

template <scalar T>
compressed_rows<native_t<T>> rows_of(const csr5<T>& A) {
  return {{A.rows(), A.cols(), A.nnz(), A.offsets(), A.columns().data(), native(A.values().data())},
          descriptors_of(A).order()};
}

/// The product of a matrix that has entries, and one vector.
template <class T, class Backend>
void csr5_product(Backend on, const csr_arrays<T>& A, const tile_descriptors& tiles,
                  const block_epilogue<T>& steps);

/// Fills the buffers with the descriptors of a matrix that has entries, and returns them.
template <class Backend>
csr5_tiles describe_tiles(Backend on, const csr_arrays<void>& A, int sigma, csr5_buffers& buffers);

/// The first tile whose descriptors are not as `wanted`, or -1.
template <class Backend>
index_t find_wrong_tile(Backend on, const tile_descriptors& given, const tile_descriptors& wanted);

/// The columns and values of A, moved from one order to another.
template <scalar T, class Backend>
std::pair<buffer<std::int32_t>, buffer<T>> reorder_entries(Backend on, const sparse<T>& A,
                                                           const tile_order& from,
                                                           const tile_order& to);

}  // namespace krylite::detail
