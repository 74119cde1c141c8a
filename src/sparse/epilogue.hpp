// The epilogue as kernels run it. Every product ends here.
#pragma once

#include <krylite/memory.hpp>
#include <krylite/operator.hpp>

#include "runtime/backend.hpp"
#include "runtime/factor.hpp"
#include "runtime/pack.hpp"
#include "runtime/sums.hpp"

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

/// Those of N neighbouring columns.
template <class T, int N>
using pack_dots = sum_array<fused_dots<T>, N>;

/// An `epilogue` with its operands, in the kernels' types.
template <class T>
struct block_epilogue {
  block_view<const T> x;
  block_view<T> y, z;
  column_factors<T> alpha, beta, shift, delta, eta;
  index_t row_offset;
  vector_view<const std::int32_t> extra_rows;
  vector_view<T> dot_yy, dot_xy, dot_xx;
  bool is_shifted;
  /// Whether the shift or a dot needs a row's own element of x.
  bool reads_x;
  bool has_dots;
  bool is_chained;
  /// Whether any coefficient is an array.
  bool has_arrays;

  /// Whether there is more to do than alpha and beta. Kernels compile a leaner variant without.
  constexpr bool is_fused() const { return reads_x || has_dots || is_chained; }

  /// Stores N elements of row i from column j on, given those of A x, and adds their terms to the
  /// dots.
  template <bool Fused, int N>
  constexpr void finish(index_t i, index_t j, pack<T, N> products, pack_dots<T, N>& dots) const {
    if (has_arrays) [[unlikely]] {
      finish<Fused>(i, j, products, dots, [&](const column_factors<T>& factors, int n) {
        return factors[n == 0 || j + n < y.cols() ? j + n : j];
      });
    } else {
      finish<Fused>(i, j, products, dots,
                    [](const column_factors<T>& factors, int) { return factors.value; });
    }
  }

  /// The same for one element. Returns its terms.
  template <bool Fused>
  constexpr fused_dots<T> finish(index_t i, index_t j, T product) const {
    pack_dots<T, 1> dots;
    finish<Fused>(i, j, pack<T, 1>{product}, dots);
    return dots.parts[0];
  }

  /// The terms of an element that is already stored.
  constexpr fused_dots<T> terms_at(index_t i, index_t j) const {
    return terms(widen(reads_x ? x(row_of_x(i), j) : T{}), widen(y(i, j)));
  }

  constexpr void store(index_t j, fused_dots<T> total) const {
    if (dot_yy.size() > 0) dot_yy[j] = static_cast<T>(wide_t<T>(total.yy));
    if (dot_xy.size() > 0) dot_xy[j] = static_cast<T>(total.xy);
    if (dot_xx.size() > 0) dot_xx[j] = static_cast<T>(wide_t<T>(total.xx));
  }

  block_epilogue without_dots() const {
    block_epilogue rest = *this;
    rest.dot_yy = rest.dot_xy = rest.dot_xx = {};
    rest.has_dots = false;
    rest.reads_x = is_shifted;
    return rest;
  }

  block_epilogue column_range(index_t first, index_t count) const {
    block_epilogue part = *this;
    part.x = x.column_range(first, count);
    part.y = y.column_range(first, count);
    if (is_chained) part.z = z.column_range(first, count);
    for (auto* factors : {&part.alpha, &part.beta, &part.shift, &part.delta, &part.eta}) {
      *factors = factors->from_column(first);
    }
    for (auto* dot : {&part.dot_yy, &part.dot_xy, &part.dot_xx}) {
      if (dot->size() > 0) *dot = dot->subvector(first, count);
    }
    return part;
  }

 private:
  /// of(factors, n) is a coefficient of column j + n. All loads come before the first store, so
  /// that they are in flight together.
  template <bool Fused, int N, class Of>
  constexpr void finish(index_t i, index_t j, pack<T, N> products, pack_dots<T, N>& dots,
                        Of of) const {
    const auto load_unless_zero = [&](const column_factors<T>& factors, block_view<T> block) {
      bool is_needed = false;
      for (int n = 0; n < N; ++n) is_needed |= !(of(factors, n) == T{});
      return is_needed ? load_pack<N>(block, i, j) : pack<T, N>{};
    };
    pack<T, N> ys = load_unless_zero(beta, y);
    pack<T, N> zs = Fused && is_chained ? load_unless_zero(delta, z) : pack<T, N>{};
    const pack<T, N> xs = Fused && reads_x ? load_pack<N>(x, row_of_x(i), j) : pack<T, N>{};

    for (int n = 0; n < N; ++n) {
      if constexpr (Fused) products[n] -= scaled_or_zero(of(shift, n), xs[n]);
      ys[n] = of(alpha, n) * products[n] + scaled_or_zero(of(beta, n), ys[n]);
      if constexpr (Fused) dots.parts[n] = dots.parts[n] + terms(widen(xs[n]), widen(ys[n]));
    }
    store_pack(y, i, j, ys);
    if (Fused && is_chained) {
      for (int n = 0; n < N; ++n) zs[n] = of(eta, n) * ys[n] + scaled_or_zero(of(delta, n), zs[n]);
      store_pack(z, i, j, zs);
    }
  }

  constexpr index_t row_of_x(index_t i) const {
    const index_t run = y.rows() - extra_rows.size();
    return i < run ? row_offset + i : extra_rows[i - run];
  }

  static constexpr fused_dots<T> terms(wide_t<T> xi, wide_t<T> yi) {
    return {conj(xi) * yi, squared_magnitude(yi), squared_magnitude(xi)};
  }
};

template <scalar T>
bool reads_x(const epilogue<T>& steps) {
  return !steps.shift.is_zero() || steps.dot_xy.size() > 0 || steps.dot_xx.size() > 0;
}

/// Whether there is no more to do than alpha and beta.
template <scalar T>
bool only_scales(const epilogue<T>& steps) {
  return !reads_x(steps) && steps.dot_yy.size() == 0 && steps.z.empty();
}

/// Calls run(std::true_type) or run(std::false_type), for the variant of a kernel that is needed.
template <class T, class Run>
void with_fusion(const block_epilogue<T>& steps, Run run) {
  steps.is_fused() ? run(std::true_type()) : run(std::false_type());
}

/// Coefficients that are arrays on the host go into `frame`.
template <scalar T, class Backend>
block_epilogue<native_t<T>> epilogue_of(Backend on, scratch& frame, block_view<const T> x,
                                        block_view<T> y, const epilogue<T>& steps);

/// The epilogue as a pass of its own. Empty `products` stand for zeros.
template <class T, class Backend>
void finish_products(Backend on, in_block<T> products, const block_epilogue<T>& steps);

/// The dots alone, of a y that is already stored.
template <class T, class Backend>
void sum_dots(Backend on, const block_epilogue<T>& steps);

/// Calls run(on, kernel_steps) with the queue's back end and the epilogue in the kernels' form.
template <scalar T, class Run>
void with_epilogue(queue& q, block_view<const T> x, block_view<T> y, const epilogue<T>& steps,
                   Run run) {
  if (y.cols() == 0) return;
  dispatch(q, [&](auto on) {
    scratch frame(q);
    run(on.unless(steps.skip), epilogue_of(on, frame, x, y, steps));
  });
}

}  // namespace krylite::detail
