// A row of a sparse product or sum is a sum of terms, each of them a row of an operand times a
// weight. Kernels see either job as a source of terms:
//
//   rows(), cols()                the shape of the result
//   of_row(i)                     the numbers of the terms of row i
//   [k], row_of_b(k)              term k, and the row that it is taken from
//   from(k)                       the same numbered from the start k of a row, for cheaper indices
//   mean_terms(), mean_length()   of a row, and of a term
//
// With void for the number type, as from pattern(), there are only the columns.
#pragma once

#include <cstdint>
#include <type_traits>

#include "runtime/factor.hpp"
#include "runtime/interval.hpp"
#include "sparse/csr/arrays.hpp"

namespace krylite::detail {

/// One entry of a term, to be added to the result.
template <class T>
struct contribution {
  int column;
  T weight;
  T value;
};

template <>
struct contribution<void> {
  int column;
};

/// Tells nvcc where an address points that has been through shared memory.
template <class T>
constexpr T from_global(const T* element) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(element));
#endif
  return *element;
}

/// Points at a term's entries.
template <class T>
struct entry_cursor {
  const T* values;
  T weight;
  const std::int32_t* columns;

  constexpr contribution<T> operator[](index_t p) const {
    return {from_global(columns + p), weight, from_global(values + p)};
  }
  constexpr entry_cursor operator+(index_t p) const { return {values + p, weight, columns + p}; }
};

template <>
struct entry_cursor<void> {
  const std::int32_t* columns;

  constexpr contribution<void> operator[](index_t p) const { return {from_global(columns + p)}; }
  constexpr entry_cursor operator+(index_t p) const { return {columns + p}; }
};

template <class T>
struct term {
  entry_cursor<T> entries;
  index_t length;
};

/// The entries of a row. An empty matrix may have no offsets.
template <class T>
constexpr interval entries_of(const csr_arrays<T>& A, index_t i) {
  return A.nnz == 0 ? interval{0, 0} : interval{A.offsets[i], A.offsets[i + 1]};
}

template <class T>
constexpr csr_arrays<void> without_values(const csr_arrays<T>& A) {
  return {A.rows, A.cols, A.nnz, A.offsets, A.columns, nullptr};
}

template <class T>
double per_row(const csr_arrays<T>& A) {
  return static_cast<double>(A.nnz) / static_cast<double>(A.rows);
}

template <class T>
using factor_for = factor<std::conditional_t<std::is_void_v<T>, char, T>>;

/// alpha A B, where both have entries. Entry (i, j) of A gives row i a term: row j of B.
template <class T>
struct product_terms {
  using number = T;

  csr_arrays<T> A;
  csr_arrays<T> B;
  factor_for<T> alpha{};

  constexpr index_t rows() const { return A.rows; }
  constexpr index_t cols() const { return B.cols; }
  constexpr interval of_row(index_t i) const { return {A.offsets[i], A.offsets[i + 1]}; }

  constexpr product_terms from(index_t k) const {
    product_terms rest = *this;
    rest.A.columns += k;
    if constexpr (!std::is_void_v<T>) rest.A.values += k;
    return rest;
  }

  constexpr term<T> operator[](index_t k) const {
    const index_t j = row_of_b(k);
    const index_t first = B.offsets[j], end = B.offsets[j + 1];
    if constexpr (std::is_void_v<T>) {
      return {{B.columns + first}, end - first};
    } else {
      return {{B.values + first, *alpha * A.values[k], B.columns + first}, end - first};
    }
  }

  constexpr int row_of_b(index_t k) const { return A.columns[k]; }
  constexpr product_terms<void> pattern() const { return {without_values(A), without_values(B)}; }
  double mean_terms() const { return per_row(A); }
  double mean_length() const { return per_row(B); }
};

/// alpha A + beta B. Row i has two terms: row i of each.
template <class T>
struct sum_terms {
  using number = T;

  csr_arrays<T> A;
  csr_arrays<T> B;
  factor_for<T> alpha{};
  factor_for<T> beta{};
  index_t first_row = 0;

  constexpr index_t rows() const { return A.rows; }
  constexpr index_t cols() const { return A.cols; }
  constexpr interval of_row(index_t i) const { return interval::at(2 * i, 2); }

  constexpr sum_terms from(index_t k) const { return {A, B, alpha, beta, k / 2}; }

  constexpr term<T> operator[](index_t k) const {
    const csr_arrays<T> X = k % 2 == 0 ? A : B;
    const auto [first, end] = entries_of(X, first_row + k / 2);
    if constexpr (std::is_void_v<T>) {
      return {{X.columns + first}, end - first};
    } else {
      return {{X.values + first, k % 2 == 0 ? *alpha : *beta, X.columns + first}, end - first};
    }
  }

  constexpr int row_of_b(index_t k) const { return static_cast<int>(first_row + k / 2); }
  constexpr sum_terms<void> pattern() const { return {without_values(A), without_values(B)}; }
  double mean_terms() const { return 2; }
  double mean_length() const { return (per_row(A) + per_row(B)) / 2; }
};

}  // namespace krylite::detail
