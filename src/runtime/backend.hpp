// From a queue, known at run time, to a back end, known at compile time.
#pragma once

#include <cstdint>
#include <cstdlib>

#include <krylite/queue.hpp>
#include <krylite/view.hpp>

#include "runtime/context.hpp"

namespace krylite::detail {

/// A queue whose kind is known. The parallel primitives are overloaded on it.
template <bool IsGpu>
struct backend_of {
  static constexpr bool is_gpu = IsGpu;

  queue& q;
  const int* skip = nullptr;

  /// The same queue, but its primitives do nothing if the flag, on the device, is set when they
  /// run.
  backend_of unless(const int* flag) const { return {q, flag}; }
};

using cpu_backend = backend_of<false>;
using gpu_backend = backend_of<true>;

constexpr bool is_set(const int* flag) { return flag != nullptr && *flag != 0; }

/// Calls `work` with the queue's back end.
template <class Work>
decltype(auto) dispatch(queue& q, Work work) {
#if KRYLITE_HAS_CUDA
  if (q.location().is_gpu()) {
    const current_gpu selected(q.location());
    return work(gpu_backend{q});
  }
#endif
  return work(cpu_backend{q});
}

/// The positions of a block, and the order in which to visit them.
struct shape {
  index_t rows;
  index_t cols;
  layout order;
};

inline bool rows_are_runs(index_t cols, index_t row_stride, index_t col_stride) {
  return cols > 1 && std::abs(col_stride) < std::abs(row_stride);
}

/// Follows memory, unless that makes for very short runs.
inline shape shape_of(index_t rows, index_t cols, index_t row_stride, index_t col_stride) {
  constexpr index_t short_run = 32;
  const bool by_rows =
      rows_are_runs(cols, row_stride, col_stride) || (cols > 1 && rows < short_run);
  return {rows, cols, by_rows ? layout::row_major : layout::column_major};
}

template <class T>
shape shape_of(block_view<T> x) {
  return shape_of(x.rows(), x.cols(), x.row_stride(), x.col_stride());
}

constexpr index_t divide_up(index_t n, index_t divisor) { return (n + divisor - 1) / divisor; }
constexpr index_t round_up(index_t n, index_t unit) { return divide_up(n, unit) * unit; }

}  // namespace krylite::detail
