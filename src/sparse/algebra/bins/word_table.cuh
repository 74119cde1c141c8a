// A warp's set of columns, as a hash table in shared memory. A key is a word of 32 columns, with a
// bit for each. Columns mostly come in runs, so there are few words to insert and to sort.
#pragma once

#include "sparse/algebra/bins/warp_walk.cuh"

namespace krylite::detail::by_warps {

struct alignas(8) column_word {
  static constexpr unsigned no_key = 0xffffffff;

  unsigned key = no_key;
  unsigned bits = 0;

  __device__ static column_word of(int column) {
    return {static_cast<unsigned>(column) / 32, 1U << (column & 31)};
  }
};

/// Open addressing with linear probes.
template <int SlotBits>
struct word_table {
  static constexpr int size = 1 << SlotBits;
  static constexpr int most_words = size / 8 * 5;
  /// Of a block: its tables, and those with the place of each word's first entry.
  static constexpr int bytes = warps * size * sizeof(column_word);
  static constexpr int bytes_with_places = bytes + warps * size * sizeof(std::uint16_t);

  shared_pointer<column_word> slots;

  __device__ word_table() : slots(of_my_warp<column_word>(0, size)) {
#pragma unroll
    for (int s = 0; s < size; s += 2 * warp_size) {
      reinterpret_cast<uint4&>(slots[s + 2 * lane()]) = {column_word::no_key, 0,
                                                         column_word::no_key, 0};
    }
    __syncwarp();
  }

  struct position {
    int slot;
    column_word word;
  };

  __device__ static int home(unsigned key) { return key * 2654435769U >> (32 - SlotBits); }
  __device__ static int after(int slot) { return (slot + 1) & (size - 1); }

  /// The slot with a key, or the free one at which the search ends.
  __device__ position find(unsigned key) const {
    int slot = home(key);
    column_word word = slots[slot];
    while (word.key != key && word.bits != 0) word = slots[slot = after(slot)];
    return {slot, word};
  }

  /// Probes from `slot` on until one has the key. Returns whether it was free.
  __device__ bool claim(int& slot, unsigned key) const {
    for (;; slot = after(slot)) {
      const unsigned owner = atomicCAS(&slots[slot].key, column_word::no_key, key);
      if (owner == column_word::no_key || owner == key) return owner != key;
    }
  }

  struct growth {
    bool has_new_word;
    /// Lanes that bring the same column all find it new.
    bool has_new_column;
  };

  /// The whole warp adds a column each. Most are there already, and then take no atomics.
  __device__ growth add(int column, bool is_spare) const {
    const auto wanted = column_word::of(column);
    auto [slot, seen] = find(wanted.key);
    __syncwarp();
    growth grown{false, (seen.bits & wanted.bits) == 0 && !is_spare};
    if (grown.has_new_column) {
      grown.has_new_word = seen.bits == 0 && claim(slot, wanted.key);
      atomicOr(&slots[slot].bits, wanted.bits);
    }
    __syncwarp();
    return grown;
  }

  __device__ int entries() const {
    int mine = 0;
#pragma unroll
    for (int s = 0; s < size; s += warp_size) mine += count_bits(slots[s + lane()].bits);
    return __reduce_add_sync(whole_warp, mine);
  }

  /// Moves the words to the front in order, and returns their number.
  __device__ int sort() const {
    int count = 0;
    for (int s = lane(); s < size; s += warp_size) {
      const column_word word = std::exchange(slots[s], {});
      const unsigned used = __ballot_sync(whole_warp, word.bits != 0);
      __syncwarp();
      if (word.bits != 0) slots[count + bits_before(used, lane())] = word;
      count += count_bits(used);
    }
    __syncwarp();

    // A bitonic sort. Free slots have the highest key, and fill it up to a power of two.
    const int pairs = count > 1 ? 1 << (31 - __clz(count - 1)) : 0;
    for (int run = 1; run <= pairs; run *= 2) {
      for (int distance = run; distance > 0; distance /= 2) {
        for (int pair = lane(); pair < pairs; pair += warp_size) {
          const int low = pair + (pair & -distance);
          const int high = low ^ (distance == run ? 2 * run - 1 : distance);
          const column_word a = slots[low], b = slots[high];
          if (a.key > b.key) slots[low] = b, slots[high] = a;
        }
        __syncwarp();
      }
    }
    return count;
  }
};

}  // namespace krylite::detail::by_warps
