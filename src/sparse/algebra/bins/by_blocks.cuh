// Rows of any length: a block finds the columns with a column_tree, and sums in an array as long as
// the row. Either is in shared memory if it fits, and else in a workspace for each block.
#pragma once

#include "runtime/store.hpp"
#include "sparse/algebra/bins/column_tree.cuh"
#include "sparse/algebra/bins/ordered_sums.cuh"

namespace krylite::detail::by_blocks {

inline constexpr int most_shared_bytes = 48 << 10;
/// Blocks on a multiprocessor.
inline constexpr int pattern_blocks = 3;
inline constexpr int value_blocks = 2;

/// Writes the columns, or counts them if `result` is null.
template <class Terms>
__global__ __launch_bounds__(threads, pattern_blocks) void pattern_kernel(gate start, Terms terms,
                                                                          row_splitter jobs,
                                                                          column_tree tree,
                                                                          offset_pointer offsets,
                                                                          std::int32_t* result) {
  if (!start.opens()) return;
  tree.clear();
  share_out(jobs.rows.count, jobs.counters, [&](unsigned k) {
    const index_t i = jobs.rows[k];
    walk(terms, terms.of_row(i), [&](contribution<void> c) {
      if (c.column >= 0) tree.add(c.column);
    });
    const int length = tree.drain_all(result != nullptr ? result + offsets[i] : nullptr);
    if (result != nullptr || threadIdx.x != 0) return;
    jobs.rows.decide(i, true, length);
    jobs.note(i, terms.of_row(i));
  });
}

/// For the rows with these lengths. Sums have double precision, as there may be any number of
/// terms.
template <class Terms, class T>
__global__ __launch_bounds__(threads, value_blocks) void value_kernel(gate start, Terms terms,
                                                                      row_splitter jobs,
                                                                      interval lengths,
                                                                      wide_t<T>* workspace,
                                                                      result_arrays<T> C) {
  using sum = wide_t<T>;
  if (!start.opens()) return;
  turn_keeper turns;
  jobs.for_each_part(terms, [&](const row_part& part) {
    const interval row = C.row(part.row);
    const int length = row.size();
    if (!lengths.contains(length)) return;
    sum* const sums = length <= most_shared_bytes / sizeof(sum)
                          ? dynamic_shared_memory<sum>()
                          : workspace + index_t{blockIdx.x} * (lengths.end - 1);
    for (unsigned p = threadIdx.x; p < length; p += threads) sums[p] = sum{};
    const row_directory directory(C.columns + row.first, length);
    walk(terms, part.terms, [&](contribution<T> c) {
      int place = c.column >= 0 ? directory.place(c.column) : -1;
      sum value = widen(c.weight) * widen(c.value);
      combine_in_warp(place, value);
      turns.in_order(place, [&] { sums[place] += value; });
    });

    part.in_turn([&] {
      T* __restrict__ const values = C.values + row.first;
#pragma unroll 4
      for (unsigned p = threadIdx.x; p < length; p += threads) {
        store(values[p], static_cast<T>(part.number == 0 ? sums[p] : sums[p] + widen(values[p])));
      }
    });
  });
}

struct accumulator {
  template <class Terms>
  static bool is_worth_trying(const Terms& /*terms*/) {
    return true;
  }

  template <class Terms>
  static void count(gpu_backend on, const Terms& terms, const offered_rows& rows) {
    check_cuda(cudaMemsetAsync(rows.heavy, 0, sizeof(int), on.q.stream()), "clearing a count");
    find_columns(on, terms, {rows, gpu_context_of(on.q).counters()}, nullptr, nullptr);
  }

  template <class Terms, class T>
  static void write(gpu_backend on, const Terms& terms, const offered_rows& rows,
                    const result_arrays<T>& C) {
    const row_splitter jobs{rows, gpu_context_of(on.q).counters()};
    if (C.has_new_columns) find_columns(on, terms.pattern(), jobs, C.offsets, C.columns);
    const index_t resident = value_blocks * gpu_context_of(on.q).multiprocessors();
    for_each_length_class(rows.longest, resident, sizeof(wide_t<T>), [&](interval lengths) {
      const index_t longest = lengths.end - 1;
      const index_t bytes = longest * sizeof(wide_t<T>);
      const bool fits = bytes <= most_shared_bytes;
      const grid size = grid_for(on, rows.count * jobs.part_limit(), value_blocks,
                                 fits ? bytes : most_shared_bytes, fits ? 0 : bytes);
      scratch frame(on.q);
      launch(on, value_kernel<Terms, T>, size, terms, jobs, lengths,
             frame.take<wide_t<T>>(fits ? 0 : size.blocks * longest).data(), C);
    });
  }

 private:
  static grid grid_for(gpu_backend on, index_t jobs, int per_multiprocessor, int shared_bytes,
                       index_t workspace_bytes) {
    // Beside the kernels' own arrays, all but a little must be reserved. `launch` does from 32 KB
    // on.
    if (shared_bytes > 4 << 10) shared_bytes = std::max(shared_bytes, 33 << 10);
    const index_t resident = per_multiprocessor * gpu_context_of(on.q).multiprocessors();
    return {affordable_workers(std::min(jobs, resident), workspace_bytes), threads, sweep::forwards,
            shared_bytes, most_shared_bytes};
  }

  template <class Terms>
  static void find_columns(gpu_backend on, const Terms& terms, const row_splitter& jobs,
                           offset_pointer offsets, std::int32_t* columns) {
    column_tree tree(terms.cols());
    const index_t bytes = tree.size * sizeof(unsigned);
    const bool fits = bytes <= most_shared_bytes;
    const grid size =
        grid_for(on, jobs.rows.count, pattern_blocks, fits ? bytes : 0, fits ? 0 : bytes);
    buffer<unsigned> workspace(on.q, fits ? 0 : size.blocks * tree.size);
    tree.workspace = workspace.data();
    launch(on, pattern_kernel<Terms>, size, terms, jobs, tree, offsets, columns);
  }
};

}  // namespace krylite::detail::by_blocks
