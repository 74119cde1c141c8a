// Matrices in every storage, laid out by the formulas of the BLAS, with a record on the host.
#pragma once

#include <algorithm>
#include <functional>
#include <ostream>

#include "placed_block.hpp"

namespace krylite::test {

/// How a matrix lies in its array, and what makes it the matrix that a routine gets.
struct arrangement {
  storage kind;
  layout order = layout::column_major;
  bool is_transposed = false;
  bool is_conjugated = false;
  /// Of full storage: the distance between neighbours in a line.
  int spacing = 1;

  friend std::ostream& operator<<(std::ostream& out, const arrangement& a) {
    return out << std::array{"full", "band", "packed"}.at(static_cast<int>(a.kind))
               << (a.order == layout::row_major ? " by rows" : " by columns")
               << (a.is_transposed ? ", transposed" : "") << (a.is_conjugated ? ", conjugated" : "")
               << ", spacing " << a.spacing;
  }
};

/// Both orders of memory, each reached both ways, and each conjugated once.
inline std::vector<arrangement> arrangements_of(storage kind) {
  std::vector<arrangement> all{{kind, layout::column_major, false, false},
                               {kind, layout::row_major, false, false},
                               {kind, layout::column_major, true, true},
                               {kind, layout::row_major, true, true}};
  if (kind == storage::full) all.push_back({kind, layout::column_major, false, false, -2});
  return all;
}

/// The elements that a routine may use: those with first <= i - j <= last.
struct live_part {
  index_t rows, cols;
  index_t first, last;

  static live_part of(index_t n, index_t width, triangle part, diagonal d = diagonal::stored) {
    const index_t nearest = d == diagonal::unit ? 1 : 0;
    return part == triangle::lower ? live_part{n, n, nearest, width}
                                   : live_part{n, n, -width, -nearest};
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (index_t j = 0; j < cols; ++j) {
      for (index_t i = std::max<index_t>(j + first, 0); i <= j + last && i < rows; ++i) visit(i, j);
    }
  }
};

/// Everything in its array but the live elements holds NaN.
template <class T>
class placed_matrix {
 public:
  /// `shape` turns a random number into element (i, j).
  placed_matrix(queue& q, live_part part, arrangement how,
                const std::function<T(index_t, index_t, T)>& shape = {})
      : live(part), q_(q), how_(how) {
    if (how.is_transposed) {
      std::swap(m_, n_);
      std::swap(band_.below, band_.above);
    }
    const index_t lines = by_rows() ? m_ : n_;
    const index_t length = how.kind == storage::band ? band_.below + band_.above + 1
                           : by_rows()               ? n_
                                                     : m_;
    pitch_ = length * std::abs(how.spacing) + 1;
    first_ = how.spacing < 0 ? pitch_ : 1;
    values_.assign(2 + (how.kind == storage::packed ? n_ * (n_ + 1) / 2 : pitch_ * (lines + 1)),
                   number<T>(nan, nan));
    std::minstd_rand engine(live.rows + 1);
    const auto draw = [&] { return engine() * 0x1p-30 - 1; };
    live.for_each([&](index_t i, index_t j) {
      const T random = number<T>(draw(), draw());
      values_[position(i, j)] = as_stored(shape ? shape(i, j, random) : random);
    });
    array_ = vector<T>(q, values_);
  }

  const live_part live;

  /// A live element as it was at first.
  exact operator()(index_t i, index_t j) const { return as_stored(values_[position(i, j)]); }

  matrix_view<T> view() {
    matrix_view<T> A = stored_view();
    if (how_.is_transposed) A = transposed(A);
    return how_.is_conjugated ? conjugated(A) : A;
  }

  /// Whether each live element is now near want(i, j), and the rest of the array is as it was.
  template <class Want>
  testing::AssertionResult holds(Want want) const {
    std::vector<T> now = to_host(q_, array_);
    std::vector<T> got;
    std::vector<expected> wanted;
    live.for_each([&](index_t i, index_t j) {
      got.push_back(as_stored(std::exchange(now[position(i, j)], values_[position(i, j)])));
      wanted.push_back(want(i, j));
    });
    if (!same_bits(now, values_)) return testing::AssertionFailure() << "a gap was written";
    return near(got, wanted);
  }

 private:
  bool by_rows() const { return how_.order == layout::row_major; }
  bool is_lower() const { return band_.below > 0; }

  T as_stored(T value) const {
    return how_.is_conjugated ? number<T>(std::real(value), -std::imag(value)) : value;
  }

  matrix_view<T> stored_view() {
    T* const data = array_.data() + first_;
    if (how_.kind == storage::band)
      return band_view(q_.location(), data, m_, n_, band_, pitch_, how_.order);
    if (how_.kind == storage::packed) {
      return packed_view(q_.location(), data, n_, is_lower() ? triangle::lower : triangle::upper,
                         how_.order);
    }
    return block_view(q_.location(), data, m_, n_, by_rows() ? pitch_ : how_.spacing,
                      by_rows() ? how_.spacing : pitch_);
  }

  index_t position(index_t i, index_t j) const {
    if (how_.is_transposed) std::swap(i, j);
    if (how_.kind == storage::full) {
      return first_ + (by_rows() ? j * how_.spacing + i * pitch_ : i * how_.spacing + j * pitch_);
    }
    if (how_.kind == storage::band) {
      return first_ +
             (by_rows() ? band_.below + j - i + i * pitch_ : band_.above + i - j + j * pitch_);
    }
    if (by_rows()) return first_ + j + (is_lower() ? i * (i + 1) : i * (2 * n_ - i - 1)) / 2;
    return first_ + i + (is_lower() ? j * (2 * n_ - j - 1) : j * (j + 1)) / 2;
  }

  queue& q_;
  arrangement how_;
  index_t m_ = live.rows, n_ = live.cols;
  bandwidths band_{std::max<index_t>(live.last, 0), std::max<index_t>(-live.first, 0)};
  index_t pitch_ = 0, first_ = 0;
  std::vector<T> values_;
  vector<T> array_;
};

/// A vector that runs backwards with gaps if the matrix is conjugated.
template <class T>
struct placed_vector : placed_block<T> {
  placed_vector(queue& q, index_t n, arrangement how, unsigned seed)
      : placed_block<T>(
            q, n, 1, how.is_conjugated ? placement::backwards : placement::padded_columns, seed) {}

  vector_view<T> view() { return this->parent().column(0); }
  exact operator[](index_t i) const { return (*this)(i, 0); }
};

/// The size of a square matrix, and its diagonals on one side. Without those it has all.
struct square {
  int n;
  int width = -1;
};

/// Calls test(zero, n, width, triangle, arrangement) for each type and each storage that fits.
template <class Test>
void for_each_triangle(std::initializer_list<square> sizes, Test test) {
  for_each_scalar([&](auto zero) {
    for (const auto [n, width] : sizes) {
      for (const storage kind : {storage::full, storage::packed, storage::band}) {
        if ((kind == storage::band) != (width >= 0)) continue;
        for (const arrangement& how : arrangements_of(kind)) {
          for (const triangle part : {triangle::lower, triangle::upper}) {
            // Large matrices take each order of memory once for each triangle, and huge ones share
            // those cases out between the precisions.
            const int elements = n * (width < 0 ? n : width);
            const bool is_single = sizeof(std::real(zero)) == 4;
            if (elements > 50'000 && how.is_transposed == (part == triangle::lower)) continue;
            if (elements > 500'000 &&
                is_single == ((how.order == layout::row_major) == (kind == storage::full)))
              continue;
            SCOPED_TRACE(testing::Message() << "n " << n << ", width " << width << ", " << how
                                            << (part == triangle::lower ? ", lower" : ", upper"));
            test(zero, n, width < 0 ? std::max(n - 1, 0) : width, part, how);
          }
        }
      }
    }
  });
}

}  // namespace krylite::test
