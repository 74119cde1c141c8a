// The interface between matrices and everything that multiplies by one.
#pragma once

#include <krylite/coefficient.hpp>
#include <krylite/queue.hpp>
#include <krylite/view.hpp>

namespace krylite {

/// What a product does with A x while it is still in registers. For each column, in this order:
///
///     y = alpha (A x - shift x) + beta y
///     z = delta z + eta y
///     dot_yy = y^H y,  dot_xy = x^H y,  dot_xx = x^H x
///
/// y is not read where beta is zero, nor z where delta is. A step whose output view is empty is
/// left out. The shift and the dots with x need a square matrix.
template <scalar T>
struct epilogue {
  coefficient<T> alpha = 1;
  coefficient<T> beta = 0;
  coefficient<T> shift = 0;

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

template <class T>
using in_epilogue = std::type_identity_t<epilogue<T>>;

/// y = A x, or whatever `steps` asks for, on vectors or blocks. No output may overlap another
/// operand. Does not wait.
template <scalar T>
void multiply(queue& q, const linear_operator<T>& A, in_block<T> x, out_block<T> y,
              const in_epilogue<T>& steps = {});

/// Completes a product in one more pass, given `Ax` = A x and the arguments of `apply`.
template <scalar T>
void apply_epilogue(queue& q, in_block<T> Ax, in_block<T> x, out_block<T> y,
                    const epilogue<T>& steps);

}  // namespace krylite
