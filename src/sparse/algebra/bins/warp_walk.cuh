// How a warp goes through the terms of a row.
#pragma once

#include "runtime/bits.hpp"
#include "runtime/shared_pointer.cuh"
#include "sparse/algebra/bins/bin.cuh"

namespace krylite::detail::by_warps {

inline constexpr int warps = 4;
inline constexpr int threads = warps * warp_size;
/// The terms of a row, and the entries of a term.
inline constexpr int most_terms = 1 << 15;
inline constexpr int longest_term = (1 << 16) - 1;

/// The shuffle keeps nvcc from working it out again in each loop.
__device__ inline unsigned lanes_up_to_mine() {
  return shuffle(whole_warp >> (warp_size - 1 - lane()), lane());
}

/// The sum over this lane and those below it.
template <class Integer>
__device__ Integer running_sum(Integer value) {
#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const Integer below = __shfl_up_sync(whole_warp, value, distance);
    if (lane() >= distance) value += below;
  }
  return value;
}

/// Through a shuffle, which tells nvcc that the lanes do not diverge on it.
__device__ inline int my_warp() { return shuffle<int>(threadIdx.x / warp_size, 0); }

/// This warp's part of an array in the block's dynamic shared memory, which starts at some byte.
template <class Element>
__device__ shared_pointer<Element> of_my_warp(int byte, int size) {
  return shared_pointer(reinterpret_cast<Element*>(dynamic_shared_memory<std::byte>() + byte) +
                        my_warp() * size);
}

/// What a lane brings to a step. Lanes past the end bring the last one again, as a spare.
template <class T>
struct addend {
  int column;
  bool is_spare;
  T value;
};

template <>
struct addend<void> {
  int column;
  bool is_spare;
};

/// A term, and the terms that follow it in B and in the row with the same columns.
template <class T>
struct alignas(16) term_group {
  entry_cursor<T> entries;
  std::uint16_t length;
  std::uint8_t lane;
  std::uint8_t followers;

  /// `weights` has those of the terms of all lanes.
  __device__ addend<T> at(int item, bool is_spare, bool may_have_followers,
                          shared_pointer<T> weights) const {
    const contribution<T> first = entries[item];
    if (!may_have_followers) return {first.column, is_spare, first.weight * first.value};
    contribution<T> others[largest_group - 1]{};
#pragma unroll
    for (int r = 1; r < largest_group; ++r) {
      if (r <= followers) others[r - 1] = {0, weights[lane + r], entries[item + r * length].value};
    }
    T sum = first.weight * first.value;
#pragma unroll
    for (const contribution<T>& other : others) sum = plus_product(sum, other);
    return {first.column, is_spare, sum};
  }
};

/// The lanes whose terms can join the group of the lane before.
__device__ inline unsigned find_followers(int row_of_b, bool repeats_row_before, int length) {
  const bool is_next = row_of_b - 1 == __shfl_up_sync(whole_warp, row_of_b, 1);
  const unsigned candidates = __ballot_sync(whole_warp, is_next && repeats_row_before);
  if (candidates == 0) return 0;
  const int first_of_run = 31 - __clz(~candidates & lanes_up_to_mine());
  // Only an update with other columns could make the lengths differ.
  const bool is_as_long = length == __shfl_up_sync(whole_warp, length, 1);
  return __ballot_sync(whole_warp, is_as_long && (lane() - first_of_run) % largest_group != 0);
}

/// The warp calls visit(addend) for all of a row in order, until that returns false or the row
/// has more than `allowed` work. Terms are laid end to end, so all lanes have work whatever their
/// lengths.
template <class Terms, class Visit>
__device__ bool walk(const Terms& terms, interval row, const std::uint8_t* repeats, int allowed,
                     Visit visit) {
  using number = typename Terms::number;
  constexpr bool has_values = !std::is_void_v<number>;
  using group = std::conditional_t<has_values, term_group<number>, entry_cursor<void>>;
  using weight = std::conditional_t<has_values, number, char>;
  __shared__ group all_groups[threads];
  __shared__ alignas(16) weight all_weights[threads];
  const shared_pointer groups(all_groups + my_warp() * warp_size);
  const shared_pointer weights(all_weights + my_warp() * warp_size);
  const unsigned up_to_mine = lanes_up_to_mine();

  if (row.end - row.first > most_terms) return false;
  const int count = row.end - row.first;
  const auto source = terms.from(row.first);
#pragma unroll 1
  for (int k = 0; k < count; k += warp_size) {
    const int my_term = min(k + lane(), count - 1);
    const term<number> mine = source[my_term];
    const int j = source.row_of_b(my_term);
    int length = k + lane() < count ? min(mine.length, index_t{longest_term + 1}) : 0;
    const unsigned followers = repeats != nullptr ? find_followers(j, repeats[j] != 0, length) : 0;
    if (has_bit(followers, lane())) length = 0;
    const int end = running_sum(length);
    const int total = shuffle(end, warp_size - 1);
    // Fetching the terms takes about as long as four steps.
    allowed -= total + 4 * warp_size;
    if (allowed < 0 || __any_sync(whole_warp, length > longest_term)) return false;

    const auto my_group =
        groups + (count_bits(__ballot_sync(whole_warp, length > 0) & up_to_mine) - 1);
    __syncwarp();
    if constexpr (has_values) {
      const std::uint8_t joining = __ffs(~(followers >> lane() >> 1)) - 1;
      if (followers != 0) weights[lane()] = mine.entries.weight;
      if (length > 0) {
        *my_group = {mine.entries + (length - end), static_cast<std::uint16_t>(length),
                     static_cast<std::uint8_t>(lane()), joining};
      }
    } else if (length > 0) {
      *my_group = mine.entries + (length - end);
    }
    __syncwarp();

    // A lane's group is the last that starts at or before it.
    int until_start = length > 0 ? end - length : -1;
    auto latest = groups + -1;
#pragma unroll 1
    for (int first = 0; first < total; first += warp_size, until_start -= warp_size) {
      const unsigned starts = __reduce_or_sync(whole_warp, __funnelshift_lc(0, 1, until_start));
      const group current = latest[count_bits(starts & up_to_mine)];
      latest += count_bits(starts);
      const bool is_spare = first + lane() >= total;
      const int item = min(first + lane(), total - 1);
      if constexpr (has_values) {
        if (!visit(current.at(item, is_spare, followers != 0, weights))) return false;
      } else {
        if (!visit(addend<void>{current[item].column, is_spare})) return false;
      }
    }
  }
  return true;
}

}  // namespace krylite::detail::by_warps
