// Dense matrices as operators.
#pragma once

#include <krylite/matrix_view.hpp>
#include <krylite/operator.hpp>

namespace krylite {

/// Borrows a matrix in any storage.
template <scalar T>
class dense_operator final : public linear_operator<T> {
 public:
  explicit dense_operator(const matrix_view<const T>& A) : A_(A) {}

  index_t rows() const override { return A_.rows(); }
  index_t cols() const override { return A_.cols(); }
  device location() const override { return A_.location(); }
  bool capturable() const override { return true; }

  void apply(queue& q, block_view<const T> x, block_view<T> y,
             const epilogue<T>& steps) const override;
  void apply_transposed(queue& q, block_view<const T> x, block_view<T> y, const epilogue<T>& steps,
                        conjugation elements) const override;
  bool diagonal(queue& q, vector_view<T> d) const override;

 private:
  matrix_view<const T> A_;
};

template <dense_matrix Matrix>
dense_operator(Matrix&&) -> dense_operator<value_t<Matrix>>;

template <dense_matrix Matrix, scalar T = value_t<Matrix>>
void multiply(queue& q, Matrix&& A, in_block<T> x, out_block<T> y,
              const in_epilogue<T>& steps = {}) {
  krylite::multiply(q, dense_operator<T>(A), x, y, steps);
}

}  // namespace krylite
