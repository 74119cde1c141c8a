// Between CSR and the ELL family.
#include "sparse/csr/build.hpp"
#include "sparse/elements.hpp"
#include "sparse/padded/rows.hpp"

namespace krylite::detail {
namespace {

constexpr index_t row_length(offset_pointer offsets, index_t i) {
  return offsets.data() != nullptr ? offsets[i + 1] - offsets[i] : 0;
}

}  // namespace

/// The rows by falling length within each window. Equal ones keep their order.
template <class Backend>
buffer<std::int32_t> sorted_rows(Backend on, const csr_arrays<void>& A, index_t window,
                                 index_t longest) {
  const int length_bits = index_bits(longest + 1);
  buffer<std::uint64_t> keys(on.q, A.rows);
  for_each(on, A.rows, [=, key = keys.data()] KRYLITE_DEVICE(index_t i) {
    key[i] = i / window << length_bits | (longest - row_length(A.offsets, i));
  });
  const buffer<index_t> origins =
      sort_keys(on, keys, index_bits(A.rows / window + 1) + length_bits);
  return tabulate<std::int32_t>(
      on, A.rows, [origin = origins.data()] KRYLITE_DEVICE(index_t i) { return origin[i]; });
}

template <class Backend>
padded_shape shape_rows(Backend on, const csr_arrays<void>& A, const padded_format& format) {
  using family = padded_format::family;
  const index_t longest = reduce_to_host<maximum>(on, A.rows, [=] KRYLITE_DEVICE(index_t i) {
                            return maximum{row_length(A.offsets, i)};
                          }).value;
  padded_shape shape;
  if (format.kind != family::sell) {
    shape.height = format.kind == family::ell ? std::max<index_t>(A.rows, 1) : 1;
    shape.width = round_up(longest, format.alignment);
    shape.size = A.rows * shape.width;
    return shape;
  }

  if (format.sort_window > 1) shape.row_order = sorted_rows(on, A, format.sort_window, longest);
  const index_t height = shape.height = format.height;
  const index_t slices = divide_up(A.rows, height);
  const buffer<index_t> starts =
      prefix_sums(on, slices, [=, order = shape.row_order.data()] KRYLITE_DEVICE(index_t s) {
        index_t width = 0;
        for (index_t i = s * height; i < std::min((s + 1) * height, A.rows); ++i) {
          width = std::max(width, row_length(A.offsets, order != nullptr ? order[i] : i));
        }
        return height * round_up(width, format.alignment);
      });
  shape.size = read_back(on.q, starts.data() + slices);
  shape.offsets =
      make_offsets(on, slices, shape.size,
                   [start = starts.data()] KRYLITE_DEVICE(index_t s) { return start[s]; });
  return shape;
}

template <scalar T, class Backend>
void pad_rows(Backend on, const csr<T>& matrix, const padded_pattern& pattern,
              padded_buffers<T>& storage) {
  const auto A = rows_of(matrix);
  for_each(on, storage.row_lengths.size(),
           [=, length = storage.row_lengths.data()] KRYLITE_DEVICE(index_t i) {
             length[i] = static_cast<std::int32_t>(row_length(A.offsets, i));
           });
  for_each_slot(on, pattern,
                [=, column = storage.columns.data(), value = native(storage.values.data())]
                KRYLITE_DEVICE(index_t i, index_t k, index_t position) {
                  const row_extent row = i < A.rows ? A.extent(pattern.row_of(i)) : row_extent{};
                  const bool is_entry = row.first + k < row.end;
                  column[position] = is_entry ? A.columns[row.first + k] : -1;
                  value[position] = is_entry ? A.values[row.first + k] : native_t<T>{};
                });
}

/// Calls visit(position) for each entry of a row.
template <class T, class Visit>
KRYLITE_DEVICE void for_entries(const padded_rows<T>& A, index_t stored_row, Visit visit) {
  const row_extent row = A.extent(stored_row);
  for (index_t k = row.first; k < row.end; k += row.step) {
    if (A.is_entry(A.columns[k], A.values[k])) visit(k);
  }
}

template <scalar T, class Backend>
csr_matrix<T> drop_padding(Backend on, const padded<T>& matrix) {
  const auto A = rows_of(matrix);
  buffer<index_t> starts(on.q, A.rows + 1);
  index_t* const start = starts.data();
  for_each(on, A.rows + 1, [=] KRYLITE_DEVICE(index_t i) {
    index_t count = 0;
    if (i < A.rows) for_entries(A, i, [&](index_t) { ++count; });
    start[i < A.rows ? A.row_of(i) : i] = count;
  });
  exclusive_scan(on, start, A.rows + 1);
  const index_t nnz = read_back(on.q, start + A.rows);

  buffer<std::int32_t> columns(on.q, nnz);
  buffer<T> values(on.q, nnz);
  for_each(on, A.rows,
           [=, column = columns.data(), value = native(values.data())] KRYLITE_DEVICE(index_t i) {
             index_t entry = start[A.row_of(i)];
             for_entries(A, i, [&](index_t k) {
               column[entry] = A.columns[k];
               value[entry++] = A.values[k];
             });
           });
  offset_buffer offsets =
      make_offsets(on, A.rows, nnz, [=] KRYLITE_DEVICE(index_t i) { return start[i]; });
  on.q.wait();
  return {A.rows, A.cols, std::move(offsets), std::move(columns), std::move(values)};
}

template padded_shape shape_rows(backend, const csr_arrays<void>&, const padded_format&);
KRYLITE_INSTANTIATE(pad_rows, backend);
KRYLITE_INSTANTIATE(drop_padding, backend);

}  // namespace krylite::detail
