// Multiplies by a triangular band matrix and solves with it, through LAMA's interface.
#include <iostream>

#include <krylite/krylite.hpp>
#include <krylite/lama.hpp>

namespace kl = krylite;
using namespace lama;

int main() {
  constexpr IndexType n = 10'000, k = 3;
  kl::queue& q = getDefaultQueue();
  kl::vector<double> A(q, (k + 1) * n, 0.125), x(q, n, 1.0), ones(q, n, 1.0);

  CUDAStreamSyncToken token;
  CUDABLAS2::tbmv(CblasColMajor, CblasLower, CblasNoTrans, CblasUnit, n, k, A.data(), k + 1,
                  x.data(), 1, &token);
  CUDABLAS2::tbsv(CblasColMajor, CblasLower, CblasNoTrans, CblasUnit, n, k, A.data(), k + 1,
                  x.data(), 1, &token);
  token.wait();

  kl::axpy(q, -1, ones, x);
  const double error = kl::vector_two_norm(q, x);
  std::cout << "back to " << error << " on " << q.device_name() << '\n';
  return error < 1e-12 ? 0 : 1;
}
