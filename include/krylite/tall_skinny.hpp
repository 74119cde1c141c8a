// Products of tall blocks V and W with each other, and with a small matrix C. All are on the
// queue's device. Up to 64 columns, a call is one pass over memory. It sums in double precision and
// in a fixed order, and does not wait.
#pragma once

#include <krylite/coefficient.hpp>
#include <krylite/queue.hpp>
#include <krylite/selection.hpp>

namespace krylite {

namespace detail {

/// The compiled form of the functions below.
template <scalar T>
struct tall_skinny {
  using input = selected_view<const T>;
  using output = selected_view<T>;

  static void inner_products(queue& q, input V, input W, block_view<T> C, const scaling<T>& factors,
                             conjugation of_V);
  static void matrix_product(queue& q, input V, block_view<const T> C, output W,
                             const scaling<T>& factors);
  static void matrix_product_in_place(queue& q, output V, block_view<const T> C,
                                      const scaling<T>& factors);
};

}  // namespace detail

/// C = V^H W, or V^T W. If W and C are vectors, that is k dots against one. V and W may overlap.
template <readable Block, scalar T = value_t<Block>>
void inner_products(queue& q, Block&& V, in_selected<T> W, out_block<T> C,
                    const in_scaling<T>& factors = {}, conjugation of_V = conjugation::conjugate) {
  detail::tall_skinny<T>::inner_products(q, V, W, C, factors, of_V);
}

/// W = V C. W overlaps neither.
template <writable Block, scalar T = value_t<Block>>
void matrix_product(queue& q, in_selected<T> V, in_block<T> C, Block&& W,
                    const in_scaling<T>& factors = {}) {
  detail::tall_skinny<T>::matrix_product(q, V, C, W, factors);
}

/// The first columns of V become V C. C has no more columns than rows.
template <writable Block, scalar T = value_t<Block>>
void matrix_product_in_place(queue& q, Block&& V, in_block<T> C,
                             const in_scaling<T>& factors = {}) {
  detail::tall_skinny<T>::matrix_product_in_place(q, V, C, factors);
}

}  // namespace krylite
