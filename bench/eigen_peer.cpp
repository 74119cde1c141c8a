#include <fmt/core.h>
#include <Eigen/SparseCore>

#include "runtime/portable.hpp"
#include "sparse_peers.hpp"

namespace krylite::bench {

template <scalar T>
std::vector<peer> eigen_csr_products(const csr<T>& A, const T* x, T* y) {
  const auto product = [&A, x, y] {
    const Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor>> matrix(
        A.rows(), A.cols(), A.nnz(), static_cast<const int*>(A.offsets().data()),
        A.columns().data(), A.values().data());
    Eigen::Map<Eigen::VectorX<T>>(y, A.rows()).noalias() =
        matrix * Eigen::Map<const Eigen::VectorX<T>>(x, A.cols());
  };
  return {{"Eigen", product}};
}

std::string eigen_version() {
  return fmt::format("{}.{}.{}", EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION);
}

KRYLITE_INSTANTIATE(eigen_csr_products);

}  // namespace krylite::bench
