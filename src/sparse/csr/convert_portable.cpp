// CSR from its transpose, and from blocks.
#include "runtime/segments.hpp"
#include "runtime/sort.hpp"
#include "sparse/csr/arrays.hpp"
#include "sparse/csr/build.hpp"
#include "sparse/csr/conversions.hpp"
#include "sparse/elements.hpp"

namespace krylite::detail {

/// A stable sort by column leaves the rows of each column in order.
template <scalar T, class Backend>
csr_matrix<T> transpose_csr(Backend on, const csr<T>& matrix, conjugation elements) {
  const auto A = rows_of(matrix);
  buffer<std::uint64_t> keys(on.q, A.nnz);
  buffer<std::int32_t> rows(on.q, A.nnz);
  for_each_element(on, A,
                   [=, key = keys.data(), row = rows.data()] KRYLITE_DEVICE(index_t i, index_t k) {
                     key[k] = A.columns[k];
                     row[k] = static_cast<std::int32_t>(i);
                   });
  const buffer<index_t> origins = sort_keys(on, keys, index_bits(A.cols));
  offset_buffer offsets = make_offsets(
      on, A.cols, A.nnz,
      [=, key = keys.data()] KRYLITE_DEVICE(index_t j) { return count_below(key, A.nnz, j); });

  buffer<std::int32_t> columns(on.q, A.nnz);
  buffer<T> values(on.q, A.nnz);
  for_each(on, A.nnz,
           [=, origin = origins.data(), row = rows.data(), column = columns.data(),
            value = native(values.data())] KRYLITE_DEVICE(index_t k) {
             column[k] = row[origin[k]];
             value[k] = conj_if(elements, A.values[origin[k]]);
           });
  on.q.wait();
  return {A.cols, A.rows, std::move(offsets), std::move(columns), std::move(values)};
}

template <scalar T, class Backend>
csr_matrix<T> expand_blocks(Backend on, const compressed_blocks<T>& A) {
  const index_t height = A.block_height;
  const index_t width = A.block_width;

  // before[b]: the columns that lie inside the matrix, over all blocks before b.
  const buffer<index_t> widths = prefix_sums(on, A.blocks, [=] KRYLITE_DEVICE(index_t b) {
    return std::min(width, A.cols - A.block_columns[b] * width);
  });
  const index_t* const before = widths.data();
  const auto first_block = [=]
      KRYLITE_DEVICE(index_t block_row) { return A.blocks > 0 ? A.offsets[block_row] : 0; };
  const buffer<index_t> starts = prefix_sums(on, A.rows, [=] KRYLITE_DEVICE(index_t i) {
    return before[first_block(i / height + 1)] - before[first_block(i / height)];
  });
  const index_t nnz = read_back(on.q, starts.data() + A.rows);
  const auto start = [data = starts.data()] KRYLITE_DEVICE(index_t i) { return data[i]; };

  buffer<std::int32_t> columns(on.q, nnz);
  buffer<T> values(on.q, nnz);
  for_each_item(on, A.rows, nnz, start,
                [=, given = native(A.values), column = columns.data(),
                 value = native(values.data())] KRYLITE_DEVICE(index_t i, index_t k) {
                  const index_t first = first_block(i / height);
                  const index_t along = before[first] + k - start(i);
                  const index_t b = segment_at([=](index_t block) { return before[block]; }, first,
                                               first_block(i / height + 1) - 1, along);
                  const index_t r = i % height;
                  const index_t c = along - before[b];
                  column[k] = static_cast<std::int32_t>(A.block_columns[b] * width + c);
                  value[k] = given[b * height * width +
                                   (A.order == layout::row_major ? r * width + c : c * height + r)];
                });
  offset_buffer offsets = make_offsets(on, A.rows, nnz, start);
  on.q.wait();
  return {A.rows, A.cols, std::move(offsets), std::move(columns), std::move(values)};
}

KRYLITE_INSTANTIATE(transpose_csr, backend);
KRYLITE_INSTANTIATE(expand_blocks, backend);

}  // namespace krylite::detail
