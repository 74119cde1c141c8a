// What the accumulators of a GPU have in common. Each is a class with these functions:
//
//   is_worth_trying(terms)      judging by the sizes of the operands
//   count(on, terms, rows)      takes the rows that fit it
//   write(on, terms, rows, C)   writes their values, and their columns if those are new
#pragma once

#include "runtime/launch.cuh"
#include "sparse/algebra/accumulate.hpp"

namespace krylite::detail {

/// The rows that are offered to a bin.
struct offered_rows {
  static constexpr std::uint8_t no_bin = 0xff;

  /// Null for all rows.
  const std::int32_t* list;
  index_t count;
  std::uint8_t bin;
  std::uint8_t* bin_of_row;
  /// From find_repeats, or null.
  const std::uint8_t* repeats;
  /// For the last bin: the number of its rows that have very many terms, and then those.
  std::int32_t* heavy;
  /// The first is there during the count, and the second after it.
  std::int32_t* lengths;
  int longest;

  __device__ index_t operator[](index_t k) const { return list != nullptr ? list[k] : k; }
  __device__ bool has_taken(index_t i) const { return bin_of_row[i] == bin; }
  __device__ bool is_pending(index_t i) const { return bin_of_row[i] == no_bin; }

  __device__ void decide(index_t i, bool fits, int length) const {
    bin_of_row[i] = fits ? bin : no_bin;
    lengths[i] = fits ? length : 0;
  }
};

template <class T>
__device__ T plus_product(T sum, contribution<T> c) {
  return minus_product(sum, -c.weight, c.value);
}

}  // namespace krylite::detail
