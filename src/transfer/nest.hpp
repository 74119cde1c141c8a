// The one form to which every copy is reduced.
#pragma once

#include <array>
#include <cstddef>

#include <krylite/transfer.hpp>

namespace krylite::detail {

/// A copy as four nested loops, innermost first. Axis 0 is a run of neighbouring bytes.
struct copy_nest {
  static constexpr int depth = 4;
  using extents = std::array<index_t, depth>;

  struct side {
    std::byte* data;
    /// In bytes; the first is 1.
    extents steps;

    constexpr std::byte* at(const extents& i) const {
      return data + (i[0] + i[1] * steps[1] + i[2] * steps[2] + i[3] * steps[3]);
    }
  };

  extents counts;
  side from;
  side to;

  /// From one block to another of its shape.
  static copy_nest between(const raw_block& source, const raw_block& target);

  index_t bytes() const { return counts[0] * counts[1] * counts[2] * counts[3]; }
  bool is_one_run() const { return bytes() == counts[0]; }

  /// The same copy with as few axes as possible, ordered to follow the memory of one side.
  copy_nest following(side copy_nest::* leader) const;

  /// Whether the source runs along axis 2 while the destination runs along axis 1.
  bool transposes() const {
    return counts[2] > 1 && to.steps[1] == counts[0] && from.steps[2] == counts[0];
  }

  /// The same counts with no gaps, from `data` on.
  side packed(std::byte* data) const {
    return {data, {1, counts[0], counts[0] * counts[1], counts[0] * counts[1] * counts[2]}};
  }
};

/// A nest that is not empty, cut into boxes.
class nest_pieces {
 public:
  nest_pieces(const copy_nest& whole, const copy_nest::extents& box);
  /// Boxes of at most `bytes`, a multiple of 16, that each cover a stretch of the loops.
  nest_pieces(const copy_nest& whole, index_t bytes);

  index_t count() const { return boxes_[0] * boxes_[1] * boxes_[2] * boxes_[3]; }
  copy_nest operator[](index_t k) const;

 private:
  copy_nest whole_;
  copy_nest::extents box_;
  copy_nest::extents boxes_{};
};

}  // namespace krylite::detail
