// Views borrow strided arrays and record which device holds them. Strides count elements and may
// be negative; `data` always points to element 0.
#pragma once

#include <concepts>
#include <iterator>
#include <ranges>
#include <type_traits>

#include <krylite/device.hpp>
#include <krylite/scalar.hpp>

namespace krylite {

enum class layout { column_major, row_major };

namespace detail {

/// These throw invalid_argument.
[[noreturn]] void refuse_extents(index_t rows, index_t cols);
[[noreturn]] void refuse_part(const char* call, index_t first, index_t count, index_t extent);

inline void check_extents(const void* data, index_t rows, index_t cols) {
  if (rows < 0 || cols < 0 || (data == nullptr && rows > 0 && cols > 0)) refuse_extents(rows, cols);
}

inline void check_part(const char* call, index_t first, index_t count, index_t extent) {
  if (first < 0 || count < 0 || first > extent - count) refuse_part(call, first, count, extent);
}

template <class From, class To>
concept adds_const = std::convertible_to<From (*)[], To (*)[]>;

/// A std::vector, std::array or std::span that outlives the expression.
template <class Range, class T>
concept host_array_of =
    std::ranges::contiguous_range<Range> && std::ranges::borrowed_range<Range> &&
    adds_const<std::remove_reference_t<std::ranges::range_reference_t<Range>>, T>;

template <class Span, class T, int Rank>
concept mdspan_of = (Span::rank() == Rank) && requires(const Span& span) {
  { span.data_handle() } -> std::convertible_to<T*>;
  span.extent(0);
  span.stride(0);
};

}  // namespace detail

/// Element i is data[i * stride].
template <class T>
class vector_view {
 public:
  using value_type = std::remove_const_t<T>;

  constexpr vector_view() = default;

  vector_view(device where, T* data, index_t size, index_t stride = 1)
      : data_(data), size_(size), stride_(stride), location_(where) {
    detail::check_extents(data, size, 1);
  }

  template <detail::host_array_of<T> Range>
  vector_view(Range&& host_array)  // NOLINT(bugprone-forwarding-reference-overload): constrained
      : vector_view(device::cpu(), std::data(host_array), std::ssize(host_array)) {}

  template <detail::mdspan_of<T, 1> Span>
  vector_view(device where, const Span& span)
      : vector_view(where, span.data_handle(), span.extent(0), span.stride(0)) {}

  template <detail::adds_const<T> U>
  constexpr vector_view(vector_view<U> other)
      : data_(other.data()),
        size_(other.size()),
        stride_(other.stride()),
        location_(other.location()) {}

  constexpr T* data() const { return data_; }
  constexpr index_t size() const { return size_; }
  constexpr index_t stride() const { return stride_; }
  constexpr device location() const { return location_; }

  /// Only for code that runs where the memory is.
  constexpr T& operator[](index_t i) const { return data_[i * stride_]; }

  vector_view subvector(index_t first, index_t count) const {
    detail::check_part("subvector", first, count, size_);
    return {location_, count == 0 ? data_ : data_ + first * stride_, count, stride_};
  }

 private:
  T* data_ = nullptr;
  index_t size_ = 0;
  index_t stride_ = 1;
  device location_;
};

/// A dense matrix, or a block of vectors side by side. Element (i, j) is
/// data[i * row_stride + j * col_stride].
template <class T>
class block_view {
 public:
  using value_type = std::remove_const_t<T>;

  constexpr block_view() = default;

  block_view(device where, T* data, index_t rows, index_t cols, index_t row_stride,
             index_t col_stride)
      : data_(data),
        rows_(rows),
        cols_(cols),
        row_stride_(row_stride),
        col_stride_(col_stride),
        location_(where) {
    detail::check_extents(data, rows, cols);
  }

  /// A block with no gaps.
  block_view(device where, T* data, index_t rows, index_t cols, layout order = layout::column_major)
      : block_view(where, data, rows, cols, order == layout::row_major ? cols : 1,
                   order == layout::row_major ? 1 : rows) {}

  template <detail::mdspan_of<T, 2> Span>
  block_view(device where, const Span& span)
      : block_view(where, span.data_handle(), span.extent(0), span.extent(1), span.stride(0),
                   span.stride(1)) {}

  /// A vector is a block of one column.
  template <detail::adds_const<T> U>
  block_view(vector_view<U> column)
      : block_view(column.location(), column.data(), column.size(), 1, column.stride(), 0) {}

  template <detail::host_array_of<T> Range>
  block_view(Range&& host_array)  // NOLINT(bugprone-forwarding-reference-overload): constrained
      : block_view(vector_view<T>(host_array)) {}

  template <detail::adds_const<T> U>
  block_view(block_view<U> other)
      : block_view(other.location(), other.data(), other.rows(), other.cols(), other.row_stride(),
                   other.col_stride()) {}

  constexpr T* data() const { return data_; }
  constexpr index_t rows() const { return rows_; }
  constexpr index_t cols() const { return cols_; }
  constexpr index_t row_stride() const { return row_stride_; }
  constexpr index_t col_stride() const { return col_stride_; }
  constexpr device location() const { return location_; }
  constexpr bool empty() const { return rows_ == 0 || cols_ == 0; }

  /// Only for code that runs where the memory is.
  constexpr T& operator()(index_t i, index_t j) const {
    return data_[i * row_stride_ + j * col_stride_];
  }

  block_view transposed() const {
    return {location_, data_, cols_, rows_, col_stride_, row_stride_};
  }

  block_view row_range(index_t first, index_t count) const {
    detail::check_part("row_range", first, count, rows_);
    return part(first, 0, count, cols_);
  }

  block_view column_range(index_t first, index_t count) const {
    detail::check_part("column_range", first, count, cols_);
    return part(0, first, rows_, count);
  }

  vector_view<T> row(index_t i) const {
    detail::check_part("row", i, 1, rows_);
    return {location_, part(i, 0, 1, cols_).data(), cols_, col_stride_};
  }

  vector_view<T> column(index_t j) const {
    detail::check_part("column", j, 1, cols_);
    return {location_, part(0, j, rows_, 1).data(), rows_, row_stride_};
  }

 private:
  block_view part(index_t i, index_t j, index_t rows, index_t cols) const {
    T* corner = rows == 0 || cols == 0 ? data_ : &(*this)(i, j);
    return {location_, corner, rows, cols, row_stride_, col_stride_};
  }

  T* data_ = nullptr;
  index_t rows_ = 0;
  index_t cols_ = 0;
  index_t row_stride_ = 1;
  index_t col_stride_ = 0;
  device location_;
};

/// The element type of an owner, a view or a standard container.
template <class X>
using value_t = typename std::remove_cvref_t<X>::value_type;

/// Anything that can be read as a block: a vector or block, a view, or a host array.
template <class X>
concept dense = std::convertible_to<X&, block_view<const value_t<X>>>;

template <class X>
concept writable_dense = std::convertible_to<X&, block_view<value_t<X>>>;

/// Parameters that accept whatever converts to a view, with T deduced from another argument.
template <class T>
using in_block = std::type_identity_t<block_view<const T>>;
template <class T>
using out_block = std::type_identity_t<block_view<T>>;
template <class T>
using in_vector = std::type_identity_t<vector_view<const T>>;
template <class T>
using out_vector = std::type_identity_t<vector_view<T>>;

}  // namespace krylite
