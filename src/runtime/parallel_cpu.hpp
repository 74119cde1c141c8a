// The primitives of parallel.hpp on OpenMP. Work is cut into tasks by its shape alone, so results
// do not depend on the number of threads.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <krylite/memory.hpp>

#include "runtime/backend.hpp"
#include "runtime/column_of.hpp"
#include "runtime/host.hpp"

namespace krylite::detail {

using backend = cpu_backend;

/// Elements in a task: some microseconds of work, about what it costs to wake a thread.
inline constexpr index_t task_size = 8192;

/// Inlining everything into this function compiles a second copy of the task for AVX2. A sanitized
/// build does without, since there it would take three quarters of the compiler's time.
template <class Task>
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
[[gnu::target("avx2,fma"), gnu::flatten]]
#endif
void run_with_avx2(Task task, index_t t) {
  task(t);
}

/// Tasks are dealt out in advance, so a thread meets the same data in each call. Tapering ones, as
/// of a triangle, go to the threads back and forth.
enum class task_sizes { equal, tapering };

/// Runs task(t) for each t < count. A task must not throw.
template <task_sizes Sizes = task_sizes::equal, class Task>
void run_tasks(index_t count, const Task& task) {
  const bool avx2 = host_has_avx2();
  const auto run = [&](index_t t) { avx2 ? run_with_avx2(task, t) : task(t); };
  const index_t threads = count <= 1 ? 1 : host_threads();
  if (threads == 1) {
    for (index_t t = 0; t < count; ++t) run(t);
    return;
  }
  // NOLINTNEXTLINE(bugprone-branch-clone): the checker does not look inside OpenMP loops
  if constexpr (Sizes == task_sizes::equal) {
#pragma omp parallel for schedule(static)
    for (index_t t = 0; t < count; ++t) run(t);
  } else {
#pragma omp parallel for schedule(static)
    for (index_t hand = 0; hand < threads; ++hand) {
      for (index_t first = 0; first < count; first += threads) {
        const index_t t = first + (first / threads % 2 == 0 ? hand : threads - 1 - hand);
        if (t < count) run(t);
      }
    }
  }
}

/// Asks for an element that may lie outside the array, where pointer arithmetic is undefined.
template <class T>
void prefetch(T* array, index_t position) {
  asm volatile("");  // or GCC drops a function that only prefetches
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(array) + position * sizeof(T);
  __builtin_prefetch(reinterpret_cast<void*>(address), 0, 2);  // NOLINT(performance-no-int-to-ptr)
}

/// Cuts a shape into tiles of about task_size elements, long in the direction of its order.
struct cpu_tiling {
  static constexpr index_t max_width = 64;

  struct tile {
    index_t first_row, end_row, first_col, end_col;
  };

  shape whole;
  index_t width;
  index_t height;
  index_t down;
  index_t across;

  explicit cpu_tiling(shape s)
      : whole(s),
        width(std::clamp<index_t>(
            s.order == layout::row_major ? s.cols : task_size / std::max<index_t>(s.rows, 1), 1,
            max_width)),
        height(even_height(s.rows, task_size / width)),
        down(std::max<index_t>(divide_up(s.rows, height), 1)),
        across(divide_up(s.cols, width)) {}

  /// A few tiles of a tall shape are made equal, in a number that threads can share evenly.
  static index_t even_height(index_t rows, index_t most) {
    return rows <= 2 * most ? most
                            : round_up(divide_up(rows, round_up(divide_up(rows, most), 4)), 16);
  }

  index_t count() const { return down * across; }

  /// Tiles side by side follow each other, so that a vector that all columns use stays in the
  /// cache.
  tile operator[](index_t t) const {
    const index_t i = t / across * height;
    const index_t j = t % across * width;
    return {i, std::min(i + height, whole.rows), j, std::min(j + width, whole.cols)};
  }

  /// Shorter rows would not pay for a loop. A tile stays in the cache while it goes by columns.
  bool goes_by_rows() const { return whole.order == layout::row_major && width >= 8; }
};

template <class F>
void for_each(cpu_backend on, index_t n, F f) {
  if (is_set(on.skip)) return;
  run_tasks(divide_up(n, task_size), [=](index_t t) {
    const index_t end = std::min(n, (t + 1) * task_size);
    for (index_t i = t * task_size; i < end; ++i) f(i);
  });
}

template <int Batch = 0, class Output, class F>
void transform(cpu_backend on, shape s, Output y, F f) {
  if (is_set(on.skip)) return;
  const cpu_tiling tiles(s);
  run_tasks(tiles.count(), [=](index_t t) {
    const auto [first_row, end_row, first_col, end_col] = tiles[t];
    if (tiles.goes_by_rows()) {
      for (index_t i = first_row; i < end_row; ++i) {
        for (index_t j = first_col; j < end_col; ++j) y(i, j) = column_of(f, j)(i);
      }
    } else {
      for (index_t j = first_col; j < end_col; ++j) {
        const auto column = column_of(f, j);
        for (index_t i = first_row; i < end_row; ++i) y(i, j) = column(i);
      }
    }
  });
}

/// Sums term(i) over a range in interleaved chains, which fill some vector registers. It reads both
/// halves of the range side by side, which keeps more cache misses in flight.
template <class Sum, class Term>
Sum sum_range(index_t first, index_t end, const Term& term) {
  constexpr int chains = sizeof(Sum) <= 16 ? 64 / sizeof(Sum) : 1;
  const index_t half = (end - first) / (2 * chains) * chains;
  std::array<Sum, chains> front{}, back{};
  for (index_t i = first; i < first + half; i += chains) {
#pragma omp simd
    for (int k = 0; k < chains; ++k) {
      front[k] = front[k] + term(i + k);
      back[k] = back[k] + term(i + half + k);
    }
  }
  Sum total{};
  for (index_t i = first + 2 * half; i < end; ++i) total = total + term(i);
  for (int k = 0; k < chains; ++k) total = total + (front[k] + back[k]);
  return total;
}

template <class Sum, int Batch = 0, class Term, class Finish>
void reduce_columns(cpu_backend on, shape s, Term term, Finish finish) {
  if (is_set(on.skip)) return;
  const cpu_tiling tiles(s);
  scratch frame(on.q);
  Sum* const partials = frame.take<Sum>(tiles.down * s.cols).data();

  run_tasks(tiles.count(), [=](index_t t) {
    const cpu_tiling::tile tile = tiles[t];
    Sum* const out = partials + tile.first_row / tiles.height * s.cols;
    if (tiles.goes_by_rows()) {
      std::array<Sum, cpu_tiling::max_width> sums{};
      const index_t width = tile.end_col - tile.first_col;
      for (index_t i = tile.first_row; i < tile.end_row; ++i) {
        for (index_t k = 0; k < width; ++k)
          sums[k] = sums[k] + column_of(term, tile.first_col + k)(i);
      }
      std::copy_n(sums.begin(), width, out + tile.first_col);
    } else {
      for (index_t j = tile.first_col; j < tile.end_col; ++j) {
        out[j] = sum_range<Sum>(tile.first_row, tile.end_row, column_of(term, j));
      }
    }
  });

  for (index_t j = 0; j < s.cols; ++j) {
    finish(j, sum_range<Sum>(0, tiles.down, [&](index_t k) { return partials[k * s.cols + j]; }));
  }
}

}  // namespace krylite::detail
