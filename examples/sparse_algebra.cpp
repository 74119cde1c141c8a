// Squares the matrix I + t A for several t, and finds the two patterns only once.
#include <cmath>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <vector>

#include <krylite/krylite.hpp>

namespace kl = krylite;

int main() {
  kl::queue q;
  const auto A = kl::generate<double>(q, "poisson3d", 20);
  std::vector<std::int32_t> counting(A.rows());
  std::iota(counting.begin(), counting.end(), 0);
  const kl::vector<std::int32_t> indices(q, counting);
  const kl::vector<double> ones(q, A.rows(), 1.0);
  const auto identity =
      kl::assemble(q, kl::triplets<double>{A.rows(), A.cols(), indices, indices, ones});

  kl::sparse_sum<double> step(q, 1, identity, 1, A);
  kl::sparse_product<double> square(q, 1, step.matrix(), step.matrix());
  std::cout << A.nnz() << " entries become " << square.matrix().nnz() << '\n';

  double norm = 0;
  for (const double t : {0.5, 0.1, 0.0}) {
    step.update(q, 1, identity, t, A);
    square.update(q, 1, step.matrix(), step.matrix());
    norm = kl::vector_two_norm(q, square.matrix().values());
    std::cout << "t = " << t << ": the Frobenius norm is " << norm << '\n';
  }
  return std::abs(norm - kl::vector_two_norm(q, ones)) < 1e-10 ? 0 : 1;
}
