// The memory that an argument covers.
#pragma once

#include <string_view>

#include <krylite/selection.hpp>

#include "runtime/footprint.hpp"

namespace krylite::detail {

/// An argument of any element type, and the name that messages give it.
struct operand {
  std::string_view name;
  raw_block block;
  const index_set* chosen_rows = nullptr;
  const index_set* chosen_columns = nullptr;

  operand(std::string_view label, const raw_block& memory) : name(label), block(memory) {}

  template <class T>
  operand(std::string_view label, vector_view<T> x) : name(label), block(block_view<T>(x)) {}

  template <class T>
  operand(std::string_view label, selected_view<T> x)
      : name(label),
        block(x.parent()),
        chosen_rows(x.chosen_rows()),
        chosen_columns(x.chosen_columns()) {}

  index_t rows() const {
    return chosen_rows != nullptr ? chosen_rows->indices.size() : block.first_bytes.rows();
  }
  index_t cols() const {
    return chosen_columns != nullptr ? chosen_columns->indices.size() : block.first_bytes.cols();
  }
  bool empty() const { return rows() == 0 || cols() == 0; }
  device location() const { return block.first_bytes.location(); }
};

bool interleaved_operands_overlap(const operand& a, const operand& b);

/// Whether two operands may share a byte. Exact for parts of one array, such as its odd and even
/// columns or two selections from it; blocks that interleave with unrelated strides count as
/// overlapping.
inline bool overlap(const operand& a, const operand& b) {
  return !a.empty() && !b.empty() && footprint(a.block).range_meets(footprint(b.block)) &&
         interleaved_operands_overlap(a, b);
}

inline bool same_parent(const operand& a, const operand& b) {
  const auto x = a.block.first_bytes;
  const auto y = b.block.first_bytes;
  return x.data() == y.data() && a.block.element_size == b.block.element_size &&
         x.rows() == y.rows() && x.cols() == y.cols() &&
         (x.rows() == 1 || x.row_stride() == y.row_stride()) &&
         (x.cols() == 1 || x.col_stride() == y.col_stride());
}

/// For operands of one shape: whether each element is at the same address in both.
inline bool coincide(const operand& a, const operand& b) {
  return same_parent(a, b) && a.chosen_rows == b.chosen_rows &&
         a.chosen_columns == b.chosen_columns;
}

}  // namespace krylite::detail
