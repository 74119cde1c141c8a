#pragma once

#include <krylite/krylite.hpp>

namespace krylite::test {

/// An operator as a user would write it. It hides a matrix, and so has no diagonal.
template <class T>
class wrapped_operator : public linear_operator<T> {
 public:
  explicit wrapped_operator(const csr<T>& A) : A_(A) {}

  index_t rows() const override { return A_.rows(); }
  index_t cols() const override { return A_.cols(); }
  device location() const override { return A_.location(); }

  void apply(queue& q, block_view<const T> x, block_view<T> y,
             const epilogue<T>& steps) const override {
    scratch frame(q);
    const block_view<T> Ax(location(), frame.take<T>(y.rows() * y.cols()).data(), y.rows(),
                           y.cols());
    multiply(q, A_, x, Ax);
    apply_epilogue(q, Ax, x, y, steps);
  }

 private:
  csr_view<T> A_;
};

}  // namespace krylite::test
