// The CSR product on the CPU. A task is one worker of the merge path; the rows that tasks share
// are finished afterwards, in order.
#include <cstring>

#include "runtime/parallel.hpp"
#include "sparse/csr_arrays.hpp"
#include "sparse/merge_path.hpp"

namespace krylite::detail {
namespace {

/// Four reals, as one AVX register or two SSE ones.
template <class R>
struct simd {
  using type [[gnu::vector_size(4 * sizeof(R))]] = R;
};

/// A shorter row does not repay a second loop, whose end is a second branch to mispredict.
constexpr index_t shortest_vector_row = 24;

/// The sum of value[k] x[column[k]] over a row. Gather instructions are slower than single loads
/// on most processors, so x is read an element at a time and only the arithmetic is vectorised.
template <real_scalar R, class Vector>
R row_sum(const R* value, const std::int32_t* column, index_t length, const Vector& x) {
  using four = typename simd<R>::type;
  const auto scalar_sum = [&](index_t first) {
    R sum = 0;
#pragma GCC unroll 1
    for (index_t k = first; k < length; ++k) sum += value[k] * x[column[k]];
    return sum;
  };
  if (length < shortest_vector_row) return scalar_sum(0);

  four sums{};
  index_t k = 0;
  for (; k + 4 <= length; k += 4) {
    four a;
    std::memcpy(&a, value + k, sizeof a);
    sums += a * four{x[column[k]], x[column[k + 1]], x[column[k + 2]], x[column[k + 3]]};
  }
  return (sums[0] + sums[2]) + (sums[1] + sums[3]) + scalar_sum(k);
}

/// Two entries at a time. The four real products of each are summed apart and combined once.
template <class R, class Vector>
complex<R> row_sum(const complex<R>* value, const std::int32_t* column, index_t length,
                   const Vector& x) {
  using four = typename simd<R>::type;
  four straight{};
  four crossed{};
  index_t k = 0;
  for (; k + 2 <= length; k += 2) {
    four a;
    std::memcpy(&a, value + k, sizeof a);
    const complex<R> u = x[column[k]];
    const complex<R> v = x[column[k + 1]];
    const four b{u.re, u.im, v.re, v.im};
    straight += a * b;
    crossed += a * __builtin_shufflevector(b, b, 1, 0, 3, 2);
  }
  const complex<R> sum((straight[0] + straight[2]) - (straight[1] + straight[3]),
                       (crossed[0] + crossed[2]) + (crossed[1] + crossed[3]));
  return k < length ? sum + value[k] * x[column[k]] : sum;
}

merge_path::border find_border(const merge_path& path, index_t worker) {
  const index_t step = path.first_step_of_worker(worker);
  index_t row = 0;
  for (index_t n = path.rows + 1; n > 1; n -= n / 2) {
    if (path.first_step_of_row(row + n / 2) <= step) row += n / 2;
  }
  return path.border_at(step, row);
}

/// What a worker leaves for the serial end.
template <class T>
struct leftover {
  fused_dots<T> dots;
  /// The row that it finishes but does not start, or -1, and its part of that row's sum.
  index_t head_row = -1;
  T head{};
  /// Its part of the row that it does not finish.
  T tail{};
};

template <bool Fused, class T, class Vector>
leftover<T> run_worker(const csr_arrays<T> A, const merge_path& path, index_t worker,
                       const Vector x, const column_epilogue<T> column) {
  const merge_path::border begin = find_border(path, worker);
  const merge_path::border end = find_border(path, worker + 1);
  index_t row = begin.row;
  index_t entry = begin.entry;
  const auto sum_until = [&](index_t stop) {
    const index_t first = std::exchange(entry, stop);
    return row_sum(A.values + first, A.columns + first, stop - first, x);
  };

  leftover<T> left;
  if (begin.splits_row && row < end.row) {
    left.head_row = row++;
    left.head = sum_until(A.offsets[row]);
  }
  fused_dots<T> dots;
  for (; row < end.row; ++row) {
    const auto terms = column.template finish_row<Fused>(row, sum_until(A.offsets[row + 1]));
    if constexpr (Fused) dots = dots + terms;
  }
  left.dots = dots;
  left.tail = sum_until(end.entry);
  return left;
}

template <bool Fused, class T, class Vector>
void run_product(queue& q, const csr_arrays<T>& A, Vector x, const column_epilogue<T>& column) {
  const merge_path path{A.offsets, A.rows, A.rows + A.nnz, 2 * task_size, task_size / 4};
  scratch frame(q);
  const vector_view<leftover<T>> left = frame.take<leftover<T>>(path.workers());
  run_tasks(path.workers(), [&](index_t w) { left[w] = run_worker<Fused>(A, path, w, x, column); });

  fused_dots<T> dots;
  T carry{};
  for (index_t w = 0; w < left.size(); ++w) {
    if (left[w].head_row >= 0) {
      const T sum = std::exchange(carry, T{}) + left[w].head;
      dots = dots + column.template finish_row<Fused>(left[w].head_row, sum);
    }
    carry += left[w].tail;
    dots = dots + left[w].dots;
  }
  column.store(dots);
}

}  // namespace

template <scalar T, class Backend>
void csr_product(Backend on, const csr<T>& A, const column_epilogue<native_t<T>>& column) {
  if (is_set(on.skip)) return;
  const auto run = [&](auto x) {
    column.is_fused() ? run_product<true>(on.q, native(A), x, column)
                      : run_product<false>(on.q, native(A), x, column);
  };
  column.x.stride() == 1 ? run(column.x.data()) : run(column.x);
}

KRYLITE_INSTANTIATE(csr_product, cpu_backend);

}  // namespace krylite::detail
