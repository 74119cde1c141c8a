#include "runtime/operand.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>

namespace krylite::detail {
namespace {

bool apart_modulo(index_t period, const footprint& a, const footprint& b) {
  if (period == 0) return false;
  const index_t gap = ((b.start - a.start) % period + period) % period;
  return a.width(period) <= gap && gap + b.width(period) <= period;
}

bool blocks_overlap(const raw_block& a, const raw_block& b) {
  if (a.first_bytes.empty() || b.first_bytes.empty()) return false;
  const footprint f(a);
  const footprint g(b);
  if (!f.range_meets(g)) return false;
  const index_t outer = std::gcd(f.outer.step, g.outer.step);
  const index_t inner = std::gcd(f.inner.step, g.inner.step);
  return std::ranges::none_of(
      std::array{f.outer.step, g.outer.step, outer, inner, std::gcd(inner, outer)},
      [&](index_t period) { return apart_modulo(period, f, g); });
}

operand transposed(operand x) {
  x.block.first_bytes = x.block.first_bytes.transposed();
  std::swap(x.chosen_rows, x.chosen_columns);
  return x;
}

bool share_an_index(const index_set& a, const index_set& b) {
  const auto words = std::min(std::ssize(a.mask), std::ssize(b.mask));
  return std::transform_reduce(a.mask.begin(), a.mask.begin() + words, b.mask.begin(),
                               std::uint64_t{}, std::bit_or(), std::bit_and()) != 0;
}

/// Whether the rows that `a` selects prove it apart from `b`.
bool rows_are_apart(const operand& a, const operand& b) {
  if (a.chosen_rows == nullptr) return false;
  const index_set& chosen = *a.chosen_rows;
  if (b.chosen_rows != nullptr && parents_line_up(a, b) && has_distinct_elements(a.block) &&
      has_distinct_elements(b.block)) {
    return !share_an_index(chosen, *b.chosen_rows);
  }

  const auto touches = [&](index_t first, index_t count) {
    const raw_block rows(a.block.first_bytes.row_range(first, count), a.block.element_size);
    return blocks_overlap(rows, b.block);
  };
  if (!touches(chosen.first, chosen.end - chosen.first)) return true;
  for (index_t word = chosen.first / 64; word < std::ssize(chosen.mask); ++word) {
    for (std::uint64_t bits = chosen.mask[word]; bits != 0; bits &= bits - 1) {
      if (touches(word * 64 + std::countr_zero(bits), 1)) return false;
    }
  }
  return true;
}

}  // namespace

bool interleaved_operands_overlap(const operand& a, const operand& b) {
  return blocks_overlap(a.block, b.block) && !rows_are_apart(transposed(a), transposed(b)) &&
         !rows_are_apart(transposed(b), transposed(a)) && !rows_are_apart(a, b) &&
         !rows_are_apart(b, a);
}

}  // namespace krylite::detail
