// Factorises a packed matrix as L L^T by rank updates, and solves a system with the factor.
#include <cmath>
#include <iostream>
#include <vector>

#include <krylite/krylite.hpp>

namespace kl = krylite;

int main() {
  constexpr int n = 300;
  constexpr auto lower = kl::triangle::lower;
  constexpr auto stored = kl::diagonal::stored;
  kl::queue q;

  std::vector<double> columns;
  for (int j = 0; j < n; ++j) {
    for (int i = j; i < n; ++i) columns.push_back(1.0 / (1 + i - j));
  }
  kl::vector<double> elements(q, columns), ones(q, n, 1.0), x(q, n);
  const auto A = kl::packed_view(q.location(), elements.data(), n, lower);
  kl::symmetric_matrix_vector_product(q, A, lower, ones, x);

  // What follows a column of a packed lower triangle is again such a triangle.
  for (int size = n, first = 0; size > 0; first += size--) {
    const auto column = elements.view().subvector(first, size);
    kl::scale(q, 1 / std::sqrt(kl::to_host(q, column.subvector(0, 1))[0]), column);
    const auto rest = kl::packed_view(q.location(), column.data() + size, size - 1, lower);
    kl::symmetric_matrix_rank_1_update(q, -1, column.subvector(1, size - 1), rest, lower);
  }

  kl::triangular_matrix_vector_solve(q, A, lower, stored, x);
  kl::triangular_matrix_vector_solve(q, kl::transposed(A), kl::triangle::upper, stored, x);
  kl::axpy(q, -1, ones, x);
  const double error = kl::vector_two_norm(q, x);
  std::cout << "solved to " << error << '\n';
  return error < 1e-11 ? 0 : 1;
}
