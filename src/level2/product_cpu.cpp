// Products on the CPU. A task takes a tile, and reads it once whichever sums it needs.
#include <algorithm>
#include <array>

#include "level2/copied.hpp"
#include "level2/panel_cpu.hpp"
#include "level2/product.hpp"
#include "level2/tiled_sums.hpp"

namespace krylite::detail {
namespace {

/// So few diagonals or columns would not pay for the set-up of panels.
constexpr index_t few_lines = 12;

/// Writes y in blocks that stay in the L1 cache. add(rows, sums) adds their elements of the
/// product.
template <class T, class Add>
void finish_by_blocks(const dense_product<T>& whole, Add add) {
  constexpr index_t block_rows = 256;
  constexpr index_t blocks_per_task = 8;
  const interval all{0, whole.y.size()};
  run_tasks(divide_up(all.size(), blocks_per_task * block_rows), [&](index_t task) {
    const dense_product product = whole.with_coefficients_read();
    const interval own = all.piece(task, blocks_per_task * block_rows);
    for (index_t k = 0; k * block_rows < own.size(); ++k) {
      const interval rows = own.piece(k, block_rows);
      std::array<T, block_rows> sums{};
      add(rows, sums.data());
      for (index_t i = rows.first; i < rows.end; ++i) {
        product.y[i] = product.result(i, sums[i - rows.first]);
      }
    }
  });
}

/// Adds A x along each diagonal, or along each column if those are fewer.
template <class T>
void add_lines(const stored_matrix<const T>& A, vector_view<const T> x, interval rows, T* sums) {
  const bool by_diagonals = A.diagonals() < A.cols();
  const index_t a_step = A.down.stride + (by_diagonals ? A.across.stride : 0);
  const index_t x_step = by_diagonals ? x.stride() : 0;
  const conjugation elements = A.elements;
  for (index_t line = 0; line < A.longest_row(); ++line) {
    const index_t offset = line - A.above;
    const interval own =
        rows & (by_diagonals ? interval::at(offset, A.cols()) : A.rows_of(interval::at(line)));
    if (own.size() == 0) continue;
    const index_t j = by_diagonals ? own.first - offset : line;
    const T* const a = &A.stored(own.first, j);
    const T* const factors = &x[j];
    T* const results = sums + (own.first - rows.first);
#pragma omp simd
    for (index_t k = 0; k < own.size(); ++k) {
      results[k] += conj_if(elements, a[k * a_step]) * factors[k * x_step];
    }
  }
}

template <class T>
void add_tiles(const tiled_sums<T>& tiled, interval rows, T* sums) {
  const auto add = [&](interval some, const T* terms) {
    for (index_t k = 0; k < some.size(); ++k) sums[some.first - rows.first + k] += terms[k];
  };
  const auto& tiles = tiled.tiles;
  const interval strips = tiles.strips_of(rows);
  for (index_t s = strips.first; tiled.of_rows != nullptr && s < strips.end; ++s) {
    const interval some = tiles.rows_of(s) & rows;
    if (some.size() > 0) add(some, tiled.row_sum(s, some.first));
  }
  for (index_t s = rows.first / tiles.width;
       tiled.of_columns != nullptr && s * tiles.width < rows.end; ++s) {
    const interval some = tiles.columns_of(s) & rows;
    for (index_t level = 0; level < tiles.levels_of(s); ++level) {
      add(some, tiled.column_sums(s, level) + some.first % tiles.width);
    }
  }
}

/// A tile's part of a vector stays in the L1 or L2 cache, and its sums are few beside its elements.
template <class T>
tiling<const T> tiles_of(const stored_matrix<const T>& A) {
  constexpr index_t least_elements = 32 << 10;
  const index_t tallest = (A.cols() < 128 ? 8 << 10 : 64 << 10) / sizeof(T);
  const index_t length = std::clamp<index_t>(A.diagonals(), 1, A.rows());
  const index_t width =
      std::min(round_up(std::max<index_t>(least_elements / length, 128), 4), A.cols());
  const index_t span = std::min(A.rows(), length + width + tiling<T>::row_unit);
  const index_t pieces = A.diagonals() < A.rows() / 2 ? 1 : divide_up(span, tallest);
  return {A, round_up(divide_up(span, pieces), 16), width};
}

/// The sums of the rows of A x, and those of the columns of A^T x, conjugated as given.
template <bool ByRows, bool ByColumns, class T>
void product_by_tiles(cpu_backend on, const dense_product<T>& product,
                      const stored_matrix<const T>& A, conjugation of_columns) {
  using panel = column_panel<const T>;
  const tiling tiles = tiles_of(A);
  scratch frame(on.q);
  const T* const x =
      product.x.stride() == 1 ? product.x.data() : copied(on, frame, product.x).data();
  const tiled_sums<T> sums{tiles, frame.take<T>(ByRows ? tiles.count() * tiles.height : 0).data(),
                           frame.take<T>(ByColumns ? tiles.count() * tiles.width : 0).data()};

  run_tasks<task_sizes::tapering>(tiles.count(), [&](index_t t) {
    const index_t strip = t % tiles.strips;
    const index_t level = t / tiles.strips;
    const auto [rows, columns] = tiles.at(strip, level);
    if (rows.size() == 0) return;
    T* const y = ByRows ? sums.row_sum(strip, rows.first) : nullptr;
    std::fill_n(y, ByRows ? rows.size() : 0, T{});
    panel_operands<T> with{A.elements, {}, y, rows.first, of_columns, x};
    for (index_t k = 0; k < columns.size(); k += panel_columns) {
      const interval some = interval::at(columns.first + k, panel_columns) & columns;
      if constexpr (ByRows) std::copy_n(x + some.first, some.size(), with.factors.begin());
      const panel next(A, rows, some);
      next.prefetch_ahead(1);
      const auto totals = multiply_panel<ByRows, ByColumns>(next, with);
      if constexpr (ByColumns) {
        std::copy_n(totals.begin(), some.size(), sums.column_sums(strip, level) + k);
      }
    }
  });
  finish_by_blocks(product, [&](interval rows, T* totals) { add_tiles(sums, rows, totals); });
}

}  // namespace

template <scalar T, class Backend>
void run_product(Backend on, dense_product<native_t<T>> product) {
  const auto& A = product.A;
  scratch frame(on.q);
  if (product.is_in_place()) product.x = copied(on, frame, product.x);
  if (A.longest_row() <= few_lines && !A.is_packed()) {
    finish_by_blocks(product, [&](interval rows, native_t<T>* sums) {
      add_lines(A, product.x, rows, sums);
      if (product.has_mirror()) add_lines(product.mirror(), product.x, rows, sums);
    });
  } else if (product.has_mirror()) {
    product_by_tiles<true, true>(on, product, A, product.mirror().elements);
  } else if (A.is_column_major()) {
    product_by_tiles<true, false>(on, product, A, A.elements);
  } else {
    product_by_tiles<false, true>(on, product, A.transposed(), A.elements);
  }
}

KRYLITE_INSTANTIATE(run_product, cpu_backend);

}  // namespace krylite::detail
