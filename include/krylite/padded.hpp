// The ELL family, whose rows are padded to a common length: ELLPACK, ELL, ELLRT, SELL-C, SELL-P and
// SELL-C-sigma.
#pragma once

#include <cstdint>
#include <utility>

#include <krylite/csr.hpp>

namespace krylite {

/// What marks padding. A negative column always does.
enum class padding {
  negative_column,
  /// As MAGMA pads. A true zero in column 0 is then left out too.
  zero_in_column_zero,
};

/// Every format of the family cuts the rows into slices of equal height, and stores a slice column
/// after column: element k of its row r is at the slice's offset + k height + r.
struct slice_map {
  index_t height = 1;
  /// Where each slice starts, and the last one ends. If null, every row has `width` elements.
  offset_pointer offsets{};
  index_t width = 0;
  /// If given, only the first row_lengths[i] elements of stored row i are read.
  const std::int32_t* row_lengths = nullptr;
  /// If given, stored row i is row row_order[i] of the matrix.
  const std::int32_t* row_order = nullptr;
  padding marks = padding::negative_column;
};

/// What a view and an owning matrix have in common. Functions take either as a `const padded<T>&`.
template <scalar T>
class padded : public sparse<T> {
 public:
  const slice_map& slices() const& { return slices_; }
  void slices() const&& = delete;

  void apply(queue& q, block_view<const T> x, block_view<T> y,
             const epilogue<T>& steps) const final;
  void apply_transposed(queue& q, block_view<const T> x, block_view<T> y, const epilogue<T>& steps,
                        conjugation elements) const final;
  bool diagonal(queue& q, vector_view<T> d) const final;

 protected:
  padded() = default;
  padded(device where, index_t rows, index_t cols, index_t size, const slice_map& slices,
         const std::int32_t* columns, const T* values);
  padded(const padded&) = default;
  padded& operator=(const padded&) = default;

 private:
  slice_map slices_;
};

/// Borrows the caller's arrays, as csr_view does. The functions below make one for each format.
template <scalar T>
class padded_view final : public padded<T> {
 public:
  padded_view() = default;
  padded_view(device where, index_t rows, index_t cols, index_t size, const slice_map& slices,
              const std::int32_t* columns, const T* values)
      : padded<T>(where, rows, cols, size, slices, columns, values) {}

  padded_view(const padded<T>& matrix) : padded<T>(matrix) {}
  padded_view(const padded<T>&&) = delete;
};

namespace detail {
/// These throw invalid_argument.
slice_map ellrt_slices(index_t rows, index_t width, index_t alignment,
                       const std::int32_t* row_lengths);
index_t padded_size(index_t rows, index_t width);
}  // namespace detail

/// ELLPACK: element k of row i is at i width + k.
template <scalar T>
padded_view<T> ellpack_view(device where, index_t rows, index_t cols, index_t width,
                            const std::int32_t* columns, const T* values,
                            padding marks = padding::negative_column) {
  const slice_map slices{.width = width, .marks = marks};
  return {where, rows, cols, detail::padded_size(rows, width), slices, columns, values};
}

/// ELL: element k of row i is at k rows + i.
template <scalar T>
padded_view<T> ell_view(device where, index_t rows, index_t cols, index_t width,
                        const std::int32_t* columns, const T* values,
                        padding marks = padding::zero_in_column_zero) {
  const slice_map slices{.height = rows > 0 ? rows : 1, .width = width, .marks = marks};
  return {where, rows, cols, detail::padded_size(rows, width), slices, columns, values};
}

/// ELLRT: ELLPACK with the width rounded up to a multiple of `alignment`, and each row's length.
template <scalar T>
padded_view<T> ellrt_view(device where, index_t rows, index_t cols, index_t width,
                          index_t alignment, const std::int32_t* row_lengths,
                          const std::int32_t* columns, const T* values) {
  const slice_map slices = detail::ellrt_slices(rows, width, alignment, row_lengths);
  return {where, rows, cols, detail::padded_size(rows, slices.width), slices, columns, values};
}

/// SELL-C and SELL-P: element k of row i is at offsets[i / height] + k height + i % height, and the
/// last offset is `size`. SELL-C-sigma also has a `row_order`, as in slice_map.
template <scalar T>
padded_view<T> sell_view(device where, index_t rows, index_t cols, index_t size, index_t height,
                         offset_pointer offsets, const std::int32_t* columns, const T* values,
                         const std::int32_t* row_order = nullptr,
                         padding marks = padding::zero_in_column_zero) {
  const slice_map slices{
      .height = height, .offsets = offsets, .row_order = row_order, .marks = marks};
  return {where, rows, cols, size, slices, columns, values};
}

/// The format that a conversion is to make.
struct padded_format {
  enum class family { ellpack, ell, ellrt, sell };

  /// The most that a height or an alignment may be.
  static constexpr index_t max_parameter = 1 << 16;

  family kind = family::sell;
  /// C: the rows of a slice, in SELL.
  index_t height = 32;
  /// T: a padded row's length is a multiple of it.
  index_t alignment = 1;
  /// sigma: rows are sorted by falling length within windows of this many.
  index_t sort_window = 1;

  static constexpr padded_format ellpack() { return {family::ellpack}; }
  static constexpr padded_format ell() { return {family::ell}; }
  static constexpr padded_format ellrt(index_t alignment = 8) {
    return {.kind = family::ellrt, .alignment = alignment};
  }
  static constexpr padded_format sell_c(index_t height = 32) { return {.height = height}; }
  static constexpr padded_format sell_p(index_t height = 32, index_t alignment = 4) {
    return {.height = height, .alignment = alignment};
  }
  static constexpr padded_format sell_c_sigma(index_t height = 32, index_t sort_window = 256) {
    return {.height = height, .sort_window = sort_window};
  }
};

namespace detail {

/// Those of a slice_map, and the elements.
template <class T>
struct padded_buffers {
  offset_buffer offsets;
  buffer<std::int32_t> row_lengths;
  buffer<std::int32_t> row_order;
  buffer<std::int32_t> columns;
  buffer<T> values;
};

}  // namespace detail

/// Owns its arrays, and pads with zeros in column -1.
template <scalar T>
class padded_matrix final : public padded<T> {
 public:
  padded_matrix() = default;
  /// Converts a matrix on the queue's device. Each row keeps the order of its entries, duplicates
  /// and zeros. If the result cannot fit, out_of_memory gives its size. Waits.
  padded_matrix(queue& q, const csr<T>& A, const padded_format& format);

  padded_matrix(padded_matrix&& other) noexcept { *this = std::move(other); }
  padded_matrix& operator=(padded_matrix&& other) noexcept;

  using padded<T>::values;
  vector_view<T> values() & { return storage_.values.view(); }

 private:
  detail::padded_buffers<T> storage_;
};

/// The memory that A would take in a format. It can pass the range of an integer. Waits.
template <scalar T>
double padded_bytes(queue& q, const csr<T>& A, const padded_format& format);

/// The entries of A without its padding, each row's in their order. Waits.
template <scalar T>
csr_matrix<T> to_csr(queue& q, const padded<T>& A);

/// Checks every index, and throws invalid_argument naming the first bad slice or row. Waits.
template <scalar T>
void validate(queue& q, const padded<T>& A);

}  // namespace krylite
