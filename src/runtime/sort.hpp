// Scan, sort and search: the primitives of set-up work.
#pragma once

#include <bit>
#include <cstdint>

#include <krylite/memory.hpp>

#include "runtime/backend.hpp"

namespace krylite::detail {

/// Replaces each of n values by the sum of those before it.
void exclusive_scan(cpu_backend on, index_t* values, index_t n);
void exclusive_scan(gpu_backend on, index_t* values, index_t n);

/// Sorts keys below 2^bits, stably, and returns the position that each had. It allocates as much
/// again while it runs, and may move the keys to a new buffer.
buffer<index_t> sort_keys(cpu_backend on, buffer<std::uint64_t>& keys, int bits);
buffer<index_t> sort_keys(gpu_backend on, buffer<std::uint64_t>& keys, int bits);

/// The bits that an index below `extent` needs.
constexpr int index_bits(index_t extent) {
  return extent == 0 ? 0 : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(extent - 1)));
}

/// How many of n sorted keys are less than `key`.
constexpr index_t count_below(const std::uint64_t* keys, index_t n, std::uint64_t key) {
  index_t first = 0;
  for (; n > 1; n -= n / 2) first += keys[first + n / 2 - 1] < key ? n / 2 : 0;
  return first + (n == 1 && keys[first] < key ? 1 : 0);
}

}  // namespace krylite::detail
