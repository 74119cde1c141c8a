// Converts a matrix to SELL-C-sigma, and takes one Chebyshev step on eight vectors with it.
#include <iostream>

#include <krylite/krylite.hpp>

namespace kl = krylite;

int main() {
  kl::queue q;
  const auto A = kl::generate<double>(q, "poisson3d", 20);
  const kl::padded_matrix<double> sell(q, A, kl::padded_format::sell_c_sigma());
  std::cout << A.nnz() << " entries take " << sell.size() << " elements\n";

  kl::block<double> X(q, A.rows(), 8, kl::layout::row_major);
  kl::block<double> Y(q, A.rows(), 8, kl::layout::row_major);
  kl::vector<double> xx(q, 8), xy(q, 8);
  kl::fill_random(q, 1, X);

  // The eigenvalues lie between 0 and 12, which (A - 6) / 6 maps to between -1 and 1.
  kl::multiply(q, sell, X, Y, {.alpha = 1.0 / 6, .shift = 6, .dot_xy = xy, .dot_xx = xx});
  const double moment = kl::to_host(q, xy)[0] / kl::to_host(q, xx)[0];
  std::cout << "the first vector's moment is " << moment << '\n';
  return moment > -1 && moment < 1 ? 0 : 1;
}
