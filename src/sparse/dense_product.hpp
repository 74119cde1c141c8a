#pragma once

#include "sparse/epilogue.hpp"

namespace krylite::detail {

/// A full matrix times several vectors, with only alpha and beta.
template <class T, class Backend>
void dense_block_product(Backend on, block_view<const T> A, conjugation elements,
                         const block_epilogue<T>& steps);

}  // namespace krylite::detail
