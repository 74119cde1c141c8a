#include "runtime/operand.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <numeric>

namespace krylite::detail {
namespace {

/// The bytes of a block, without regard to the order of its elements.
struct footprint {
  struct axis {
    index_t count;
    index_t step;  // zero if the count is one

    index_t reach() const { return (count - 1) * step; }
  };

  index_t start;
  index_t element_size;
  axis inner{};
  axis outer{};

  explicit footprint(const raw_block& block)
      : start(reinterpret_cast<std::intptr_t>(block.first_bytes.data())),
        element_size(block.element_size) {
    const auto make_axis = [&](index_t count, index_t stride) {
      start += std::min<index_t>(0, (count - 1) * stride);
      return axis{count, count == 1 ? 0 : std::abs(stride)};
    };
    inner = make_axis(block.first_bytes.rows(), block.first_bytes.row_stride());
    outer = make_axis(block.first_bytes.cols(), block.first_bytes.col_stride());
    if (inner.step > outer.step) std::swap(inner, outer);
  }

  index_t end() const { return start + inner.reach() + outer.reach() + element_size; }

  /// The length of the range that the addresses cover, modulo `period`.
  index_t width(index_t period) const {
    const auto reach = [&](axis a) { return a.step % period == 0 ? 0 : a.reach(); };
    return reach(inner) + reach(outer) + element_size;
  }
};

bool apart_modulo(index_t period, const footprint& a, const footprint& b) {
  if (period == 0) return false;
  const index_t gap = ((b.start - a.start) % period + period) % period;
  return a.width(period) <= gap && gap + b.width(period) <= period;
}

bool blocks_overlap(const raw_block& a, const raw_block& b) {
  if (a.first_bytes.empty() || b.first_bytes.empty()) return false;
  const footprint f(a);
  const footprint g(b);
  if (f.end() <= g.start || g.end() <= f.start) return false;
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

/// Whether element (i, j) of either parent, if both have one, is at the same address.
bool parents_line_up(const operand& a, const operand& b) {
  const auto x = a.block.first_bytes;
  const auto y = b.block.first_bytes;
  return x.data() == y.data() && a.block.element_size == b.block.element_size &&
         (std::max(x.rows(), y.rows()) == 1 || x.row_stride() == y.row_stride()) &&
         (std::max(x.cols(), y.cols()) == 1 || x.col_stride() == y.col_stride());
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

bool overlap(const operand& a, const operand& b) {
  if (a.empty() || b.empty() || !blocks_overlap(a.block, b.block)) return false;
  return !rows_are_apart(transposed(a), transposed(b)) &&
         !rows_are_apart(transposed(b), transposed(a)) && !rows_are_apart(a, b) &&
         !rows_are_apart(b, a);
}

bool coincide(const operand& a, const operand& b) {
  return parents_line_up(a, b) && a.chosen_rows == b.chosen_rows &&
         a.chosen_columns == b.chosen_columns;
}

bool has_distinct_elements(const raw_block& x) {
  if (x.first_bytes.empty()) return true;
  const footprint f(x);
  const auto clears = [](footprint::axis a, index_t width) {
    return a.count == 1 || a.step >= width;
  };
  return clears(f.inner, f.element_size) && clears(f.outer, f.inner.reach() + f.element_size);
}

}  // namespace krylite::detail
