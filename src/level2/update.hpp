// The canonical case of every rank update.
#pragma once

#include <array>

#include "level2/stored_matrix.hpp"
#include "runtime/backend.hpp"
#include "runtime/factor.hpp"

namespace krylite::detail {

/// alpha left right^T, with any of the three conjugated.
template <class T>
struct outer_term {
  struct side {
    vector_view<const T> values;
    conjugation elements;

    constexpr T operator[](index_t k) const { return conj_if(elements, values[k]); }
  };

  conjugation of_alpha;
  side left;
  side right;
};

/// Adds one term or two to the stored elements of a column-major A.
template <class T>
struct rank_update {
  stored_matrix<T> A;
  bool has_real_diagonal;
  int rank;
  std::array<outer_term<T>, 2> terms;
  /// A Hermitian update of rank one has a real alpha. The other of these two is 1.
  factor<T> alpha{1, nullptr};
  factor<part_t<T>> real_alpha{1, nullptr};

  constexpr T coefficient_of(int term) const {
    return *real_alpha * conj_if(terms[term].of_alpha, *alpha);
  }
  constexpr bool does_nothing() const { return coefficient_of(0) == T{}; }
};

/// A has rows and columns.
template <scalar T, class Backend>
void run_update(Backend on, const rank_update<native_t<T>>& update);

}  // namespace krylite::detail
