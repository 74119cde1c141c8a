#include <krylite/convert.hpp>

#include <krylite/elementwise.hpp>

#include "runtime/portable.hpp"
#include "sparse/csr/arrays.hpp"
#include "sparse/csr/conversions.hpp"
#include "sparse/csr/copy.hpp"
#include "sparse/format.hpp"

namespace krylite {

template <scalar T>
csr_matrix<T> assemble(queue& q, const triplets<T>& entries) {
  const auto& [rows, cols, i, j, values] = entries;
  detail::check_dimensions("assemble", rows, cols);
  const detail::checker check("assemble", q);
  check.require(i.size() == values.size() && j.size() == values.size(),
                "there are {} row indices, {} column indices and {} values", i.size(), j.size(),
                values.size());
  check.input({"row_indices", i});
  check.input({"column_indices", j});
  check.input({"values", values});

  const index_t k = detail::dispatch(q, [&](auto on) {
    return detail::find_stray_triplet(on, entries.rows, entries.cols, entries.row_indices,
                                      entries.column_indices);
  });
  if (k >= 0) {
    detail::fail("assemble: triplet {} is at ({}, {}), outside the {}x{} matrix", k,
                 detail::read_back(q, &i[k]), detail::read_back(q, &j[k]), rows, cols);
  }
  return detail::dispatch(q, [&](auto on) { return detail::assemble_csr(on, entries); });
}

template <scalar T>
csr_matrix<T> to_csr(queue& q, const compressed_columns<T>& A) {
  const detail::checker check("to_csr", q);
  check.on_device("A", A.location);
  detail::check_dimensions("to_csr", A.rows, A.cols);
  check.require(A.nnz == 0 || A.rows * A.cols > 0, "a {}x{} matrix cannot have entries", A.rows,
                A.cols);
  const csr_view<T> mirror(A.location, A.cols, A.rows, A.nnz, A.offsets, A.row_indices, A.values);
  detail::check_pattern(q, {"to_csr", "column", "row"}, detail::pattern_of(mirror));
  return transpose(q, mirror);
}

template <scalar T>
csr_matrix<T> to_csr(queue& q, const compressed_blocks<T>& A) {
  const detail::checker check("to_csr", q);
  check.on_device("A", A.location);
  detail::check_dimensions("to_csr", A.rows, A.cols);
  check.require(std::min(A.block_height, A.block_width) > 0 &&
                    std::max(A.block_height, A.block_width) <= max_sparse_dimension,
                "a block cannot be {}x{}", A.block_height, A.block_width);
  const csr_view<T> blocks(A.location, detail::divide_up(A.rows, A.block_height),
                           detail::divide_up(A.cols, A.block_width), A.blocks, A.offsets,
                           A.block_columns, A.values);
  detail::check_pattern(q, {"to_csr", "block row", "block column"}, detail::pattern_of(blocks));
  return detail::dispatch(q, [&](auto on) { return detail::expand_blocks(on, A); });
}

template <scalar T>
csr_matrix<T> transpose(queue& q, const csr<T>& A, conjugation elements) {
  detail::checker("transpose", q).on_device("A", A.location());
  return detail::dispatch(q, [&](auto on) { return detail::transpose_csr(on, A, elements); });
}

template <scalar T>
complex_parts<T> split_complex(queue& q, const csr<T>& A) {
  detail::checker("split_complex", q).on_device("A", A.location());
  const auto with_pattern = [&]() -> csr_matrix<real_t<T>> {
    return {A.rows(), A.cols(), detail::copy_of_offsets(q, A, q),
            detail::copy_of_array(q, A.columns(), q), buffer<real_t<T>>(q, A.nnz())};
  };
  complex_parts<T> parts{with_pattern(), with_pattern()};
  split_complex(q, A.values(), parts.re.values(), parts.im.values());
  q.wait();
  return parts;
}

template <scalar T>
using from_columns = csr_matrix<T>(queue&, const compressed_columns<T>&);
template <scalar T>
using from_blocks = csr_matrix<T>(queue&, const compressed_blocks<T>&);
template <scalar T>
using splitting = complex_parts<T>(queue&, const csr<T>&);

KRYLITE_INSTANTIATE(assemble);
KRYLITE_INSTANTIATE(transpose);
KRYLITE_INSTANTIATE_OVERLOAD(to_csr, from_columns);
KRYLITE_INSTANTIATE_OVERLOAD(to_csr, from_blocks);
KRYLITE_INSTANTIATE_OVERLOAD(split_complex, splitting);

}  // namespace krylite
