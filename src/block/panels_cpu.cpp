// The panel kernels on the CPU. A task packs a few rows at a time into double precision, so one
// register-blocked real product serves both kernels and every type, layout and selection.
#include <algorithm>
#include <array>

#include "block/panels.hpp"
#include "runtime/parallel.hpp"

namespace krylite::detail {
namespace {

constexpr index_t strip_rows = 32;
constexpr int tile_rows = 4;
constexpr int tile_cols = 8;

/// A small row-major matrix of doubles. A complex element takes two neighbours of a row.
template <class T, index_t MaxRows, index_t MaxCols>
class packed {
 public:
  /// Zeros.
  packed(index_t rows, index_t cols)
      : pitch_(round_up(cols * part_count<T>, cols * part_count<T> <= 4 ? 4 : tile_cols)) {
    std::fill_n(reals_.begin(), round_up(rows, tile_rows) * pitch_, 0.0);
  }

  index_t pitch() const { return pitch_; }
  double* row(index_t i) { return &reals_[i * pitch_]; }
  const double* row(index_t i) const { return &reals_[i * pitch_]; }

  wide_t<T> get(index_t i, index_t j) const {
    const double* const element = row(i) + j * part_count<T>;
    return from_parts<wide_t<T>>(element[0], element[part_count<T> - 1]);
  }

  void set(index_t i, index_t j, wide_t<T> value) {
    double* const element = row(i) + j * part_count<T>;
    element[0] = real(value);
    if constexpr (part_count<T> == 2) element[1] = imag(value);
  }

  /// For a right factor, whose complex row i becomes rows 2 i and 2 i + 1: what the real and the
  /// imaginary part of the left factor multiply.
  void set_as_right(index_t i, index_t j, wide_t<T> value) {
    set(i * part_count<T>, j, value);
    if constexpr (part_count<T> == 2) set(2 * i + 1, j, {-value.im, value.re});
  }

 private:
  alignas(32) std::array<double, MaxRows * MaxCols * part_count<T>> reals_;
  index_t pitch_;
};

template <int Quads, class Left, class Right, class Result>
void add_tiles(const Left& a, const Right& b, Result& c, index_t rows, index_t depth) {
  using quad [[gnu::vector_size(32), gnu::may_alias]] = double;
  for (index_t i = 0; i < rows; i += tile_rows) {
    for (index_t j = 0; j < c.pitch(); j += 4 * Quads) {
      quad sums[tile_rows][Quads] = {};
      for (index_t k = 0; k < depth; ++k) {
        const quad* const right = reinterpret_cast<const quad*>(b.row(k) + j);
#pragma GCC unroll 8
        for (int n = 0; n < tile_rows * Quads; ++n) {
          sums[n / Quads][n % Quads] += a.row(i + n / Quads)[k] * right[n % Quads];
        }
      }
#pragma GCC unroll 8
      for (int n = 0; n < tile_rows * Quads; ++n) {
        reinterpret_cast<quad*>(c.row(i + n / Quads) + j)[n % Quads] += sums[n / Quads][n % Quads];
      }
    }
  }
}

/// c += a b, where a has `rows` rows and `depth` real columns.
template <class Left, class Right, class Result>
void add_product(const Left& a, const Right& b, Result& c, index_t rows, index_t depth) {
  if (c.pitch() < tile_cols) return add_tiles<1>(a, b, c, rows, depth);
  add_tiles<tile_cols / 4>(a, b, c, rows, depth);
}

/// Calls visit(line, k, element) for each element of each line. The processor cannot follow dozens
/// of lines by itself, so this asks for what lies `ahead` elements further on.
template <class T, class Axis, class Visit>
void visit_lines(T* data, Axis between, Axis along, index_t ahead, Visit visit) {
  for (index_t line = 0; line < between.count; ++line) {
    T* const start = data + between.offset(line);
    if (along.list == nullptr && along.stride == 1) {
      for (index_t k = 0; k < along.count; k += 64 / sizeof(T)) prefetch(start, k + ahead);
      for (index_t k = 0; k < along.count; ++k) visit(line, k, start[k]);
    } else {
      for (index_t k = 0; k < along.count; ++k) visit(line, k, start[along.offset(k)]);
    }
  }
}

/// Shorter rows would not pay for a loop.
template <class T>
bool goes_by_rows(indexed<T> x) {
  return x.is_row_major() && x.cols() >= 8;
}

/// Calls visit(i, j, element), mostly in the order of x's memory.
template <class T, class Visit>
void visit_strip(indexed<T> x, Visit visit) {
  const index_t next_strip = strip_rows * x.down.stride;
  if (goes_by_rows(x)) return visit_lines(x.data, x.down, x.across, next_strip, visit);
  visit_lines(x.data, x.across, x.down, next_strip,
              [&](index_t j, index_t i, T& element) { visit(i, j, element); });
}

/// Cuts rows into tasks: long enough to pay for their small matrix, and not too many to add up.
struct row_tasks {
  index_t rows;
  index_t height = round_up(std::max<index_t>(divide_up(rows, 512), 2048), strip_rows);

  index_t count() const { return divide_up(rows, height); }

  template <class Visit>
  void for_each_strip(index_t task, Visit visit) const {
    const index_t end = std::min(rows, (task + 1) * height);
    for (index_t i = task * height; i < end; i += strip_rows)
      visit(i, std::min(strip_rows, end - i));
  }
};

/// A factor of the product V C, or of its transpose C^T V^T. Element (i, j) is that of V or C.
template <class T, bool IsLeft, bool IsTransposed, index_t MaxRows, index_t MaxCols>
struct packed_factor {
  static constexpr int depth = IsLeft ? 1 : part_count<T>;
  packed<T, (IsTransposed ? MaxCols : MaxRows) * depth, IsTransposed ? MaxRows : MaxCols> matrix;

  packed_factor(index_t rows, index_t cols)
      : matrix((IsTransposed ? cols : rows) * depth, IsTransposed ? rows : cols) {}

  void set(index_t i, index_t j, wide_t<T> value) {
    if (IsTransposed) std::swap(i, j);
    IsLeft ? matrix.set(i, j, value) : matrix.set_as_right(i, j, value);
  }
};

/// The transposed product suits column-major panels, whose strips then pack by plain copies.
template <bool IsTransposed, class T>
void multiply_strips(const panel_update<T>& update) {
  const index_t depth = update.V.cols();
  const index_t width = update.W.cols();
  packed_factor<T, IsTransposed, IsTransposed, panel_width, panel_width> C(depth, width);
  std::array<T, panel_width> betas{};
  for (index_t k = 0; k < width; ++k) {
    betas[k] = update.beta[k];
    const auto column = update.scaled_column(k);
    for (index_t m = 0; m < depth; ++m) C.set(m, k, column(m));
  }

  const row_tasks tasks{update.V.rows()};
  run_tasks(tasks.count(), [&](index_t task) {
    packed_factor<T, !IsTransposed, IsTransposed, strip_rows, panel_width> V(strip_rows, depth);
    tasks.for_each_strip(task, [&](index_t first, index_t rows) {
      visit_strip(update.V.row_range(first, rows),
                  [&](index_t i, index_t m, T v) { V.set(i, m, widen(v)); });
      packed_factor<T, true, IsTransposed, strip_rows, panel_width> W(strip_rows, width);
      if constexpr (IsTransposed) {
        add_product(C.matrix, V.matrix, W.matrix, width, depth * part_count<T>);
      } else {
        add_product(V.matrix, C.matrix, W.matrix, rows, depth * part_count<T>);
      }
      visit_strip(update.W.row_range(first, rows), [&](index_t i, index_t k, T& w) {
        w = updated(IsTransposed ? W.matrix.get(k, i) : W.matrix.get(i, k), betas[k], w);
      });
    });
  });
}

}  // namespace

template <scalar T, class Backend>
void panel_product(Backend /*on*/, const panel_update<native_t<T>>& update) {
  goes_by_rows(update.V) ? multiply_strips<false>(update) : multiply_strips<true>(update);
}

template <scalar T, class Backend>
block_view<wide_t<native_t<T>>> panel_gram(Backend on, scratch& frame, indexed<const native_t<T>> V,
                                           indexed<const native_t<T>> W, conjugation of_V) {
  using number = native_t<T>;
  const row_tasks tasks{V.rows()};
  const index_t elements = V.cols() * W.cols();
  const block_view result(on.q.location(),
                          frame.take<wide_t<number>>(tasks.count() * elements).data(),
                          tasks.count(), elements, layout::row_major);

  // It forms the transpose, W^T conj(V), whose rows are the columns of the result.
  run_tasks(tasks.count(), [&](index_t task) {
    packed<number, panel_width, strip_rows> left(W.cols(), strip_rows);
    packed<number, strip_rows * part_count<number>, panel_width> right(
        strip_rows * part_count<number>, V.cols());
    packed<number, panel_width, panel_width> sums(W.cols(), V.cols());
    tasks.for_each_strip(task, [&](index_t first, index_t rows) {
      visit_strip(W.row_range(first, rows),
                  [&](index_t i, index_t k, number w) { left.set(k, i, widen(w)); });
      visit_strip(V.row_range(first, rows), [&](index_t i, index_t m, number v) {
        right.set_as_right(i, m, conj_if(of_V, widen(v)));
      });
      add_product(left, right, sums, W.cols(), rows * part_count<number>);
    });
    for (index_t e = 0; e < elements; ++e) result(task, e) = sums.get(e / V.cols(), e % V.cols());
  });
  return result;
}

KRYLITE_INSTANTIATE(panel_product, cpu_backend);
KRYLITE_INSTANTIATE(panel_gram, cpu_backend);

}  // namespace krylite::detail
