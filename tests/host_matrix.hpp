// Sparse matrices in plain host arrays, and the reference product.
#pragma once

#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "support.hpp"

namespace krylite::test {

template <class T>
struct host_matrix {
  index_t cols = 0;
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> columns{};
  std::vector<T> values{};

  index_t rows() const { return std::ssize(offsets) - 1; }

  void add(int column, T value) {
    columns.push_back(column);
    values.push_back(value);
  }
  void end_row() { offsets.push_back(static_cast<std::int32_t>(columns.size())); }

  csr_view<T> view() const {
    return {device::cpu(),  rows(),         cols,         std::ssize(values),
            offsets.data(), columns.data(), values.data()};
  }

  csr_matrix<T> on(queue& q) const { return {q, view()}; }

  csr_matrix<T> with_wide_offsets(queue& q) const {
    const std::vector<std::int64_t> wide(offsets.begin(), offsets.end());
    return {q, csr_view(device::cpu(), rows(), cols, std::ssize(values), wide.data(),
                        columns.data(), values.data())};
  }

  std::vector<expected> times(const std::vector<T>& x) const {
    std::vector<expected> y(rows());
    for (index_t i = 0; i < rows(); ++i) {
      for (int k = offsets[i]; k < offsets[i + 1]; ++k)
        y[i].add(exact(values[k]) * exact(x[columns[k]]));
    }
    return y;
  }

  /// Of each column of x, which is column-major.
  std::vector<expected> times(const std::vector<T>& x, index_t vectors) const {
    std::vector<expected> all;
    for (index_t j = 0; j < vectors; ++j) {
      const auto y = times({x.begin() + j * cols, x.begin() + (j + 1) * cols});
      all.insert(all.end(), y.begin(), y.end());
    }
    return all;
  }

  host_matrix transpose(conjugation elements = conjugation::none) const {
    std::vector<std::vector<std::pair<int, T>>> lines(cols);
    for (int i = 0; i < rows(); ++i) {
      for (int k = offsets[i]; k < offsets[i + 1]; ++k)
        lines[columns[k]].emplace_back(i, values[k]);
    }
    const double sign = elements == conjugation::none ? 1 : -1;
    host_matrix result{rows()};
    for (const auto& line : lines) {
      for (const auto& [i, a] : line) result.add(i, number<T>(std::real(a), sign * std::imag(a)));
      result.end_row();
    }
    return result;
  }

  /// Row by row.
  std::vector<T> dense() const {
    std::vector<T> all(rows() * cols);
    for (index_t i = 0; i < rows(); ++i) {
      for (int k = offsets[i]; k < offsets[i + 1]; ++k) all[i * cols + columns[k]] += values[k];
    }
    return all;
  }

  bool operator==(const host_matrix&) const = default;
};

template <class T>
host_matrix<T> fetch(queue& q, const csr<T>& matrix) {
  const csr_matrix<T> A = to_host(q, matrix);
  host_matrix<T> result{A.cols(), {0}, to_host(q, A.columns()), to_host(q, A.values())};
  for (index_t i = 1; i <= A.rows(); ++i)
    result.offsets.push_back(static_cast<int>(A.offsets()[i]));
  return result;
}

/// Columns are unsorted and may repeat.
template <class T>
host_matrix<T> random_matrix(const std::vector<int>& row_lengths, int cols, unsigned seed = 1) {
  host_matrix<T> A{cols};
  std::partial_sum(row_lengths.begin(), row_lengths.end(), std::back_inserter(A.offsets));
  A.values = random_values<T>(A.offsets.back(), seed);
  std::mt19937 engine(seed);
  A.columns.resize(A.values.size());
  for (std::int32_t& column : A.columns) column = static_cast<int>(engine() % cols);
  return A;
}

/// Mostly short rows, with empty ones and a few of thousands of entries.
inline std::vector<int> skewed_lengths(int rows, unsigned seed) {
  std::mt19937 engine(seed);
  std::vector<int> lengths(rows);
  for (int& length : lengths) length = static_cast<int>(20'000 / (1 + engine() % 30'000));
  lengths[rows / 3] = 40'000;
  return lengths;
}

/// The (-1, 2, -1) matrix.
template <class T>
host_matrix<T> second_difference(int n) {
  host_matrix<T> A{n};
  for (int i = 0; i < n; ++i) {
    for (int j = std::max(i - 1, 0); j <= std::min(i + 1, n - 1); ++j)
      A.add(j, number<T>(i == j ? 2 : -1));
    A.end_row();
  }
  return A;
}

}  // namespace krylite::test
