// Orthonormalises a random block by the Newton-Schulz iteration, without waiting for the device.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <vector>

#include <krylite/krylite.hpp>

namespace kl = krylite;

int main() {
  constexpr int n = 100'000, k = 8;
  kl::queue q;
  kl::block<double> V(q, n, k, kl::layout::row_major), C(q, k, k);
  kl::fill_random(q, 42, V);
  kl::scale(q, std::sqrt(12.0 / n), V);  // columns of about unit length

  for (int step = 0; step < 5; ++step) {
    kl::inner_products(q, V, V, C);
    kl::matrix_product_in_place(q, V, C, {.alpha = -0.5, .beta = 1.5});  // V = V (3 I - C) / 2
  }

  // Three of the columns against column 3 should give (0, 1, 0).
  const kl::selection chosen(q, {0, 3, 7});
  kl::vector<double> dots(q, 3);
  kl::inner_products(q, kl::select_columns(V, chosen), V.view().column(3), dots);
  const std::vector<double> d = kl::to_host(q, dots);
  const double error = std::max({std::abs(d[0]), std::abs(d[1] - 1), std::abs(d[2])});
  std::cout << "orthonormal to " << error << '\n';
  return error < 1e-13 ? 0 : 1;
}
