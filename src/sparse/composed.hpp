// Products that are made of other calls.
#pragma once

#include <krylite/elementwise.hpp>
#include <krylite/memory.hpp>
#include <krylite/operator.hpp>
#include <krylite/transfer.hpp>

#include "sparse/epilogue.hpp"

namespace krylite::detail {

/// Uninitialised elements in the shape and order of x.
template <class T>
block_view<std::remove_const_t<T>> take_like(scratch& frame, block_view<T> x) {
  const auto memory = frame.take<std::remove_const_t<T>>(x.rows() * x.cols());
  const bool by_rows = rows_are_runs(x.cols(), x.row_stride(), x.col_stride());
  return {memory.location(), memory.data(), x.rows(), x.cols(),
          by_rows ? layout::row_major : layout::column_major};
}

template <scalar T>
bool is_one(const coefficient<T>& a) {
  return !a.is_array() && a.value() == T{1};
}

/// The product with an epilogue, given product(x, Ax) without one.
template <scalar T, class Product>
void apply_in_two_passes(queue& q, block_view<const T> x, block_view<T> y, const epilogue<T>& steps,
                         Product product) {
  scratch frame(q);
  const block_view<T> Ax = steps.beta.is_zero() ? y : take_like(frame, y);
  product(x, Ax);
  const bool is_done = only_scales(steps) && is_one(steps.alpha) && steps.beta.is_zero();
  if (!is_done) apply_epilogue(q, Ax, x, y, steps);
}

/// The same for conj(A) or A. conj(A) x is the conjugate of A conj(x).
template <scalar T, class Product>
void apply_in_two_passes(queue& q, block_view<const T> x, block_view<T> y, const epilogue<T>& steps,
                         conjugation elements, Product product) {
  if (real_scalar<T> || elements == conjugation::none) {
    return apply_in_two_passes(q, x, y, steps, product);
  }
  apply_in_two_passes(q, x, y, steps, [&](block_view<const T> input, block_view<T> output) {
    scratch frame(q);
    const block_view<T> mirrored = take_like(frame, input);
    krylite::copy(q, input, mirrored);
    conjugate(q, mirrored);
    product(mirrored, output);
    conjugate(q, output);
  });
}

}  // namespace krylite::detail
