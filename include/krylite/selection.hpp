// Views of chosen rows and columns of a block.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <krylite/memory.hpp>
#include <krylite/queue.hpp>
#include <krylite/view.hpp>

namespace krylite {

namespace detail {

struct index_set {
  buffer<std::int32_t> indices;
  /// The range that they lie in.
  index_t first = 0;
  index_t end = 0;
  /// On the host, so that calls can check for overlap: a bit for each position below `end`.
  std::vector<std::uint64_t> mask;
};

/// Throws invalid_argument unless the set is null or suits an axis of this length and device.
void check_selection(const char* axis, const index_set* chosen, index_t extent, device where);

}  // namespace detail

/// Distinct row or column numbers, in any order, kept on a device.
class selection {
 public:
  /// Waits.
  selection(queue& q, std::span<const std::int32_t> indices);
  selection(queue& q, std::initializer_list<std::int32_t> indices)
      : selection(q, std::span(indices.begin(), indices.size())) {}

  /// Copies share the indices. There is no move, which would leave a selection without any.
  selection(const selection&) = default;
  selection& operator=(const selection&) = default;

  index_t size() const { return set_->indices.size(); }

  /// For the library's own use.
  const detail::index_set* set() const { return set_.get(); }

 private:
  std::shared_ptr<const detail::index_set> set_;
};

/// Chosen rows and columns of a block, or all of it. It borrows the block and the selections.
template <class T>
class selected_view {
 public:
  using value_type = std::remove_const_t<T>;

  template <std::convertible_to<block_view<T>> Block>
  selected_view(Block&& whole)  // NOLINT(bugprone-forwarding-reference-overload): constrained
      : parent_(std::forward<Block>(whole)) {}

  /// A null set stands for every row or column.
  selected_view(block_view<T> parent, const detail::index_set* rows, const detail::index_set* cols)
      : parent_(parent), rows_(rows), cols_(cols) {
    detail::check_selection("row", rows, parent.rows(), parent.location());
    detail::check_selection("column", cols, parent.cols(), parent.location());
  }

  template <detail::adds_const<T> U>
  selected_view(selected_view<U> other)
      : parent_(other.parent()), rows_(other.chosen_rows()), cols_(other.chosen_columns()) {}

  block_view<T> parent() const { return parent_; }
  const detail::index_set* chosen_rows() const { return rows_; }
  const detail::index_set* chosen_columns() const { return cols_; }
  bool is_whole() const { return rows_ == nullptr && cols_ == nullptr; }

  index_t rows() const { return rows_ != nullptr ? rows_->indices.size() : parent_.rows(); }
  index_t cols() const { return cols_ != nullptr ? cols_->indices.size() : parent_.cols(); }
  device location() const { return parent_.location(); }

 private:
  block_view<T> parent_;
  const detail::index_set* rows_ = nullptr;
  const detail::index_set* cols_ = nullptr;
};

/// Anything dense, or a selected view.
template <class X>
concept readable = std::convertible_to<X&, selected_view<const value_t<X>>>;

template <class X>
concept writable = std::convertible_to<X&, selected_view<value_t<X>>>;

template <class T>
using in_selected = std::type_identity_t<selected_view<const T>>;
template <class T>
using out_selected = std::type_identity_t<selected_view<T>>;

namespace detail {

/// Not a temporary owner.
template <class X>
concept lasting_dense = std::convertible_to<X, block_view<const value_t<X>>>;

/// Const unless X can be written.
template <dense X>
using element_t = std::conditional_t<writable_dense<X>, value_t<X>, const value_t<X>>;

template <dense X>
using selected_from = selected_view<element_t<X>>;

/// A parameter that refuses a temporary selection.
using lasting_selection = std::reference_wrapper<const selection>;

}  // namespace detail

/// Element (i, j) is x(rows[i], cols[j]).
template <detail::lasting_dense X>
detail::selected_from<X> select(X&& x, detail::lasting_selection rows,
                                detail::lasting_selection cols) {
  return {std::forward<X>(x), rows.get().set(), cols.get().set()};
}

template <detail::lasting_dense X>
detail::selected_from<X> select_rows(X&& x, detail::lasting_selection rows) {
  return {std::forward<X>(x), rows.get().set(), nullptr};
}

template <detail::lasting_dense X>
detail::selected_from<X> select_columns(X&& x, detail::lasting_selection cols) {
  return {std::forward<X>(x), nullptr, cols.get().set()};
}

}  // namespace krylite
