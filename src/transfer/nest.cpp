#include "transfer/nest.hpp"

#include <algorithm>
#include <cstdlib>

#include "runtime/backend.hpp"

namespace krylite::detail {
namespace {

copy_nest::side side_of(const raw_block& block) {
  const auto x = block.first_bytes;
  return {const_cast<std::byte*>(x.data()), {1, x.row_stride(), x.col_stride(), 0}};
}

copy_nest::extents box_within(const copy_nest& whole, index_t bytes) {
  copy_nest::extents box{};
  for (int axis = 0; axis < copy_nest::depth; ++axis) {
    box[axis] = std::clamp<index_t>(bytes, 1, whole.counts[axis]);
    bytes /= whole.counts[axis];
  }
  return box;
}

}  // namespace

copy_nest copy_nest::between(const raw_block& source, const raw_block& target) {
  const auto x = source.first_bytes;
  return {{source.element_size, x.rows(), x.cols(), 1}, side_of(source), side_of(target)};
}

copy_nest copy_nest::following(side copy_nest::* leader) const {
  std::array order{1, 2, 3};
  std::ranges::sort(order, {}, [&](int axis) { return std::abs((this->*leader).steps[axis]); });

  copy_nest result{{counts[0], 1, 1, 1}, {from.data, {1}}, {to.data, {1}}};
  int last = 0;
  for (const int axis : order) {
    if (counts[axis] == 1) continue;
    const index_t length = result.counts[last];
    if (from.steps[axis] != result.from.steps[last] * length ||
        to.steps[axis] != result.to.steps[last] * length) {
      ++last;
      result.from.steps[last] = from.steps[axis];
      result.to.steps[last] = to.steps[axis];
    }
    result.counts[last] *= counts[axis];
  }
  return result;
}

nest_pieces::nest_pieces(const copy_nest& whole, const copy_nest::extents& box)
    : whole_(whole), box_(box) {
  std::ranges::transform(whole.counts, box, boxes_.begin(), divide_up);
}

nest_pieces::nest_pieces(const copy_nest& whole, index_t bytes)
    : nest_pieces(whole, box_within(whole, bytes)) {}

copy_nest nest_pieces::operator[](index_t k) const {
  copy_nest piece = whole_;
  copy_nest::extents corner{};
  for (int axis = 0; axis < copy_nest::depth; ++axis) {
    corner[axis] = k % boxes_[axis] * box_[axis];
    piece.counts[axis] = std::min(box_[axis], whole_.counts[axis] - corner[axis]);
    k /= boxes_[axis];
  }
  piece.from.data = whole_.from.at(corner);
  piece.to.data = whole_.to.at(corner);
  return piece;
}

}  // namespace krylite::detail
