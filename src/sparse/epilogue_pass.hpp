// For portable code whose product is a formula for each element.
#pragma once

#include "runtime/parallel.hpp"
#include "sparse/epilogue.hpp"

namespace krylite::detail {

/// Runs the epilogue on product(i, j), in one pass.
template <class Backend, class T, class Product>
void finish_elements(Backend on, const block_epilogue<T>& steps, Product product) {
  const block_view<T> y = steps.y;
  if (steps.is_fused()) {
    reduce_columns<fused_dots<T>, 1>(
        on, shape_of(y),
        [=] KRYLITE_DEVICE(index_t i, index_t j) {
          return steps.template finish<true>(i, j, product(i, j));
        },
        [=] KRYLITE_DEVICE(index_t j, fused_dots<T> total) { steps.store(j, total); });
  } else {
    transform(on, shape_of(y), y,
              [=, alpha = steps.alpha, beta = steps.beta] KRYLITE_DEVICE(index_t i, index_t j) {
                return alpha[j] * product(i, j) + scaled_or_zero(beta[j], y(i, j));
              });
  }
}

}  // namespace krylite::detail
