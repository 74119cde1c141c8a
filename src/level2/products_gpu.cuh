// The GPU's ways to split a product.
#pragma once

#include <krylite/scalar.hpp>

#include "level2/product.hpp"
#include "runtime/launch.cuh"

namespace krylite::detail {

inline constexpr int tiny_size = 64;

/// One block takes such a matrix.
template <class T>
bool is_tiny(const stored_matrix<T>& A) {
  return A.rows() <= tiny_size && A.cols() <= tiny_size;
}

/// Such a matrix stays in the L2 cache, and a second stage would cost more than short runs do.
template <class T>
bool is_small(const stored_matrix<T>& A) {
  return A.rows() * A.longest_row() * sizeof(T) <= 24 << 20;
}

/// Works in place only if A is tiny. It reads A a second time for a mirror.
template <scalar T>
void product_by_rows(gpu_backend on, const dense_product<native_t<T>>& product);

/// Does nothing and returns false if the band is too wide. It works in place too.
template <scalar T>
bool try_band_product(gpu_backend on, const dense_product<native_t<T>>& product);

/// For a product with a mirror.
template <scalar T>
void symmetric_product(gpu_backend on, const dense_product<native_t<T>>& product);

}  // namespace krylite::detail
