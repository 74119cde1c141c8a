// Sparse sums and products in extended precision.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>

#include "host_matrix.hpp"

namespace krylite::test {

/// Collects one row at a time.
class reference_matrix {
 public:
  explicit reference_matrix(index_t cols) : cols_(cols) {}

  template <class T>
  void add_row_of(const host_matrix<T>& X, index_t i, exact weight) {
    for (int k = X.offsets[i]; k < X.offsets[i + 1]; ++k) {
      row_[X.columns[k]].add(weight * exact(X.values[k]));
    }
    most_terms_ = std::max(most_terms_, ++terms_);
  }

  void end_row() {
    for (const auto& [column, sum] : row_) columns_.push_back(column);
    const std::span added = std::span(columns_).subspan(offsets_.back());
    std::ranges::sort(added);
    for (const int column : added) values_.push_back(row_.extract(column).mapped());
    offsets_.push_back(static_cast<int>(columns_.size()));
    terms_ = 0;
  }

  template <class T>
  testing::AssertionResult matches(queue& q, const csr<T>& matrix) const {
    const host_matrix<T> C = fetch(q, matrix);
    if (C.cols != cols_) return testing::AssertionFailure() << "there are " << C.cols << " columns";
    if (C.offsets != offsets_) return testing::AssertionFailure() << "the offsets differ";
    if (C.columns != columns_) return testing::AssertionFailure() << "the columns differ";
    return near(C.values, values_, 16 + 2 * std::sqrt(most_terms_));
  }

 private:
  index_t cols_;
  std::vector<std::int32_t> offsets_{0};
  std::vector<std::int32_t> columns_;
  std::vector<expected> values_;
  std::unordered_map<int, expected> row_;
  int terms_ = 0;
  int most_terms_ = 0;
};

template <class T>
reference_matrix product_of(exact alpha, const host_matrix<T>& A, const host_matrix<T>& B) {
  reference_matrix C(B.cols);
  for (index_t i = 0; i < A.rows(); ++i) {
    for (int k = A.offsets[i]; k < A.offsets[i + 1]; ++k) {
      C.add_row_of(B, A.columns[k], alpha * exact(A.values[k]));
    }
    C.end_row();
  }
  return C;
}

template <class T>
reference_matrix sum_of(exact alpha, const host_matrix<T>& A, exact beta, const host_matrix<T>& B) {
  reference_matrix C(A.cols);
  for (index_t i = 0; i < A.rows(); ++i) {
    C.add_row_of(A, i, alpha);
    C.add_row_of(B, i, beta);
    C.end_row();
  }
  return C;
}

template <class T>
host_matrix<T> ones(int rows, int cols) {
  host_matrix<T> A{cols};
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < cols; ++j) A.add(j, 1);
    A.end_row();
  }
  return A;
}

/// With each row sorted, and all but the first of any duplicates dropped.
template <class T>
host_matrix<T> in_order(const host_matrix<T>& A) {
  host_matrix<T> result{A.cols};
  for (index_t i = 0; i < A.rows(); ++i) {
    std::map<int, T> row;
    for (int k = A.offsets[i]; k < A.offsets[i + 1]; ++k) row.emplace(A.columns[k], A.values[k]);
    for (const auto& [column, value] : row) result.add(column, value);
    result.end_row();
  }
  return result;
}

/// Copies of the rows of A, and then some empty ones.
template <class T>
host_matrix<T> stacked(const host_matrix<T>& A, index_t copies, index_t empty_rows) {
  host_matrix<T> result{A.cols};
  for (index_t i = 0; i < copies * A.rows(); ++i) {
    for (int k = A.offsets[i % A.rows()]; k < A.offsets[i % A.rows() + 1]; ++k) {
      result.add(A.columns[k], A.values[k]);
    }
    result.end_row();
  }
  for (index_t i = 0; i < empty_rows; ++i) result.end_row();
  return result;
}

template <class T>
host_matrix<T> with_new_values(host_matrix<T> A) {
  A.values = random_values<T>(std::ssize(A.values), 99);
  return A;
}

}  // namespace krylite::test
