// What the workers of a product cannot finish alone: rows that they share, and the dots. A second
// pass adds their parts in order.
#pragma once

#include "sparse/epilogue.hpp"

namespace krylite::detail {

/// The row that a worker finishes but does not start.
struct head_row {
  /// Negative if there is none.
  int row = -1;
  /// The worker that starts it.
  int first_worker = 0;
};

enum class row_sharing { none, possible };

/// The blocks have a row for each worker, and the columns of y.
template <class T>
struct leftovers {
  index_t workers;
  /// Null if rows are never shared.
  head_row* head_rows = nullptr;
  /// A worker's part of its head row, and of the row that it does not finish.
  block_view<T> heads, tails;
  /// Empty if there are no dots.
  block_view<fused_dots<T>> dots;

  leftovers(scratch& frame, index_t count, const block_epilogue<T>& steps, row_sharing sharing)
      : workers(count) {
    const auto table = [&]<class U>(U) {
      const vector_view<U> memory = frame.take<U>(workers * steps.y.cols());
      return block_view<U>(memory.location(), memory.data(), workers, steps.y.cols(),
                           layout::row_major);
    };
    if (steps.has_dots) dots = table(fused_dots<T>());
    if (sharing == row_sharing::none) return;
    head_rows = frame.take<head_row>(workers).data();
    heads = table(T());
    tails = table(T());
  }

  template <int N>
  constexpr void leave_dots(index_t worker, index_t j, const pack_dots<T, N>& sums) const {
    for (int n = 0; n < N; ++n) {
      if (j + n < dots.cols()) dots(worker, j + n) = sums.parts[n];
    }
  }

  /// Finishes a row of one column, unless it is the worker's head row.
  template <bool Fused>
  constexpr void end_row(const block_epilogue<T>& steps, index_t worker, head_row head, index_t row,
                         T sum, pack_dots<T, 1>& sums) const {
    if (row == head.row) {
      heads(worker, 0) = sum;
    } else {
      steps.template finish<Fused>(row, 0, pack<T, 1>{sum}, sums);
    }
  }

  /// Once all workers are done, finishes column j of a worker's head row, if it has one. Returns
  /// the terms of the dots.
  constexpr fused_dots<T> finish_head(const block_epilogue<T>& steps, index_t worker,
                                      index_t j) const {
    const head_row head = head_rows != nullptr ? head_rows[worker] : head_row();
    if (head.row < 0) return {};
    T sum = heads(worker, j);
    index_t w = head.first_worker;
    for (constexpr int batch = 8; w + batch <= worker; w += batch) {
      T part{};
      for (int k = 0; k < batch; ++k) part += tails(w + k, j);
      sum += part;
    }
    for (; w < worker; ++w) sum += tails(w, j);
    return steps.template finish<true>(head.row, j, sum);
  }
};

template <class T, class Backend>
void finish_leftovers(Backend on, const leftovers<T>& left, const block_epilogue<T>& steps);

}  // namespace krylite::detail
