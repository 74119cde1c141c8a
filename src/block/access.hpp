// Selected views as kernels see them.
#pragma once

#include <cstdint>

#include <krylite/selection.hpp>

#include "runtime/backend.hpp"
#include "runtime/number.hpp"

namespace krylite::detail {

/// A block whose rows and columns may be looked up in lists.
template <class T>
struct indexed {
  using value_type = std::remove_const_t<T>;

  struct axis {
    index_t count;
    index_t stride;
    /// Null if the positions follow each other.
    const std::int32_t* list;

    constexpr index_t offset(index_t k) const { return (list != nullptr ? list[k] : k) * stride; }
  };

  T* data;
  axis down;
  axis across;

  constexpr index_t rows() const { return down.count; }
  constexpr index_t cols() const { return across.count; }
  bool is_row_major() const { return rows_are_runs(cols(), down.stride, across.stride); }
  constexpr T& operator()(index_t i, index_t j) const {
    return data[down.offset(i) + across.offset(j)];
  }

  indexed row_range(index_t first, index_t count) const {
    return part(&indexed::down, first, count);
  }
  indexed column_range(index_t first, index_t count) const {
    return part(&indexed::across, first, count);
  }

 private:
  indexed part(axis indexed::* which, index_t first, index_t count) const {
    indexed result = *this;
    axis& cut = result.*which;
    cut.count = count;
    if (cut.list != nullptr) {
      cut.list += first;
    } else if (rows() > 0 && cols() > 0) {
      result.data += first * cut.stride;
    }
    return result;
  }
};

template <class T>
indexed<native_t<T>> indexed_of(selected_view<T> x) {
  const auto list = [](const index_set* set) { return set ? set->indices.data() : nullptr; };
  return {native(x.parent().data()),
          {x.rows(), x.parent().row_stride(), list(x.chosen_rows())},
          {x.cols(), x.parent().col_stride(), list(x.chosen_columns())}};
}

template <class T>
indexed<native_t<T>> indexed_of(block_view<T> x) {
  return indexed_of(selected_view<T>(x));
}

template <class T>
shape shape_of(indexed<T> x) {
  return shape_of(x.rows(), x.cols(), x.down.stride, x.across.stride);
}

template <class T>
shape shape_of(selected_view<T> x) {
  return shape_of(indexed_of(x));
}

template <class T>
bool is_whole(selected_view<T> x) {
  return x.is_whole();
}

template <class Other>
bool is_whole(const Other& /*x*/) {
  return true;
}

template <bool Whole, class T>
auto accessor(selected_view<T> x) {
  if constexpr (Whole) {
    return native(x.parent());
  } else {
    return indexed_of(x);
  }
}

template <bool Whole, class Other>
Other accessor(const Other& x) {
  return x;
}

/// Calls `work` with the selected views among the operands turned into accessors. These are plain
/// blocks if the views all are, which saves the look-ups.
template <class Work, class... Operands>
void with_accessors(Work work, const Operands&... operands) {
  if ((is_whole(operands) && ...)) return work(accessor<true>(operands)...);
  work(accessor<false>(operands)...);
}

}  // namespace krylite::detail
