// Rank updates on the CPU. A task takes a tile, a panel at a time.
#include <algorithm>
#include <array>

#include "level2/panel_cpu.hpp"
#include "level2/tiling.hpp"
#include "level2/update.hpp"
#include "runtime/parallel.hpp"

namespace krylite::detail {
namespace {

/// The factors of a tile's rows stay in the L1 or L2 cache.
template <class T>
constexpr index_t tallest = (32 << 10) / sizeof(T);
constexpr index_t tile_elements = 16 << 10;

/// The left factors of row i are left[term][i - origin].
template <int Rank, class T, class Left>
void update_panel(const column_panel<T> A, const Left& left, index_t origin,
                  const std::array<per_column<T>, Rank> right) {
  for (index_t i = A.body.first; i < A.body.end; i += simd<T>::size) {
    per_column<simd<T>> a;
#pragma GCC unroll 4
    for (int c = 0; c < panel_columns; ++c) {
      a[c] = simd<T>::load(A.starts[c] + i);
      for (int term = 0; term < Rank; ++term) {
        a[c].add_product(simd<T>(right[term][c]), simd<T>::load(&left[term][i - origin]));
      }
    }
#pragma GCC unroll 4
    for (int c = 0; c < panel_columns; ++c) a[c].store(A.starts[c] + i);
  }
  for (int c = 0; c < panel_columns; ++c) {
    A.visit_ends(c, [&](index_t i, T& a) {
      for (int term = 0; term < Rank; ++term) a += left[term][i - origin] * right[term][c];
    });
  }
}

template <int Rank, class T>
void update_tile(const rank_update<T>& update, interval rows, interval columns) {
  const stored_matrix<T> A = update.A;
  alignas(32) std::array<std::array<T, tallest<T>>, Rank> left;
  for (int term = 0; term < Rank; ++term) {
    const T alpha = update.coefficient_of(term);
    const auto factors = update.terms[term].left;
    for (index_t k = 0; k < rows.size(); ++k) left[term][k] = alpha * factors[rows.first + k];
  }

  for (index_t k = 0; k * panel_columns < columns.size(); ++k) {
    const interval some = columns.piece(k, panel_columns);
    std::array<per_column<T>, Rank> right{};
    for (int term = 0; term < Rank; ++term) {
      for (int c = 0; c < some.size(); ++c)
        right[term][c] = update.terms[term].right[some.first + c];
    }
    update_panel<Rank>(column_panel<T>(A, rows, some), left, rows.first, right);
  }
  const interval diagonal = update.has_real_diagonal ? rows & columns : interval{};
  for (index_t j = diagonal.first; j < diagonal.end; ++j) A.stored(j, j) = real(A.stored(j, j));
}

}  // namespace

template <scalar T, class Backend>
void run_update(Backend /*on*/, const rank_update<native_t<T>>& update) {
  if (update.does_nothing()) return;
  const index_t height = divide_up(update.A.rows(), divide_up(update.A.rows(), tallest<T>));
  const tiling<native_t<T>> tiles{update.A, height, std::max<index_t>(tile_elements / height, 32)};
  run_tasks<task_sizes::tapering>(tiles.count(), [&](index_t t) {
    const auto [rows, columns] = tiles.at(t % tiles.strips, t / tiles.strips);
    update.rank == 1 ? update_tile<1>(update, rows, columns)
                     : update_tile<2>(update, rows, columns);
  });
}

KRYLITE_INSTANTIATE(run_update, cpu_backend);

}  // namespace krylite::detail
