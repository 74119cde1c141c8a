// The epilogue as kernels run it. Every product ends here.
#pragma once

#include <krylite/operator.hpp>

#include "runtime/factor.hpp"
#include "runtime/number.hpp"

namespace krylite::detail {

template <class T>
struct fused_dots {
  wide_t<T> xy{};
  double yy = 0;
  double xx = 0;

  friend constexpr fused_dots operator+(fused_dots a, fused_dots b) {
    return {a.xy + b.xy, a.yy + b.yy, a.xx + b.xx};
  }
};

/// The epilogue of one column.
template <class T>
struct column_epilogue {
  vector_view<const T> x;
  vector_view<T> y, z;
  factor<T> alpha, beta, shift, delta, eta;
  T *dot_yy, *dot_xy, *dot_xx;
  /// Whether the shift or a dot needs x[i].
  bool reads_x;

  constexpr bool has_dots() const { return dot_yy || dot_xy || dot_xx; }

  /// Whether there is more to do than alpha and beta. Kernels compile a leaner variant without.
  constexpr bool is_fused() const { return reads_x || has_dots() || z.size() > 0; }

  /// Stores row i, given its element of A x, and returns the row's terms of the dots.
  template <bool Fused>
  constexpr fused_dots<T> finish_row(index_t i, T product) const {
    if constexpr (Fused) {
      const T xi = reads_x ? x[i] : T{};
      const T yi = *alpha * (product - scaled_or_zero(*shift, xi)) + scaled_or_zero(*beta, y[i]);
      y[i] = yi;
      if (z.size() > 0) z[i] = *eta * yi + scaled_or_zero(*delta, z[i]);
      return {conj(widen(xi)) * widen(yi), squared_magnitude(widen(yi)),
              squared_magnitude(widen(xi))};
    } else {
      y[i] = *alpha * product + scaled_or_zero(*beta, y[i]);
      return {};
    }
  }

  constexpr void store(fused_dots<T> total) const {
    if (dot_yy) *dot_yy = static_cast<T>(wide_t<T>(total.yy));
    if (dot_xy) *dot_xy = static_cast<T>(total.xy);
    if (dot_xx) *dot_xx = static_cast<T>(wide_t<T>(total.xx));
  }
};

template <scalar T>
bool reads_x(const epilogue<T>& steps) {
  return !steps.shift.is_zero() || steps.dot_xy.size() > 0 || steps.dot_xx.size() > 0;
}

template <scalar T>
column_epilogue<native_t<T>> epilogue_of_column(index_t j, block_view<const T> x, block_view<T> y,
                                                const epilogue<T>& steps) {
  const auto element = [j](vector_view<T> dot) {
    return dot.size() > 0 ? native(&dot[j]) : nullptr;
  };
  return {.x = native(x.column(j)),
          .y = native(y.column(j)),
          .z = native(steps.z.empty() ? vector_view<T>() : steps.z.column(j)),
          .alpha = factor_of(steps.alpha, j),
          .beta = factor_of(steps.beta, j),
          .shift = factor_of(steps.shift, j),
          .delta = factor_of(steps.delta, j),
          .eta = factor_of(steps.eta, j),
          .dot_yy = element(steps.dot_yy),
          .dot_xy = element(steps.dot_xy),
          .dot_xx = element(steps.dot_xx),
          .reads_x = reads_x(steps)};
}

/// The epilogue as a pass of its own. An empty `products` stands for zeros.
template <scalar T, class Backend>
void finish_column(Backend on, vector_view<const native_t<T>> products,
                   const column_epilogue<native_t<T>>& column);

}  // namespace krylite::detail
