// Solves A x = ones for a Matrix Market file, or for a generated matrix.
#include <iostream>

#include <krylite/krylite.hpp>

namespace kl = krylite;

int main(int argc, char** argv) {
  kl::queue q;  // GPU 0 if there is one, else the CPU
  const auto A =
      argc > 1 ? kl::read_csr<double>(q, argv[1]) : kl::generate<double>(q, "poisson3d", 30);

  kl::vector<double> b(q, A.rows(), 1.0), x(q, A.cols(), 0.0);
  const kl::solve_result result = kl::cg(q, A, b, x, {.tolerance = 1e-8});

  std::cout << to_string(result.reason) << " after " << result.iterations << " iterations on "
            << q.device_name() << ", residual " << result.residual << '\n';
  return result.converged() ? 0 : 1;
}
