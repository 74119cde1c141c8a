// The canonical case of every triangular solve.
#pragma once

#include <algorithm>
#include <limits>

#include "level2/stored_matrix.hpp"
#include "runtime/backend.hpp"

namespace krylite::detail {

/// Division by an element of the diagonal, as a multiplication: the rows of a substitution wait for
/// each other, and a division takes ten times as long. Where the reciprocal would overflow, both
/// sides are first scaled by a power of two.
template <class T>
struct pivot {
  using part = part_t<T>;

  part scale = 1;
  T inverse = 1;

  constexpr T divide(T residual) const {
    if (scale != 1) [[unlikely]]
      residual = scale * residual;
    return residual * inverse;
  }

  static constexpr pivot of(T d) {
    const part size = std::max(magnitude(real(d)), magnitude(imag(d)));
    const bool is_subnormal = size < std::numeric_limits<part>::min();
    const part scale = is_subnormal ? 1 / std::numeric_limits<part>::epsilon() : 1;
    if constexpr (real_scalar<T>) {
      return {scale, 1 / (scale * d)};
    } else {
      const part shrink = 1 / (scale * size);
      const T near_one = shrink * (scale * d);
      return {scale, shrink / squared_magnitude(near_one) * conj(near_one)};
    }
  }
};

/// (A + diagonal) x = b, where A is strictly triangular and x may be b. If A is conjugated, kernels
/// use it as it is stored and solve for conj(x).
template <class T>
struct triangular_system {
  stored_matrix<const T> A;
  diagonal kind;
  vector_view<const T> b;
  vector_view<T> x;

  constexpr index_t size() const { return A.rows(); }
  constexpr bool is_lower() const { return A.above < 0; }

  constexpr T right_side(index_t i) const { return conj_if(A.elements, b[i]); }
  constexpr void set_solution(index_t i, T value) const { x[i] = conj_if(A.elements, value); }

  constexpr pivot<T> pivot_of(index_t i) const {
    return kind == diagonal::unit ? pivot<T>{} : pivot<T>::of(A.stored(i, i));
  }

  /// An upper system is a lower one when numbered from the end.
  triangular_system as_lower() const {
    const auto reversed = []<class U>(vector_view<U> v) {
      return vector_view<U>(v.location(), &v[v.size() - 1], v.size(), -v.stride());
    };
    return is_lower() ? *this : triangular_system{A.reversed(), kind, reversed(b), reversed(x)};
  }
};

/// The system is not empty.
template <scalar T, class Backend>
void run_solve(Backend on, const triangular_system<native_t<T>>& system);

}  // namespace krylite::detail
