#include "runtime/operand.hpp"

#include <algorithm>
#include <array>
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

/// With equal steps, the distance between two elements is one of few combinations of them.
bool apart_on_one_grid(const footprint& a, const footprint& b) {
  const index_t inner = a.inner.step;
  const index_t outer = a.outer.step;
  if (inner == 0 || inner != b.inner.step || outer != b.outer.step) return false;
  if (std::max(a.inner.reach() + a.element_size, b.inner.reach() + b.element_size) > outer)
    return false;

  const auto near = [](index_t distance, index_t step) {
    return std::array{distance / step - 1, distance / step, distance / step + 1};
  };
  for (const index_t j : near(b.start - a.start, outer)) {
    if (j <= -b.outer.count || j >= a.outer.count) continue;
    const index_t within_line = b.start - a.start - j * outer;
    for (const index_t nearby : near(within_line, inner)) {
      const index_t i = std::clamp(nearby, 1 - b.inner.count, a.inner.count - 1);
      const index_t distance = within_line - i * inner;
      if (-b.element_size < distance && distance < a.element_size) return false;
    }
  }
  return true;
}

bool blocks_overlap(const raw_block& a, const raw_block& b) {
  const footprint f(a);
  const footprint g(b);
  if (!f.range_meets(g) || apart_on_one_grid(f, g)) return false;
  const index_t outer = std::gcd(f.outer.step, g.outer.step);
  const index_t inner = std::gcd(f.inner.step, g.inner.step);
  return std::ranges::none_of(
      std::array{f.outer.step, g.outer.step, outer, inner, std::gcd(inner, outer)},
      [&](index_t period) { return apart_modulo(period, f, g); });
}

/// Null stands for every index.
bool share_an_index(const index_set* a, const index_set* b) {
  if (a == nullptr || b == nullptr) return true;
  const auto words = std::min(std::ssize(a->mask), std::ssize(b->mask));
  return std::transform_reduce(a->mask.begin(), a->mask.begin() + words, b->mask.begin(),
                               std::uint64_t{}, std::bit_or(), std::bit_and()) != 0;
}

/// Some neighbouring rows or columns of a parent, of which `chosen` may pick only some.
struct stretch {
  const index_set* chosen;
  index_t first;
  index_t count;

  static stretch of(const index_set* set, index_t extent) {
    return set != nullptr ? stretch{set, set->first, set->end - set->first}
                          : stretch{set, 0, extent};
  }

  index_t undecided() const { return chosen != nullptr ? count : 0; }
  bool is_left_out() const {
    return undecided() == 1 && (chosen->mask[first / 64] >> first % 64 & 1) == 0;
  }
};

/// The rows and columns of a, then those of b.
using search_box = std::array<stretch, 4>;

/// Halves the selections until the parts are apart, or are single lines that overlap.
bool overlap_within(const raw_block& a, const raw_block& b, search_box box) {
  const auto part = [](raw_block x, stretch rows, stretch cols) {
    x.first_bytes =
        x.first_bytes.row_range(rows.first, rows.count).column_range(cols.first, cols.count);
    return x;
  };
  if (std::ranges::any_of(box, &stretch::is_left_out)) return false;
  if (!blocks_overlap(part(a, box[0], box[1]), part(b, box[2], box[3]))) return false;

  stretch& longest = *std::ranges::max_element(box, {}, &stretch::undecided);
  if (longest.undecided() <= 1) return true;
  const stretch whole = longest;
  longest.count /= 2;
  if (overlap_within(a, b, box)) return true;
  longest = {whole.chosen, whole.first + longest.count, whole.count - longest.count};
  return overlap_within(a, b, box);
}

}  // namespace

bool interleaved_operands_overlap(const operand& a, const operand& b) {
  const auto x = a.block.first_bytes;
  const auto y = b.block.first_bytes;
  if (same_parent(a, b) && has_distinct_elements(a.block)) {
    return share_an_index(a.chosen_rows, b.chosen_rows) &&
           share_an_index(a.chosen_columns, b.chosen_columns);
  }
  return overlap_within(
      a.block, b.block,
      {stretch::of(a.chosen_rows, x.rows()), stretch::of(a.chosen_columns, x.cols()),
       stretch::of(b.chosen_rows, y.rows()), stretch::of(b.chosen_columns, y.cols())});
}

}  // namespace krylite::detail
