// Dense matrices in the three storages of the BLAS: full, band and packed.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include <krylite/view.hpp>

namespace krylite {

enum class storage { full, band, packed };
enum class triangle { lower, upper };
enum class diagonal { stored, unit };

/// How many diagonals there are on each side of the main one.
struct bandwidths {
  index_t below = 0;
  index_t above = 0;
};

namespace detail {

/// What a matrix_view knows beside its array.
struct matrix_format {
  storage kind = storage::full;
  index_t rows = 0;
  index_t cols = 0;
  bandwidths band{};
  /// Of band and packed storage. A full matrix has the strides of its array.
  layout order = layout::column_major;
  conjugation elements = conjugation::none;
};

/// These throw invalid_argument.
void check_band(index_t rows, index_t cols, bandwidths band, index_t leading_dimension);
index_t packed_size(index_t n);

}  // namespace detail

/// Borrows a matrix in any storage. Blocks and their views convert to it; `band_view` and
/// `packed_view` make the others. Elements that the storage leaves out are zero.
template <class T>
class matrix_view {
 public:
  using value_type = std::remove_const_t<T>;

  matrix_view() = default;

  template <std::convertible_to<block_view<T>> Block>
  matrix_view(Block&& full)  // NOLINT(bugprone-forwarding-reference-overload): constrained
      : array_(std::forward<Block>(full)),
        format_{.rows = array_.rows(),
                .cols = array_.cols(),
                .band = {array_.rows() - 1, array_.cols() - 1}} {}

  template <detail::adds_const<T> U>
  matrix_view(const matrix_view<U>& other) : array_(other.array()), format_(other.format()) {}

  matrix_view(block_view<T> array, const detail::matrix_format& format)
      : array_(array), format_(format) {}

  index_t rows() const { return format_.rows; }
  index_t cols() const { return format_.cols; }
  storage kind() const { return format_.kind; }
  bandwidths band() const { return format_.band; }
  device location() const { return array_.location(); }

  /// The memory, with a band's unused corners.
  block_view<T> array() const { return array_; }
  const detail::matrix_format& format() const { return format_; }

 private:
  block_view<T> array_;
  detail::matrix_format format_;
};

template <class X>
concept dense_matrix = std::convertible_to<X&, matrix_view<const value_t<X>>>;

template <class X>
concept writable_matrix = std::convertible_to<X&, matrix_view<value_t<X>>>;

namespace detail {

/// Not a temporary owner.
template <class X>
concept lasting_matrix = std::convertible_to<X, matrix_view<const value_t<X>>>;

}  // namespace detail

/// The view that X converts to.
template <dense_matrix X>
using matrix_view_t =
    matrix_view<std::conditional_t<writable_matrix<X>, value_t<X>, const value_t<X>>>;

/// Element (i, j) is data[above + i - j + j * leading_dimension] if the order is column-major, and
/// data[below + j - i + i * leading_dimension] otherwise.
template <class T>
matrix_view<T> band_view(device where, T* data, index_t rows, index_t cols, bandwidths band,
                         index_t leading_dimension, layout order = layout::column_major) {
  detail::check_band(rows, cols, band, leading_dimension);
  const index_t lines = rows == 0 || cols == 0 ? 0 : order == layout::row_major ? rows : cols;
  return {{where, data, band.below + band.above + 1, lines, 1, leading_dimension},
          {storage::band, rows, cols, band, order}};
}

/// One triangle of an n x n matrix, column after column or row after row, with no gaps.
template <class T>
matrix_view<T> packed_view(device where, T* data, index_t n, triangle part,
                           layout order = layout::column_major) {
  const index_t width = n > 0 ? n - 1 : 0;
  const bandwidths band = part == triangle::lower ? bandwidths{width, 0} : bandwidths{0, width};
  return {{where, data, detail::packed_size(n), 1}, {storage::packed, n, n, band, order}};
}

/// The same memory, seen as A^T. A lower triangle becomes an upper one.
template <detail::lasting_matrix Matrix>
matrix_view_t<Matrix> transposed(Matrix&& A) {
  const matrix_view_t<Matrix> view = std::forward<Matrix>(A);
  detail::matrix_format format = view.format();
  std::swap(format.rows, format.cols);
  std::swap(format.band.below, format.band.above);
  format.order = format.order == layout::row_major ? layout::column_major : layout::row_major;
  return {view.kind() == storage::full ? view.array().transposed() : view.array(), format};
}

/// The same memory, seen with each element conjugated.
template <detail::lasting_matrix Matrix>
matrix_view_t<Matrix> conjugated(Matrix&& A) {
  const matrix_view_t<Matrix> view = std::forward<Matrix>(A);
  detail::matrix_format format = view.format();
  format.elements =
      format.elements == conjugation::none ? conjugation::conjugate : conjugation::none;
  return {view.array(), format};
}

template <detail::lasting_matrix Matrix>
matrix_view_t<Matrix> conjugate_transposed(Matrix&& A) {
  return krylite::conjugated(krylite::transposed(std::forward<Matrix>(A)));
}

}  // namespace krylite
