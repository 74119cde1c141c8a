// Vectors and blocks that own their elements. They move but do not copy implicitly, and convert to
// views, except as temporaries.
#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include <krylite/elementwise.hpp>
#include <krylite/memory.hpp>
#include <krylite/transfer.hpp>
#include <krylite/view.hpp>

namespace krylite {

namespace detail {
/// rows * cols. Throws if either is negative or the product overflows.
index_t element_count(index_t rows, index_t cols);
}  // namespace detail

template <class T>
class vector {
 public:
  using value_type = T;

  vector() = default;

  /// `size` copies of `value` on the queue's device.
  vector(queue& q, index_t size, T value = T{})
    requires scalar<T>
      : elements_(q, size) {
    krylite::fill(q, value, view());
  }

  /// A copy of `values` on the queue's device.
  vector(queue& q, vector_view<const T> values) : elements_(q, values.size()) {
    krylite::copy(q, values, view());
  }

  /// Takes over a buffer as it is: the way to a pinned or an uninitialised vector.
  explicit vector(buffer<T> elements) : elements_(std::move(elements)) {}

  T* data() { return elements_.data(); }
  const T* data() const { return elements_.data(); }
  index_t size() const { return elements_.size(); }
  device location() const { return elements_.location(); }

  vector_view<T> view() & { return elements_.view(); }
  vector_view<const T> view() const& { return elements_.view(); }
  void view() const&& = delete;

  operator vector_view<T>() & { return view(); }
  operator vector_view<const T>() const& { return view(); }
  operator vector_view<const T>() const&& = delete;

  operator block_view<T>() & { return view(); }
  operator block_view<const T>() const& { return view(); }
  operator block_view<const T>() const&& = delete;

 private:
  buffer<T> elements_;
};

template <class T>
class block {
 public:
  using value_type = T;

  block() = default;

  /// Zeros on the queue's device.
  block(queue& q, index_t rows, index_t cols, layout order = layout::column_major)
    requires scalar<T>
      : block(q, rows, cols, order, memory::local) {
    krylite::fill(q, T{}, view());
  }

  /// A copy of `values` on the queue's device.
  block(queue& q, block_view<const T> values, layout order = layout::column_major)
      : block(q, values.rows(), values.cols(), order, memory::local) {
    krylite::copy(q, values, view());
  }

  /// Uninitialised elements in the given kind of memory.
  block(queue& q, index_t rows, index_t cols, layout order, memory kind)
      : elements_(q, detail::element_count(rows, cols), kind),
        rows_(rows),
        cols_(cols),
        order_(order) {}

  T* data() { return elements_.data(); }
  const T* data() const { return elements_.data(); }
  index_t rows() const { return rows_; }
  index_t cols() const { return cols_; }
  layout order() const { return order_; }
  device location() const { return elements_.location(); }

  block_view<T> view() & { return {location(), data(), rows_, cols_, order_}; }
  block_view<const T> view() const& { return {location(), data(), rows_, cols_, order_}; }
  void view() const&& = delete;

  operator block_view<T>() & { return view(); }
  operator block_view<const T>() const& { return view(); }
  operator block_view<const T>() const&& = delete;

 private:
  buffer<T> elements_;
  index_t rows_ = 0;
  index_t cols_ = 0;
  layout order_ = layout::column_major;
};

/// The elements of a selected view on the host, column after column. Waits.
template <class T>
std::vector<std::remove_const_t<T>> to_host(queue& q, selected_view<T> x) {
  block<std::remove_const_t<T>> compact(q, x.rows(), x.cols(), layout::column_major, memory::local);
  krylite::copy(q, x, compact);
  return krylite::to_host(q, compact);
}

}  // namespace krylite
