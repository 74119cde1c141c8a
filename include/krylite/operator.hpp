// The interface between matrices and everything that multiplies by one.
#pragma once

#include <cstdint>
#include <optional>

#include <krylite/coefficient.hpp>
#include <krylite/queue.hpp>
#include <krylite/view.hpp>

namespace krylite {

/// Says that A holds only some rows of a square matrix: a run of them from `offset` on, and then
/// one for each element of `extra`, which is on the queue's device. Those indices are trusted.
struct row_positions {
  std::optional<index_t> offset{};
  vector_view<const std::int32_t> extra{};

  bool is_given() const { return offset.has_value() || extra.size() > 0; }
};

/// What a product does with A x while it is still in registers. For each column, in this order:
///
///     y = alpha (A x - shift x) + beta y
///     z = delta z + eta y
///     dot_yy = y^H y,  dot_xy = x^H y,  dot_xx = x^H x
///
/// y is not read where beta is zero, nor z where delta is. A step whose output view is empty is
/// left out. The shift and the dots with x need a square matrix, or else `rows`, which names the
/// element of x that goes with each row.
template <scalar T>
struct epilogue {
  coefficient<T> alpha = 1;
  coefficient<T> beta = 0;
  coefficient<T> shift = 0;
  row_positions rows{};

  block_view<T> z{};
  coefficient<T> delta = 1;
  coefficient<T> eta = 1;

  /// One element for each column, on the queue's device.
  vector_view<T> dot_yy{};
  vector_view<T> dot_xy{};
  vector_view<T> dot_xx{};

  /// A flag on the queue's device. If it is non-zero when the work runs, nobody needs the results
  /// and the operator may do nothing. A solver can thus enqueue iterations ahead of its test.
  const int* skip = nullptr;
};

namespace detail {
/// Throws invalid_argument.
[[noreturn]] void refuse_transpose();
}  // namespace detail

/// A linear map on one device. To define one, override the four pure functions; `apply` can
/// compute A x in any way and leave the rest to `apply_epilogue`.
template <scalar T>
class linear_operator {
 public:
  using value_type = T;

  virtual ~linear_operator() = default;

  /// For a distributed operator, the lengths of this rank's parts of y and x.
  virtual index_t rows() const = 0;
  virtual index_t cols() const = 0;
  virtual device location() const = 0;

  /// Enqueues the product. Call `multiply` instead, which checks the operands first.
  virtual void apply(queue& q, block_view<const T> x, block_view<T> y,
                     const epilogue<T>& steps) const = 0;

  /// The same for A^T or A^H. Call `multiply` on `transposed(A)` or `conjugate_transposed(A)`.
  virtual void apply_transposed(queue& /*q*/, block_view<const T> /*x*/, block_view<T> /*y*/,
                                const epilogue<T>& /*steps*/, conjugation /*elements*/) const {
    detail::refuse_transpose();
  }

  /// Writes the diagonal, an element a row, to `d` and returns true; false if it is not known.
  virtual bool diagonal(queue& /*q*/, vector_view<T> /*d*/) const { return false; }

  /// Whether a repeated `apply` only enqueues work, so that a CUDA graph can capture it.
  virtual bool capturable() const { return false; }

  /// Whether each process holds only part of every vector. `apply` then returns dots summed over
  /// all of them, and solvers pass their own sums, on the device, through `sum_over_ranks`.
  virtual bool distributed() const { return false; }
  virtual void sum_over_ranks(queue& /*q*/, vector_view<double> /*sums*/) const {}

 protected:
  linear_operator() = default;
  linear_operator(const linear_operator&) = default;
  linear_operator& operator=(const linear_operator&) = default;
};

/// A^T or A^H. It refers to A, and copies nothing.
template <scalar T>
class transposed_operator final : public linear_operator<T> {
 public:
  transposed_operator(const linear_operator<T>& A, conjugation elements)
      : A_(&A), elements_(elements) {}
  transposed_operator(const linear_operator<T>&&, conjugation) = delete;

  index_t rows() const override { return A_->cols(); }
  index_t cols() const override { return A_->rows(); }
  device location() const override { return A_->location(); }

  void apply(queue& q, block_view<const T> x, block_view<T> y,
             const epilogue<T>& steps) const override {
    A_->apply_transposed(q, x, y, steps, elements_);
  }
  void apply_transposed(queue& q, block_view<const T> x, block_view<T> y, const epilogue<T>& steps,
                        conjugation elements) const override;
  bool diagonal(queue& q, vector_view<T> d) const override;

  bool capturable() const override { return A_->capturable(); }
  bool distributed() const override { return A_->distributed(); }
  void sum_over_ranks(queue& q, vector_view<double> sums) const override {
    A_->sum_over_ranks(q, sums);
  }

 private:
  const linear_operator<T>* A_;
  conjugation elements_;
};

template <scalar T>
transposed_operator<T> transposed(const linear_operator<T>& A) {
  return {A, conjugation::none};
}

template <scalar T>
transposed_operator<T> conjugate_transposed(const linear_operator<T>& A) {
  return {A, conjugation::conjugate};
}

template <scalar T>
void transposed(const linear_operator<T>&&) = delete;
template <scalar T>
void conjugate_transposed(const linear_operator<T>&&) = delete;

template <class T>
using in_epilogue = std::type_identity_t<epilogue<T>>;

/// y = A x, or whatever `steps` asks for, on vectors or blocks. No output may overlap another
/// operand. Does not wait.
template <scalar T>
void multiply(queue& q, const linear_operator<T>& A, in_block<T> x, out_block<T> y,
              const in_epilogue<T>& steps = {});

namespace detail {
template <scalar T>
void finish_product(queue& q, block_view<const T> Ax, block_view<const T> x, block_view<T> y,
                    const epilogue<T>& steps);
}  // namespace detail

/// Completes a product in one more pass, given `Ax` = A x and the arguments of `apply`. Ax may be
/// y.
template <writable_dense Y, scalar T = value_t<Y>>
void apply_epilogue(queue& q, in_block<T> Ax, in_block<T> x, Y&& y, const in_epilogue<T>& steps) {
  detail::finish_product<T>(q, Ax, x, y, steps);
}

}  // namespace krylite
