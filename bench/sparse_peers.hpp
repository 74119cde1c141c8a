// Other libraries' y = A x on krylite's arrays, with their set-up already done.
#pragma once

#include <string>
#include <vector>

#include <krylite/csr.hpp>

#include "harness.hpp"

namespace krylite::bench {

/// Both CSR algorithms, preprocessed.
template <scalar T>
std::vector<peer> cusparse_csr_products(queue& q, const csr<T>& A, const T* x, T* y);
std::string cusparse_version();

/// Row-major, on all threads.
template <scalar T>
std::vector<peer> eigen_csr_products(const csr<T>& A, const T* x, T* y);
std::string eigen_version();

}  // namespace krylite::bench
