// Rows of a few short terms with sorted columns: a thread merges the terms, and holds the next
// entry of each in registers. Columns come out in order, so nothing is searched or sorted.
#pragma once

#include "sparse/algebra/bins/thread_rows.cuh"

namespace krylite::detail::by_merging {

using namespace thread_rows;

inline constexpr int most_terms = 8;
inline constexpr int longest_term = 32;
/// The entries of a row that wait in shared memory, to be written in whole sectors.
inline constexpr int staged = 16;

/// Given a plain conditional, nvcc branches, and the few warps that run cannot hide that.
template <class T>
__device__ void load_if(bool is_wanted, T& target, const T* source) {
  if constexpr (!std::is_arithmetic_v<T>) {
    load_if(is_wanted, target.re, &source->re);
    load_if(is_wanted, target.im, &source->im);
  } else if constexpr (sizeof(T) == 4) {
    asm("{ .reg .pred p; setp.ne.b32 p, %1, 0; @p ld.global.b32 %0, [%2]; }"
        : "+r"(reinterpret_cast<int&>(target))
        : "r"(int{is_wanted}), "l"(source));
  } else {
    asm("{ .reg .pred p; setp.ne.b32 p, %1, 0; @p ld.global.f64 %0, [%2]; }"
        : "+d"(target)
        : "r"(int{is_wanted}), "l"(source));
  }
}

template <class T>
class merger {
 public:
  __device__ merger(const product_terms<T>& terms, interval row)
      : fits(row.end - row.first <= most_terms),
        columns_(terms.B.columns),
        values_(terms.B.values) {
    const int count = fits ? row.end - row.first : 0;
    const auto source = terms.from(row.first);
    int rows_of_b[most_terms];
#pragma unroll
    for (int u = 0; u < most_terms; ++u) rows_of_b[u] = u < count ? source.row_of_b(u) : 0;
#pragma unroll
    for (int u = 0; u < most_terms; ++u) {
      way& w = ways_[u];
      w.place = terms.B.offsets[rows_of_b[u]];
      w.end = u < count ? terms.B.offsets[rows_of_b[u] + index_t{1}] : w.place;
      if constexpr (has_values) w.head.weight = u < count ? *terms.alpha * source.A.values[u] : T{};
      fits &= w.end - w.place <= longest_term;
    }
#pragma unroll
    for (way& w : ways_) load_head(w, true);
  }

  /// Returns the lowest column left, and adds the contributions that have it to `sum`.
  __device__ int next(T* sum = nullptr) {
    int column = no_column;
#pragma unroll
    for (const way& w : ways_) column = min(column, w.head.column);
    // The loads come last, or each product would wait for the load before it.
    if constexpr (has_values) {
#pragma unroll
      for (const way& w : ways_) {
        if (w.head.column == column) *sum = plus_product(*sum, w.head);
      }
    }
#pragma unroll
    for (way& w : ways_) {
      const bool is_used = w.head.column == column;
      w.place += is_used;
      load_head(w, is_used);
    }
    return column;
  }

  bool fits;

 private:
  static constexpr bool has_values = !std::is_void_v<T>;

  /// Places have 32 bits, as registers limit the warps that can run.
  struct way {
    contribution<T> head{};
    unsigned place;
    unsigned end;
  };

  __device__ void load_head(way& w, bool is_wanted) const {
    const bool has_more = is_wanted & (w.place < w.end);
    w.head.column = is_wanted ? no_column : w.head.column;
    load_if(has_more, w.head.column, columns_ + w.place);
    if constexpr (has_values) load_if(has_more, w.head.value, values_ + w.place);
  }

  const std::int32_t* columns_;
  const T* values_;
  way ways_[most_terms];
};

__global__ __launch_bounds__(threads) void count_kernel(gate start, product_terms<void> terms,
                                                        offered_rows rows) {
  if (!start.opens()) return;
  const index_t i = my_row(rows);
  if (i < 0) return;
  merger<void> row(terms, terms.of_row(i));
  int length = 0;
#pragma unroll 1
  for (int previous = -1; row.fits; ++length) {
    const int column = row.next();
    if (column == no_column) break;
    row.fits = std::exchange(previous, column) < column;
  }
  rows.decide(i, row.fits, length);
}

template <class T>
__global__ __launch_bounds__(threads) void entry_kernel(gate start, product_terms<T> terms,
                                                        offered_rows rows, result_arrays<T> C) {
  T* const sum_space = dynamic_shared_memory<T>();
  int* const column_space = reinterpret_cast<int*>(sum_space + min(staged, rows.longest) * stride);
  const list<T> sums(sum_space + threadIdx.x);
  const list<int> columns(column_space + threadIdx.x);
  if (!start.opens()) return;
  const warp_rows warp(terms, rows, C.offsets);
  merger<T> row(terms, warp.my_terms);

  for (int first = 0; first < warp.longest; first += staged) {
#pragma unroll 1
    for (int k = 0; k < min(staged, warp.my_length - first); ++k) {
      T sum{};
      const int column = row.next(&sum);
      if (C.has_new_columns) columns[k] = column;
      sums[k] = sum;
    }
    warp.for_each_entry(first, staged, [&](index_t p, int slot) {
      if (C.has_new_columns) C.columns[p] = column_space[slot];
      store(C.values[p], tile_element(sum_space + slot));
    });
  }
}

struct accumulator {
  static bool is_worth_trying(const product_terms<void>& terms) {
    return terms.rows() >= fewest_rows && terms.mean_terms() <= most_terms &&
           terms.mean_length() <= longest_term && terms.B.nnz <= std::numeric_limits<int>::max();
  }

  static void count(gpu_backend on, const product_terms<void>& terms, const offered_rows& rows) {
    launch(on, count_kernel, grid_for(rows, 0), terms, rows);
  }

  template <class T>
  static void write(gpu_backend on, const product_terms<T>& terms, const offered_rows& rows,
                    const result_arrays<T>& C) {
    const int size = std::min(int{staged}, rows.longest);
    const int bytes = bytes_of_lists<T>(size) + (C.has_new_columns ? bytes_of_lists<int>(size) : 0);
    launch(on, entry_kernel<T>, grid_for(rows, bytes), terms, rows, C);
  }
};

}  // namespace krylite::detail::by_merging
