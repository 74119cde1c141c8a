// Multiplies a program's own CSR arrays: first where they are, then on the GPU with a fused dot.
#include <iostream>
#include <vector>

#include <krylite/krylite.hpp>

namespace kl = krylite;

int main() {
  const std::vector<int> offsets{0, 2, 3};
  const std::vector<int> columns{0, 1, 1};
  const std::vector<double> values{1, 2, 3};
  const std::vector<double> x{1, 10};
  std::vector<double> y(2);

  kl::queue cpu(kl::device::cpu());
  const kl::csr_view A(kl::device::cpu(), 2, 2, 3, offsets.data(), columns.data(), values.data());
  kl::validate(cpu, A);
  kl::multiply(cpu, A, x, y);

  kl::queue q;
  const kl::csr_matrix<double> B(q, A);
  kl::vector<double> u(q, x), v(q, y), uv(q, 1);
  kl::multiply(q, B, u, v, {.alpha = 2, .beta = -1, .dot_xy = uv});  // v = 2 B u - v, and u.v

  const double dot = kl::to_host(q, uv)[0];
  std::cout << "y = (" << y[0] << ", " << y[1] << "), u.v = " << dot << '\n';
  return dot == 321 ? 0 : 1;
}
