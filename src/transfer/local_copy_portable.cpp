#include "transfer/local_copy.hpp"

#include <array>
#include <cstdint>

#include "runtime/parallel.hpp"

namespace krylite::detail {

/// Bytes that move in one instruction.
template <int Size>
struct alignas(Size) word {
  std::array<std::byte, Size> bytes;
};

/// Copies the word at one offset in every element.
template <class Word, class Backend>
void copy_words(Backend on, const raw_block& from, const raw_block& to, index_t offset) {
  const auto words = [&](block_view<const std::byte> x) {
    constexpr index_t size = sizeof(Word);
    return block_view(x.location(),
                      reinterpret_cast<Word*>(const_cast<std::byte*>(x.data() + offset)), x.rows(),
                      x.cols(), x.row_stride() / size, x.col_stride() / size);
  };
  const block_view<const Word> source = words(from.first_bytes);
  transform(on, words(to.first_bytes),
            [=] KRYLITE_DEVICE(index_t i, index_t j) { return source(i, j); });
}

template <class Backend>
void local_copy(Backend on, const raw_block& from, const raw_block& to) {
  index_t misalignment = from.element_size | 16;
  for (const auto x : {from.first_bytes, to.first_bytes}) {
    misalignment |= reinterpret_cast<std::intptr_t>(x.data()) | x.row_stride() | x.col_stride();
  }
  const index_t size = misalignment & -misalignment;
  for (index_t offset = 0; offset < from.element_size; offset += size) {
    if (size == 16) copy_words<word<16>>(on, from, to, offset);
    if (size == 8) copy_words<word<8>>(on, from, to, offset);
    if (size == 4) copy_words<word<4>>(on, from, to, offset);
    if (size == 2) copy_words<word<2>>(on, from, to, offset);
    if (size == 1) copy_words<word<1>>(on, from, to, offset);
  }
}

template void local_copy(backend, const raw_block&, const raw_block&);

}  // namespace krylite::detail
