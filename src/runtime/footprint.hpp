#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include <krylite/transfer.hpp>

namespace krylite::detail {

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

  bool range_meets(const footprint& other) const {
    return start < other.end() && other.start < end();
  }

  /// The length of the range that the addresses cover, modulo `period`.
  index_t width(index_t period) const {
    const auto reach = [&](axis a) { return a.step % period == 0 ? 0 : a.reach(); };
    return reach(inner) + reach(outer) + element_size;
  }
};

inline bool has_distinct_elements(const raw_block& x) {
  if (x.first_bytes.empty()) return true;
  const footprint f(x);
  const auto clears = [](footprint::axis a, index_t width) {
    return a.count == 1 || a.step >= width;
  };
  return clears(f.inner, f.element_size) && clears(f.outer, f.inner.reach() + f.element_size);
}

}  // namespace krylite::detail
