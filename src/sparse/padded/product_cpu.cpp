// The product of the ELL family on the CPU. A task has a run of stored rows.
#include <array>

#include "runtime/interval.hpp"
#include "sparse/leftovers.hpp"
#include "sparse/padded/rows.hpp"
#include "sparse/panels.hpp"

namespace krylite::detail {
namespace {

/// Rows that advance together, so that each line of a slice is used while it is in the cache.
constexpr index_t abreast = 32;

/// A float would lose single terms from the 2^24th on, so runs of this many are summed apart.
constexpr index_t run_length = 4096;

/// Finishes `count` stored rows from i on, at most Count, which have the same extent but for a
/// shift.
template <bool Fused, index_t Count, class T, int N>
void run_abreast(const padded_rows<T>& A, index_t i, index_t count, typename panel<T, N>::strip x,
                 index_t j, const block_epilogue<T>& steps, pack_dots<T, N>& dots) {
  const row_extent row = A.extent(i);
  std::array<pack<T, N>, Count> totals{};
  for (index_t k = row.first; k < row.end;) {
    std::array<pack<T, N>, Count> sums{};
    for (const index_t end = std::min(k + run_length * row.step, row.end); k < end; k += row.step) {
      for (index_t r = 0; r < count; ++r) {
        const int column = A.columns[k + r];
        if (A.is_entry(column, A.values[k + r])) sums[r].add_product(A.values[k + r], x[column]);
      }
    }
    for (index_t r = 0; r < count; ++r) totals[r] = totals[r] + sums[r];
  }
  for (index_t r = 0; r < count; ++r)
    steps.template finish<Fused>(A.row_of(i + r), j, totals[r], dots);
}

template <bool Fused, class T, int N>
pack_dots<T, N> run_rows(const padded_rows<T> A, interval rows, panel<T, N> x, index_t p,
                         const block_epilogue<T> steps) {
  pack_dots<T, N> dots;
  const index_t height = A.slices.height;
  const bool goes_by_rows = height < 4 || A.slices.row_lengths != nullptr;
  for (index_t i = rows.first, count = 1; i < rows.end; i += count) {
    if (goes_by_rows) {
      run_abreast<Fused, 1>(A, i, 1, x[p], p * N, steps, dots);
    } else {
      count = std::min({abreast, rows.end - i, height - i % height});
      run_abreast<Fused, abreast>(A, i, count, x[p], p * N, steps, dots);
    }
  }
  return dots;
}

}  // namespace

template <class T, class Backend>
void padded_product(Backend on, const padded_rows<T>& A, const block_epilogue<T>& steps) {
  if (is_set(on.skip)) return;
  const index_t rows_each = round_up(divide_up(2 * task_size, A.size / A.rows + 1), abreast);
  const index_t workers = divide_up(A.rows, rows_each);
  const auto run = [&]<int N>(auto fused, panel<T, N> x, const block_epilogue<T>& part) {
    scratch frame(on.q);
    const leftovers<T> left(frame, workers, part, row_sharing::none);
    run_tasks(workers * x.width, [&](index_t t) {
      const index_t worker = t / x.width;
      const index_t p = t % x.width;
      const interval rows = interval{0, A.rows}.piece(worker, rows_each);
      left.leave_dots(worker, p * N, run_rows<decltype(fused)::value>(A, rows, x, p, part));
    });
    finish_leftovers(on, left, part);
  };
  for_each_panel(on, A.size, steps, run);
}

KRYLITE_INSTANTIATE_NATIVE(padded_product, cpu_backend);

}  // namespace krylite::detail
