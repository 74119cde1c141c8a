// A block's set of columns.
#pragma once

#include <array>

#include "runtime/bits.hpp"
#include "sparse/algebra/bins/block_walk.cuh"

namespace krylite::detail::by_blocks {

/// Level 0 has a bit for each column, and each further level one for each word of the level below.
/// Reading out a row thus skips the stretches in which it has no column.
struct column_tree {
  static constexpr int most_levels = 3;

  int levels = 0;
  int size = 0;
  int top_size = 0;
  std::array<int, most_levels> starts{};
  /// Null if the tree is in shared memory.
  unsigned* workspace = nullptr;

  explicit column_tree(index_t cols) {
    do {
      top_size = divide_up(levels == 0 ? cols : top_size, 32);
      starts[levels++] = std::exchange(size, size + top_size);
    } while (levels < most_levels && top_size > 4 * threads);
  }

  /// Calls use(words). Each kind of memory gets its own instructions.
  template <class Use>
  __device__ auto with_words(Use use) const {
    if (workspace == nullptr) return use(dynamic_shared_memory<unsigned>());
    return use(workspace + index_t{blockIdx.x} * size);
  }

  __device__ void clear() const {
    with_words([&](unsigned* words) {
      for (int w = threadIdx.x; w < size; w += threads) words[w] = 0;
    });
  }

  __device__ void add(unsigned index) const {
    with_words([&](unsigned* words) {
#pragma unroll
      for (int level = 0; level < most_levels; ++level, index /= 32) {
        const unsigned before = atomicOr(words + starts[level] + index / 32, 1U << index % 32);
        if (level + 1 == levels || before != 0) return;
      }
    });
  }

  /// Clears the word of each thread, which is -1 for none, and all below it. Their columns are
  /// written in order from `next` on, unless `result` is null. Returns the next place.
  template <int Level>
  __device__ int drain(int word, std::int32_t* result, int next) const {
    __shared__ item_line<int> line;
    __shared__ uint2 words[threads];
    const shared_pointer ends(line.ends);
    const unsigned bits = word < 0 ? 0 : with_words([&](unsigned* all) {
      return atomicExch(all + starts[Level] + word, 0);
    });
    words[threadIdx.x] = {static_cast<unsigned>(word), bits};
    const int total = line.lay_out(count_bits(bits)).second;
    const auto child = [&](int item) -> int {
      const int owner = owner_of(ends, item);
      const auto [index, members] = words[owner];
      return index * 32 + nth_bit(members, item - ends[owner] + count_bits(members));
    };

    if constexpr (Level > 0) {
      for (int item = threadIdx.x; item - static_cast<int>(threadIdx.x) < total; item += threads) {
        next = drain<Level - 1>(item < total ? child(item) : -1, result, next);
      }
    } else {
      for (int item = threadIdx.x; item < total && result != nullptr; item += threads) {
        result[next + item] = child(item);
      }
      next += total;
    }
    __syncthreads();
    return next;
  }

  __device__ int drain_all(std::int32_t* result) const {
    int length = 0;
    for (int first = 0; first < top_size; first += threads) {
      const int index = first + threadIdx.x;
      const int word = index < top_size ? index : -1;
      length = levels == 1   ? drain<0>(word, result, length)
               : levels == 2 ? drain<1>(word, result, length)
                             : drain<2>(word, result, length);
    }
    return length;
  }
};

}  // namespace krylite::detail::by_blocks
