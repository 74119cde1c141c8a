// From triplets to CSR: sort them by position, number the distinct ones, and sum each run.
#include "runtime/parallel.hpp"
#include "runtime/sort.hpp"
#include "sparse/csr/build.hpp"
#include "sparse/csr/conversions.hpp"
#include "sparse/csr/pattern.hpp"

namespace krylite::detail {

template <class Backend>
index_t find_stray_triplet(Backend on, index_t rows, index_t cols,
                           vector_view<const std::int32_t> i, vector_view<const std::int32_t> j) {
  return find_first(on, i.size(), [=] KRYLITE_DEVICE(index_t k) {
    return i[k] < 0 || i[k] >= rows || j[k] < 0 || j[k] >= cols;
  });
}

template <class Backend>
sorted_positions sort_positions(Backend on, buffer<std::uint64_t> keys, index_t rows,
                                position_code code) {
  const index_t n = keys.size();
  buffer<index_t> origins = sort_keys(on, keys, index_bits(rows) + code.column_bits);
  const std::uint64_t* const key = keys.data();

  buffer<index_t> slots = prefix_sums(
      on, n, [=] KRYLITE_DEVICE(index_t k) { return k == 0 || key[k] != key[k - 1] ? 1 : 0; });
  const index_t* const slot = slots.data();
  const index_t nnz = read_back(on.q, slot + n);

  buffer<std::int32_t> columns(on.q, nnz);
  for_each(on, n, [=, column = columns.data()] KRYLITE_DEVICE(index_t k) {
    if (slot[k] != slot[k + 1]) column[slot[k]] = code.column(key[k]);
  });
  offset_buffer offsets = make_offsets(on, rows, nnz, [=] KRYLITE_DEVICE(index_t i) {
    return slot[count_below(key, n, code.key(i, 0))];
  });
  return {{rows, std::move(offsets), std::move(columns)}, std::move(origins), std::move(slots)};
}

template <scalar T, class Backend>
csr_matrix<T> assemble_csr(Backend on, const triplets<T>& entries) {
  const index_t n = entries.values.size();
  const position_code code{index_bits(entries.cols)};
  buffer<std::uint64_t> keys(on.q, n);
  for_each(on, n, [=, key = keys.data()] KRYLITE_DEVICE(index_t k) {
    key[k] = code.key(entries.row_indices[k], entries.column_indices[k]);
  });
  auto [pattern, origins, slots] = sort_positions(on, std::move(keys), entries.rows, code);

  buffer<T> values(on.q, pattern.columns.size());
  for_each(on, n,
           [n, origin = origins.data(), slot = slots.data(), given = native(entries.values),
            value = native(values.data())] KRYLITE_DEVICE(index_t k) {
             if (slot[k] == slot[k + 1]) return;
             auto sum = given[origin[k]];
             for (index_t d = k + 1; d < n && slot[d] == slot[d + 1]; ++d) sum += given[origin[d]];
             value[slot[k]] = sum;
           });
  on.q.wait();
  return {entries.rows, entries.cols, std::move(pattern.offsets), std::move(pattern.columns),
          std::move(values)};
}

template sorted_positions sort_positions(backend, buffer<std::uint64_t>, index_t, position_code);
template index_t find_stray_triplet(backend, index_t, index_t, vector_view<const std::int32_t>,
                                    vector_view<const std::int32_t>);
KRYLITE_INSTANTIATE(assemble_csr, backend);

}  // namespace krylite::detail
