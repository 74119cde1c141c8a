#include <fmt/core.h>
#include <Eigen/SparseCore>

#include "algebra_peers.hpp"
#include "runtime/portable.hpp"
#include "sparse_peers.hpp"

namespace krylite::bench {
namespace {

template <scalar T>
using eigen_csr = Eigen::SparseMatrix<T, Eigen::RowMajor>;

template <scalar T>
Eigen::Map<const eigen_csr<T>> mapped(const csr<T>& A) {
  return {
      A.rows(),           A.cols(),         A.nnz(), static_cast<const int*>(A.offsets().data()),
      A.columns().data(), A.values().data()};
}

template <class Expression>
new_matrix<double> evaluated(const Expression& expression) {
  const auto C = std::make_shared<eigen_csr<double>>(expression);
  C->makeCompressed();
  return {{device::cpu(), C->rows(), C->cols(), C->nonZeros(), C->outerIndexPtr(),
           C->innerIndexPtr(), C->valuePtr()},
          C};
}

}  // namespace

template <scalar T>
std::vector<peer> eigen_csr_products(const csr<T>& A, const T* x, T* y) {
  const auto product = [&A, x, y] {
    Eigen::Map<Eigen::VectorX<T>>(y, A.rows()).noalias() =
        mapped(A) * Eigen::Map<const Eigen::VectorX<T>>(x, A.cols());
  };
  return {{"Eigen", product}};
}

matrix_maker<double> eigen_sparse_product(const csr<double>& A, const csr<double>& B) {
  return {"Eigen", [&] { return evaluated(mapped(A) * mapped(B)); }};
}

matrix_maker<double> eigen_sum(double alpha, const csr<double>& A, double beta,
                               const csr<double>& B) {
  return {"Eigen", [=, &A, &B] { return evaluated(alpha * mapped(A) + beta * mapped(B)); }};
}

std::string eigen_version() {
  return fmt::format("{}.{}.{}", EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION);
}

KRYLITE_INSTANTIATE(eigen_csr_products);

}  // namespace krylite::bench
