// The sort splits by the leading bits in parallel, which is its one pass over main memory with
// scattered writes. Each bucket then fits a cache, where one thread goes on splitting it.
#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "runtime/parallel.hpp"
#include "runtime/sort.hpp"

namespace krylite::detail {
namespace {

constexpr int max_digit_bits = 11;
constexpr index_t insertion_limit = 32;

using histogram = std::array<index_t, std::size_t{1} << max_digit_bits>;

/// Keys, and the positions that travel with them.
struct records {
  std::uint64_t* keys;
  index_t* positions;

  records operator+(index_t k) const { return {keys + k, positions + k}; }
};

struct digit {
  int shift;
  int bits;

  /// The leading bits of `remaining`, and about as many as n keys can tell apart.
  static digit leading(int remaining, index_t n) {
    const int bits = std::min({remaining, index_bits(n), max_digit_bits});
    return {remaining - bits, bits};
  }

  index_t values() const { return index_t{1} << bits; }
  std::size_t operator()(std::uint64_t key) const { return (key >> shift) & (values() - 1); }
};

void insertion_sort(records data, index_t n) {
  for (index_t k = 1; k < n; ++k) {
    const std::uint64_t key = data.keys[k];
    const index_t position = data.positions[k];
    index_t slot = k;
    for (; slot > 0 && data.keys[slot - 1] > key; --slot) {
      data.keys[slot] = data.keys[slot - 1];
      data.positions[slot] = data.positions[slot - 1];
    }
    data.keys[slot] = key;
    data.positions[slot] = position;
  }
}

/// Sorts records whose keys differ only in the low `bits`.
void sort_bucket(records data, records spare, index_t n, int bits) {
  if (n <= insertion_limit) return insertion_sort(data, n);
  if (std::is_sorted(data.keys, data.keys + n)) return;

  const digit of = digit::leading(bits, n);
  histogram next;
  std::fill_n(next.begin(), of.values(), 0);
  for (index_t k = 0; k < n; ++k) ++next[of(data.keys[k])];
  std::exclusive_scan(next.begin(), next.begin() + of.values(), next.begin(), index_t{0});
  for (index_t k = 0; k < n; ++k) {
    const index_t slot = next[of(data.keys[k])]++;
    spare.keys[slot] = data.keys[k];
    spare.positions[slot] = data.positions[k];
  }
  std::copy_n(spare.keys, n, data.keys);
  std::copy_n(spare.positions, n, data.positions);

  for (index_t d = 0, first = 0; d < of.values(); first = next[d++]) {
    if (next[d] - first > 1) sort_bucket(data + first, spare, next[d] - first, of.shift);
  }
}

}  // namespace

void exclusive_scan(cpu_backend /*on*/, index_t* values, index_t n) {
  std::vector<index_t> totals(divide_up(n, task_size));
  const auto end = [=](index_t t) { return values + std::min(n, (t + 1) * task_size); };
  run_tasks(std::ssize(totals),
            [&](index_t t) { totals[t] = std::reduce(values + t * task_size, end(t)); });
  std::exclusive_scan(totals.begin(), totals.end(), totals.begin(), index_t{0});
  run_tasks(std::ssize(totals), [&](index_t t) {
    std::exclusive_scan(values + t * task_size, end(t), values + t * task_size, totals[t]);
  });
}

buffer<index_t> sort_keys(cpu_backend on, buffer<std::uint64_t>& keys, int bits) {
  const index_t n = keys.size();
  buffer<std::uint64_t> sorted_keys(on.q, n);
  buffer<index_t> positions(on.q, n);
  buffer<index_t> spare_positions(on.q, n);
  const records sorted{sorted_keys.data(), positions.data()};
  const records spare{keys.data(), spare_positions.data()};

  const digit of = digit::leading(bits, n);
  const index_t parts = std::clamp<index_t>(n / task_size, 1, host_threads());
  std::vector<histogram> next(parts);
  const auto each_key = [&](auto visit) {
    run_tasks(parts, [&](index_t p) {
      const index_t end = n * (p + 1) / parts;
      for (index_t k = n * p / parts; k < end; ++k) visit(k, next[p][of(spare.keys[k])]);
    });
  };

  each_key([](index_t, index_t& count) { ++count; });
  for (index_t d = 0, slot = 0; d < of.values(); ++d) {
    for (histogram& part : next) slot += std::exchange(part[d], slot);
  }
  each_key([&](index_t k, index_t& slot) {
    sorted.keys[slot] = spare.keys[k];
    sorted.positions[slot++] = k;
  });

  // A part's buckets share one piece of the spare arrays, which therefore stays in cache.
  const histogram& ends = next.back();
  const auto start_of = [&](index_t d) { return d == 0 ? 0 : ends[d - 1]; };
  const auto first_bucket = [&](index_t p) {
    return std::upper_bound(ends.begin(), ends.begin() + of.values(), n * p / parts) - ends.begin();
  };
  run_tasks(parts, [&](index_t p) {
    const index_t first = first_bucket(p);
    const index_t end = first_bucket(p + 1);
    for (index_t d = first; d < end; ++d) {
      sort_bucket(sorted + start_of(d), spare + start_of(first), ends[d] - start_of(d), of.shift);
    }
  });

  keys = std::move(sorted_keys);
  return positions;
}

}  // namespace krylite::detail
