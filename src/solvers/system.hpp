// What any Krylov method needs of A x = b: the preconditioner, sums over all ranks, and true
// residuals. For portable sources.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <krylite/dense.hpp>
#include <krylite/solve.hpp>

#include "runtime/parallel.hpp"
#include "runtime/sums.hpp"

namespace krylite::detail {

/// The norms of a vector r and of its preconditioned form M r.
struct norm_pair {
  double plain = 0;
  double scaled = 0;

  constexpr double larger() const { return std::max(plain, scaled); }
  constexpr bool is_finite() const { return detail::is_finite(plain) && detail::is_finite(scaled); }
};

struct square_sum_pair {
  square_sum plain;
  square_sum scaled;

  friend constexpr square_sum_pair operator+(square_sum_pair a, square_sum_pair b) {
    return {a.plain + b.plain, a.scaled + b.scaled};
  }
};

/// M, which is diagonal and positive. Without weights it is the identity.
template <class R>
struct diagonal_scaling {
  const R* weights = nullptr;

  constexpr R operator[](index_t i) const { return weights != nullptr ? weights[i] : R{1}; }
};

template <scalar T, class Backend>
class linear_system {
 public:
  using real_type = real_t<T>;

  linear_system(Backend where, const linear_operator<T>& matrix, vector_view<const T> rhs)
      : on(where), A(matrix), b(rhs) {}

  /// Sets M to the inverse magnitude of the diagonal, and to 1 where that is not a normal number.
  void use_jacobi(vector_view<T> work) {
    if (!A.diagonal(on.q, work)) return;
    weights_ = buffer<real_type>(on.q, b.size());
    for_each(on, b.size(), [d = native(work), weight = weights_.data()] KRYLITE_DEVICE(index_t i) {
      const auto inverse = static_cast<real_type>(1 / square_sum::of(d[i]).root());
      weight[i] = inverse > 0 && is_finite(inverse) ? inverse : 1;
    });
  }

  diagonal_scaling<real_type> scaling() const { return {weights_.data()}; }

  /// Like `reduce`, over the rows of all ranks. A Sum consists of doubles.
  template <class Sum, class Term, class Finish>
  void sum(Backend when, Term term, Finish finish) const {
    if (!A.distributed()) return reduce<Sum>(when, b.size(), term, finish);
    scratch frame(on.q);
    Sum* const total = frame.take<Sum>(1).data();
    reduce<Sum>(when, b.size(), term, [=] KRYLITE_DEVICE(Sum local) { *total = local; });
    A.sum_over_ranks(
        on.q, {on.q.location(), reinterpret_cast<double*>(total), sizeof(Sum) / sizeof(double)});
    once(when, [=] KRYLITE_DEVICE() { finish(*total); });
  }

  /// Waits.
  norm_pair norms(vector_view<const T> vector) const {
    scratch frame(on.q);
    norm_pair* const result = frame.take<norm_pair>(1).data();
    sum<square_sum_pair>(
        on,
        [r = native(vector), M = scaling()] KRYLITE_DEVICE(index_t i) {
          return square_sum_pair{square_sum::of(r[i]), square_sum::of(widen(M[i]) * widen(r[i]))};
        },
        [=] KRYLITE_DEVICE(square_sum_pair s) { *result = {s.plain.root(), s.scaled.root()}; });
    return read_back(on.q, result);
  }

  /// Sets r = b - A x and returns its norms. Waits.
  norm_pair residual(vector_view<const T> x, vector_view<T> r) const {
    krylite::copy(on.q, b, r);
    multiply(on.q, A, x, r, {.alpha = -1, .beta = 1});
    return norms(r);
  }

  const Backend on;
  const linear_operator<T>& A;
  const vector_view<const T> b;

 private:
  buffer<real_type> weights_;
};

}  // namespace krylite::detail
