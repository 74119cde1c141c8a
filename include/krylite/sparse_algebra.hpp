// Sums and products of CSR matrices.
//
// Operands may have unsorted and duplicate columns. The result has an entry wherever their patterns
// give one, even if its value is zero. Its columns are sorted and distinct, and its offsets have 64
// bits from 2^31 entries on. The workspace stays within the result's size plus 256 MB, but for
// the two extremes in docs/sparse-algebra.md.
#pragma once

#include <memory>
#include <utility>

#include <krylite/coefficient.hpp>
#include <krylite/csr.hpp>

namespace krylite {

namespace detail {
struct operand_analysis;
}

/// A matrix made from two others, and what it takes to compute its values again.
template <scalar T>
class sparse_result {
 public:
  const csr_matrix<T>& matrix() const& { return matrix_; }
  csr_matrix<T> matrix() && { return std::exchange(*this, {}).matrix_; }

 protected:
  csr_matrix<T> matrix_;
  std::shared_ptr<const detail::operand_analysis> analysis_;
};

/// C = alpha A B
template <scalar T>
class sparse_product final : public sparse_result<T> {
 public:
  sparse_product() = default;
  /// Waits. Throws out_of_memory, with the size needed, if C cannot fit.
  sparse_product(queue& q, const in_coefficient<T>& alpha, const csr<T>& A, const csr<T>& B);

  /// Computes new values in place. A and B must have the offsets and columns that they had at
  /// first, at any address; only their sizes are checked. Does not wait.
  void update(queue& q, const in_coefficient<T>& alpha, const csr<T>& A, const csr<T>& B);
};

/// C = alpha A + beta B. The members are as in sparse_product.
template <scalar T>
class sparse_sum final : public sparse_result<T> {
 public:
  sparse_sum() = default;
  sparse_sum(queue& q, const in_coefficient<T>& alpha, const csr<T>& A,
             const in_coefficient<T>& beta, const csr<T>& B);

  void update(queue& q, const in_coefficient<T>& alpha, const csr<T>& A,
              const in_coefficient<T>& beta, const csr<T>& B);
};

/// alpha A B. Waits.
template <scalar T>
csr_matrix<T> multiply(queue& q, const in_coefficient<T>& alpha, const csr<T>& A, const csr<T>& B) {
  return sparse_product<T>(q, alpha, A, B).matrix();
}

template <scalar T>
csr_matrix<T> multiply(queue& q, const csr<T>& A, const csr<T>& B) {
  return multiply(q, 1, A, B);
}

/// alpha A + beta B. Waits.
template <scalar T>
csr_matrix<T> add(queue& q, const in_coefficient<T>& alpha, const csr<T>& A,
                  const in_coefficient<T>& beta, const csr<T>& B) {
  return sparse_sum<T>(q, alpha, A, beta, B).matrix();
}

template <scalar T>
csr_matrix<T> add(queue& q, const csr<T>& A, const csr<T>& B) {
  return add(q, 1, A, 1, B);
}

}  // namespace krylite
