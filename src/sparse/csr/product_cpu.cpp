// The CSR products on the CPU. A task is one worker of the merge path.
#include <cstring>

#include "runtime/segments.hpp"
#include "sparse/csr/arrays.hpp"
#include "sparse/csr/merge_path.hpp"
#include "sparse/leftovers.hpp"
#include "sparse/panels.hpp"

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
  const auto first_step = [&](index_t row) { return path.first_step_of_row(row); };
  return path.border_at(step, segment_at<index_t>(first_step, 0, path.rows, step));
}

/// Computes N columns from j on, where sum(first, end) gives those of a run of entries.
template <bool Fused, int N, class T, class Sum>
void run_worker(const merge_path path, index_t worker, index_t j, const block_epilogue<T> steps,
                const leftovers<T>& left, Sum sum) {
  const merge_path::border begin = find_border(path, worker);
  const merge_path::border end = find_border(path, worker + 1);
  index_t row = begin.row;
  index_t entry = begin.entry;
  const auto sum_until = [&](index_t stop) { return sum(std::exchange(entry, stop), stop); };

  const head_row head = path.head_between(begin, end);
  if (j == 0) left.head_rows[worker] = head;
  if (head.row >= 0) store_pack(left.heads, worker, j, sum_until(path.offsets[++row]));
  pack_dots<T, N> dots;
  for (; row < end.row; ++row) {
    steps.template finish<Fused>(row, j, sum_until(path.offsets[row + 1]), dots);
  }
  store_pack(left.tails, worker, j, sum_until(end.entry));
  left.leave_dots(worker, j, dots);
}

/// sum_of_pack(p) gives the `sum` of run_worker for one pack of columns.
template <bool Fused, int N, class T, class SumOfPack>
void run_product(cpu_backend on, const csr_arrays<T>& A, const block_epilogue<T>& steps,
                 SumOfPack sum_of_pack) {
  if (is_set(on.skip)) return;
  const merge_path path{A.offsets, A.rows, A.rows + A.nnz, 2 * task_size, task_size / 4};
  const index_t packs = divide_up(steps.y.cols(), N);
  scratch frame(on.q);
  const leftovers<T> left(frame, path.workers(), steps, row_sharing::possible);
  run_tasks(path.workers() * packs, [&](index_t t) {
    run_worker<Fused, N>(path, t / packs, t % packs * N, steps, left, sum_of_pack(t % packs));
  });
  finish_leftovers(on, left, steps);
}

}  // namespace

template <class T, class Backend>
void csr_product(Backend on, const csr_arrays<T>& A, const block_epilogue<T>& steps) {
  const auto run = [&](auto x) {
    const auto sum = [A, x](index_t first, index_t end) {
      return pack<T, 1>{row_sum(A.values + first, A.columns + first, end - first, x)};
    };
    with_fusion(steps, [&](auto fused) {
      run_product<fused, 1>(on, A, steps, [&](index_t) { return sum; });
    });
  };
  steps.x.row_stride() == 1 ? run(steps.x.data()) : run(steps.x.column(0));
}

template <class T, class Backend>
void csr_block_product(Backend on, const compressed_rows<T>& A, const block_epilogue<T>& steps) {
  for_each_panel(on, A.nnz, steps,
                 [&]<int N>(auto fused, panel<T, N> x, const block_epilogue<T>& part) {
                   run_product<fused, N>(on, A, part, [&](index_t p) {
                     return [A, strip = x[p]](index_t first, index_t end) {
                       pack<T, N> sum{};
                       for (index_t entry = first; entry < end; ++entry) {
                         const index_t k = A.position(entry);
                         sum.add_product(A.values[k], strip[A.columns[k]]);
                       }
                       return sum;
                     };
                   });
                 });
}

KRYLITE_INSTANTIATE_NATIVE(csr_product, cpu_backend);
KRYLITE_INSTANTIATE_NATIVE(csr_block_product, cpu_backend);

}  // namespace krylite::detail
