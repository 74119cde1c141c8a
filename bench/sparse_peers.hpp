// Sparse libraries at work on krylite's arrays, with their set-up already done.
#pragma once

#include <string>
#include <vector>

#include <krylite/csr.hpp>

#include "harness.hpp"

namespace krylite::bench {

/// y = A x by both CSR algorithms, preprocessed.
template <scalar T>
std::vector<peer> cusparse_csr_products(queue& q, const csr<T>& A, const T* x, T* y);
/// y[k] = x[positions[k]]
template <scalar T>
peer cusparse_gather(queue& q, vector_view<const T> x, vector_view<std::int32_t> positions, T* y);
std::string cusparse_version();

/// Row-major, on all threads.
template <scalar T>
std::vector<peer> eigen_csr_products(const csr<T>& A, const T* x, T* y);
std::string eigen_version();

}  // namespace krylite::bench
