// Sums and products of sparse matrices by other libraries. Each call allocates all that it needs.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <krylite/csr.hpp>

namespace krylite::bench {

/// A result with sorted columns, in arrays of the library that made it.
template <scalar T>
struct new_matrix {
  csr_view<T> view;
  std::shared_ptr<const void> owner;
};

template <scalar T>
struct matrix_maker {
  std::string name;
  /// Throws `refusal` if the library cannot do the case.
  std::function<new_matrix<T>()> make;
};

class refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A B by each algorithm of SpGEMM.
template <scalar T>
std::vector<matrix_maker<T>> cusparse_sparse_products(queue& q, const csr<T>& A, const csr<T>& B);
template <scalar T>
matrix_maker<T> cusparse_sum(queue& q, T alpha, const csr<T>& A, T beta, const csr<T>& B);

matrix_maker<double> eigen_sparse_product(const csr<double>& A, const csr<double>& B);
matrix_maker<double> eigen_sum(double alpha, const csr<double>& A, double beta,
                               const csr<double>& B);

/// MKL is loaded at run time, from the library path.
matrix_maker<double> mkl_sparse_product(const csr<double>& A, const csr<double>& B);
/// Empty unless it has been loaded.
std::string mkl_version();

}  // namespace krylite::bench
