// Sparse libraries at work on krylite's arrays, with their set-up already done.
#pragma once

#include <string>
#include <vector>

#include <krylite/dense.hpp>
#include <krylite/padded.hpp>

#include "blas_options.hpp"
#include "harness.hpp"

namespace krylite::bench {

/// y = op(A) x by both CSR algorithms, preprocessed.
template <scalar T>
std::vector<peer> cusparse_csr_products(queue& q, const csr<T>& A, const T* x, T* y,
                                        operation op = operation::none);
/// The same for a SELL matrix with `nnz` entries, whose rows are in order.
template <scalar T>
peer cusparse_sell_product(queue& q, const padded<T>& A, index_t nnz, const T* x, T* y);
/// Y = alpha A X + beta Y by each algorithm of SpMM for CSR and COO that accepts it, preprocessed.
template <scalar T>
std::vector<peer> cusparse_block_products(queue& q, const csr<T>& A, const block<T>& X, block<T>& Y,
                                          T alpha = 1, T beta = 0);
/// y[k] = x[positions[k]]
template <scalar T>
peer cusparse_gather(queue& q, vector_view<const T> x, vector_view<std::int32_t> positions, T* y);
std::string cusparse_version();

/// Row-major, on all threads.
template <scalar T>
std::vector<peer> eigen_csr_products(const csr<T>& A, const T* x, T* y);
std::string eigen_version();

}  // namespace krylite::bench
