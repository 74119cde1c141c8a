// The hot kernels of the tall-skinny products. A panel is a tall block of 1 to 64 columns.
#pragma once

#include <krylite/memory.hpp>
#include <krylite/tall_skinny.hpp>

#include "block/access.hpp"
#include "runtime/factor.hpp"

namespace krylite::detail {

inline constexpr index_t panel_width = 64;

/// The operands of W = alpha V C + beta W. W may be the first columns of V.
template <class T>
struct panel_update {
  indexed<const T> V;
  block_view<const T> C;
  indexed<T> W;
  column_factors<T> alpha;
  column_factors<T> beta;

  /// Kernels apply alpha to the small matrix.
  constexpr auto scaled_column(index_t k) const {
    return [this, factor = widen(alpha[k]), k](index_t m) { return factor * widen(C(m, k)); };
  }
};

template <class T>
constexpr T updated(wide_t<T> scaled_product, T beta, const T& old) {
  return static_cast<T>(scaled_product) + scaled_or_zero(beta, old);
}

template <scalar T, class Backend>
void panel_product(Backend on, const panel_update<native_t<T>>& update);

/// V^H W or V^T W in parts, which lie in `frame`: a row for each part, whose column m + k V.cols()
/// belongs to element (m, k).
template <scalar T, class Backend>
block_view<wide_t<native_t<T>>> panel_gram(Backend on, scratch& frame, indexed<const native_t<T>> V,
                                           indexed<const native_t<T>> W, conjugation of_V);

}  // namespace krylite::detail
