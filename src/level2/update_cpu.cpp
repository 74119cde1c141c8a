// Rank updates on the CPU. A task takes a tile, column by column.
#include <algorithm>
#include <array>

#include "level2/simd.hpp"
#include "level2/tiling.hpp"
#include "level2/update.hpp"
#include "runtime/parallel.hpp"

namespace krylite::detail {
namespace {

/// The factors of a tile's rows stay in the L1 or L2 cache.
template <class T>
constexpr index_t tallest = (32 << 10) / sizeof(T);
constexpr index_t tile_elements = 16 << 10;

template <int Rank, class T>
void update_tile(const rank_update<T>& update, interval rows, interval columns) {
  const stored_matrix<T> A = update.A;
  alignas(32) std::array<std::array<T, tallest<T>>, Rank> left;
  for (int term = 0; term < Rank; ++term) {
    const T alpha = update.coefficient_of(term);
    const auto factors = update.terms[term].left;
    for (index_t k = 0; k < rows.size(); ++k) left[term][k] = alpha * factors[rows.first + k];
  }

  for (index_t j = columns.first; j < columns.end; ++j) {
    const interval own = A.rows_of(interval::at(j)) & rows;
    T* const column = A.data + A.across.offset(j);
    std::array<T, Rank> right;
    for (int term = 0; term < Rank; ++term) right[term] = update.terms[term].right[j];
    index_t i = own.first;
    const index_t last = A.down.stride == 1 ? own.end - simd<T>::size : -1;
#pragma GCC unroll 4
    for (; i <= last; i += simd<T>::size) {
      auto a = simd<T>::load(column + i);
      for (int term = 0; term < Rank; ++term) {
        a.add_product(simd<T>::load(&left[term][i - rows.first]), simd<T>(right[term]));
      }
      a.store(column + i);
    }
    for (; i < own.end; ++i) {
      for (int term = 0; term < Rank; ++term) {
        column[i * A.down.stride] += left[term][i - rows.first] * right[term];
      }
    }
    if (update.has_real_diagonal && own.contains(j)) A.stored(j, j) = real(A.stored(j, j));
  }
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
