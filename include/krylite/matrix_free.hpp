// Operators that store no matrix.
#pragma once

#include <functional>

#include <krylite/operator.hpp>

namespace krylite {

/// (A x)[i] = below x[i - 1] + centre x[i] + above x[i + 1], where x is zero beyond its ends.
template <scalar T>
class three_point_stencil final : public linear_operator<T> {
 public:
  /// By default the second difference.
  struct weights {
    T below = 1;
    T centre = -2;
    T above = 1;
  };

  three_point_stencil(device where, index_t n, const weights& stencil = {});

  index_t rows() const override { return n_; }
  index_t cols() const override { return n_; }
  device location() const override { return location_; }
  bool capturable() const override { return true; }

  void apply(queue& q, block_view<const T> x, block_view<T> y,
             const epilogue<T>& steps) const override;
  void apply_transposed(queue& q, block_view<const T> x, block_view<T> y, const epilogue<T>& steps,
                        conjugation elements) const override;
  bool diagonal(queue& q, vector_view<T> d) const override;

 private:
  device location_;
  index_t n_;
  weights weights_;
};

/// An operator made of the caller's functions.
template <scalar T>
class callback_operator final : public linear_operator<T> {
 public:
  /// Enqueues y = A x on the queue. The blocks may have any strides, and y holds no values yet.
  using product = std::function<void(queue& q, block_view<const T> x, block_view<T> y)>;

  /// With `transposed`, which gives y = A^T x, the operator can be transposed in both ways.
  callback_operator(device where, index_t rows, index_t cols, product forward,
                    product transposed = {});

  index_t rows() const override { return rows_; }
  index_t cols() const override { return cols_; }
  device location() const override { return location_; }

  void apply(queue& q, block_view<const T> x, block_view<T> y,
             const epilogue<T>& steps) const override;
  void apply_transposed(queue& q, block_view<const T> x, block_view<T> y, const epilogue<T>& steps,
                        conjugation elements) const override;

 private:
  device location_;
  index_t rows_;
  index_t cols_;
  product forward_;
  product transposed_;
};

}  // namespace krylite
