#include <krylite/selection.hpp>

#include <algorithm>

#include "runtime/check.hpp"

namespace krylite {

selection::selection(queue& q, std::span<const std::int32_t> indices) {
  const detail::checker check("selection", q);
  auto set = std::make_shared<detail::index_set>();
  if (!indices.empty()) {
    const auto [lowest, highest] = std::ranges::minmax(indices);
    check.require(lowest >= 0, "the index {} is negative", lowest);
    set->first = lowest;
    set->end = index_t{highest} + 1;
    set->mask.resize(highest / 64 + 1);
  }
  for (const std::int32_t index : indices) {
    const std::uint64_t bit = std::uint64_t{1} << index % 64;
    check.require((set->mask[index / 64] & bit) == 0, "the index {} occurs twice", index);
    set->mask[index / 64] |= bit;
  }
  set->indices = buffer<std::int32_t>(q, std::ssize(indices));
  copy(q, indices, set->indices.view());
  set_ = std::move(set);
}

void detail::check_selection(const char* axis, const index_set* chosen, index_t extent,
                             device where) {
  if (chosen == nullptr || chosen->indices.size() == 0) return;
  if (chosen->end > extent) {
    fail("select: there is no {0} {1} in a block of {2} {0}s", axis, chosen->end - 1, extent);
  }
  if (chosen->indices.location() != where) {
    fail("select: the {} selection is on {} but the block is on {}", axis,
         to_string(chosen->indices.location()), to_string(where));
  }
}

}  // namespace krylite
