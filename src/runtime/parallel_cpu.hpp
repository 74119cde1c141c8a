// The primitives of parallel.hpp on OpenMP. Work is cut into tasks by its shape alone, so results
// do not depend on the number of threads.
#pragma once

#include <algorithm>
#include <array>

#include <krylite/memory.hpp>

#include "runtime/backend.hpp"
#include "runtime/column_of.hpp"
#include "runtime/host.hpp"

namespace krylite::detail {

using backend = cpu_backend;

/// Elements in a task: some microseconds of work, about what it costs to wake a thread.
inline constexpr index_t task_size = 8192;

/// Inlining everything into this function compiles a second copy of the task for AVX2.
template <class Task>
#ifdef __x86_64__
[[gnu::target("avx2,fma")]]
#endif
[[gnu::flatten]] void run_with_avx2(Task task, index_t t) {
  task(t);
}

/// Runs task(t) for each t < count. A task must not throw.
template <class Task>
void run_tasks(index_t count, const Task& task) {
  const bool avx2 = host_has_avx2();
  const auto run = [&](index_t t) { avx2 ? run_with_avx2(task, t) : task(t); };
  if (count <= 1 || host_threads() == 1) {
    for (index_t t = 0; t < count; ++t) run(t);
    return;
  }
#pragma omp parallel for schedule(static)
  for (index_t t = 0; t < count; ++t) run(t);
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
        height(task_size / width),
        down(std::max<index_t>(divide_up(s.rows, height), 1)),
        across(divide_up(s.cols, width)) {}

  index_t count() const { return down * across; }

  tile operator[](index_t t) const {
    const bool by_rows = whole.order == layout::row_major;
    const index_t i = (by_rows ? t / across : t % down) * height;
    const index_t j = (by_rows ? t % across : t / down) * width;
    return {i, std::min(i + height, whole.rows), j, std::min(j + width, whole.cols)};
  }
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
    if (s.order == layout::row_major) {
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

/// Sums term(i) over a range in four interleaved chains, which hide the latency of an addition.
template <class Sum, class Term>
Sum sum_range(index_t first, index_t end, const Term& term) {
  Sum a{}, b{}, c{}, d{};
  index_t i = first;
  for (; i + 4 <= end; i += 4) {
    a = a + term(i);
    b = b + term(i + 1);
    c = c + term(i + 2);
    d = d + term(i + 3);
  }
  for (; i < end; ++i) a = a + term(i);
  return (a + b) + (c + d);
}

template <class Sum, class Term, class Finish>
void reduce_columns(cpu_backend on, shape s, Term term, Finish finish) {
  if (is_set(on.skip)) return;
  const cpu_tiling tiles(s);
  scratch frame(on.q);
  Sum* const partials = frame.take<Sum>(tiles.down * s.cols).data();

  run_tasks(tiles.count(), [=](index_t t) {
    const cpu_tiling::tile tile = tiles[t];
    Sum* const out = partials + tile.first_row / tiles.height * s.cols;
    if (s.order == layout::row_major) {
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
