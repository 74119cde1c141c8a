// A CPU thread's set of columns: a bit for each, in words of 64, and a list of the words in use.
// Only that list is sorted, and emptying the set takes no longer than filling it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "runtime/parallel.hpp"

namespace krylite::detail {

inline constexpr int word_bits = 64;

constexpr unsigned word_of(int column) { return static_cast<unsigned>(column) / word_bits; }
constexpr std::uint64_t bit_of(int column) {
  return std::uint64_t{1} << static_cast<unsigned>(column) % word_bits;
}

/// Borrows its memory, and must leave it empty.
class column_set {
 public:
  column_set(std::uint64_t* bits, unsigned* list) : bits_(bits), list_(list), end_(list) {}

  void add(int column) { add_word(word_of(column), bit_of(column)); }

  /// Neighbours in one word go in together, as each would wait for the store of the one before.
  void add(const std::int32_t* columns, index_t count) {
    for (index_t p = 0; p < count;) {
      const unsigned w = word_of(columns[p]);
      std::uint64_t bits = bit_of(columns[p]);
      for (++p; p < count && word_of(columns[p]) == w; ++p) bits |= bit_of(columns[p]);
      add_word(w, bits);
    }
  }

  /// These two empty the set.
  int take_count() {
    int count = 0;
    for (const unsigned w : take_list()) count += std::popcount(std::exchange(bits_[w], 0));
    return count;
  }

  void take_in_order(std::int32_t* columns) {
    const std::span<unsigned> words = take_list();
    std::ranges::sort(words);
    for (const unsigned w : words) {
      for (std::uint64_t rest = std::exchange(bits_[w], 0); rest != 0; rest &= rest - 1) {
        *columns++ = static_cast<std::int32_t>(w * word_bits + std::countr_zero(rest));
      }
    }
  }

 private:
  void add_word(unsigned w, std::uint64_t bits) {
    *end_ = w;
    end_ += bits_[w] == 0 ? 1 : 0;
    bits_[w] |= bits;
  }

  std::span<unsigned> take_list() { return {list_, std::exchange(end_, list_)}; }

  std::uint64_t* bits_;
  unsigned* list_;
  unsigned* end_;
};

/// The memory of the sets of some threads, with a cache line between them.
class column_sets {
 public:
  /// A row has at most `most_entries` of the `cols`.
  column_sets(index_t cols, index_t most_entries)
      : words_(divide_up(cols, word_bits) + 16), listed_(std::min(words_, most_entries + 16)) {}

  index_t bytes_each() const { return 8 * words_ + 4 * listed_; }

  void allocate(cpu_backend on, index_t count) {
    bits_ = {on.q, count * words_};
    lists_ = {on.q, count * listed_};
    run_tasks(count, [&](index_t k) { std::fill_n(bits_.data() + k * words_, words_, 0); });
  }

  column_set operator[](index_t k) {
    if (bits_.size() == 0) return {nullptr, nullptr};
    return {bits_.data() + k * words_, lists_.data() + k * listed_};
  }

 private:
  index_t words_;
  index_t listed_;
  buffer<std::uint64_t> bits_;
  buffer<unsigned> lists_;
};

}  // namespace krylite::detail
