// The work behind convert.hpp, on checked arguments.
#pragma once

#include <krylite/convert.hpp>

#include "runtime/backend.hpp"

namespace krylite::detail {

/// The first triplet that lies outside the matrix, or -1.
template <class Backend>
index_t find_stray_triplet(Backend on, index_t rows, index_t cols,
                           vector_view<const std::int32_t> row_indices,
                           vector_view<const std::int32_t> column_indices);

template <scalar T, class Backend>
csr_matrix<T> assemble_csr(Backend on, const triplets<T>& entries);

template <scalar T, class Backend>
csr_matrix<T> transpose_csr(Backend on, const csr<T>& A, conjugation elements);

template <scalar T, class Backend>
csr_matrix<T> expand_blocks(Backend on, const compressed_blocks<T>& A);

}  // namespace krylite::detail
