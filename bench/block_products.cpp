// The tall-skinny products, with a square small matrix in the layout of the blocks.
#include "block_cases.hpp"
#include "runtime/portable.hpp"

namespace krylite::bench {
namespace {

template <scalar T>
void time_inner_products(block_case<T>& c) {
  if (!c.wants("V^H W")) return;
  const block_view C(c.q.location(), c.Y.data(), c.k, c.k, c.order);
  std::vector<peer> peers{{"gemm", [&] { c.gemm_gram(c.X.data(), c.Z.data(), C.data()); }}};
  if (c.k == 1) {
    peers.push_back(
        {"dot", [&] { c.blas.device_scalars.dotc(c.n, c.X.data(), 1, c.Z.data(), 1, C.data()); }});
  }
  const reference corner = c.dot(c.X.view().column(c.k - 1), c.Z.view().column(0));
  c.compare(
      "V^H W", {2}, [&] { inner_products(c.q, c.X, c.Z, C); }, peers,
      [&] { return matches(to_host(c.q, C)[c.k - 1], corner); });
}

/// Dense and orthogonal, so that repeated products keep their size.
template <scalar T>
std::vector<T> reflector(int k) {
  const double length_squared = k * (k + 1.0) * (2 * k + 1) / 6;
  std::vector<T> values(k * k);
  for (int e = 0; e < k * k; ++e) {
    const int i = e % k, j = e / k;
    values[e] = static_cast<real_t<T>>((i == j) - 2 * (i + 1) * (j + 1) / length_squared);
  }
  return values;
}

template <scalar T>
void time_products(block_case<T>& c) {
  const std::vector<T> values = reflector<T>(c.k);
  const block<T> C(c.q, block_view(device::cpu(), values.data(), c.k, c.k), c.order);
  const auto expect_product_of = [&](const block<T>& V) {
    return [&] {
      return c.holds(c.Y.view(), [&](index_t i, index_t j) {
        reference sum{};
        for (int m = 0; m < c.k; ++m) sum = sum + reference{V.view()(i, m) * values[m + j * c.k]};
        return sum;
      });
    };
  };
  c.reset();
  const block<T> X = c.sample(c.X.view()), Y = c.sample(c.Y.view());
  T *const x = c.X.data(), *const y = c.Y.data();

  std::vector<peer> apart{{"gemm", [&] { c.gemm_tall(x, C.data(), c.zero, y); }}};
  std::vector<peer> in_place{{"gemm + copy", [&] {
                                c.gemm_tall(y, C.data(), c.zero, c.temporary.data());
                                c.blas.host_scalars.copy(c.n * c.k, c.temporary.data(), 1, y, 1);
                              }}};
  if (c.k == 1) {
    const auto& blas = c.blas.device_scalars;
    apart.push_back(
        {"dgmm", [&] { blas.dgmm(CUBLAS_SIDE_RIGHT, c.n, 1, x, c.n, C.data(), 1, y, c.n); }});
    in_place.push_back({"scal", [&] { blas.scal(c.n, C.data(), y, 1); }});
  }
  c.compare("V C", {1, 1}, [&] { matrix_product(c.q, c.X, C, c.Y); }, apart, expect_product_of(X));
  c.compare(
      "V C in place", {1, 1}, [&] { matrix_product_in_place(c.q, c.Y, C); }, in_place,
      expect_product_of(Y));
}

}  // namespace

template <scalar T>
void time_tall_skinny(block_case<T>& c) {
  time_inner_products(c);
  time_products(c);
}

KRYLITE_INSTANTIATE(time_tall_skinny);

}  // namespace krylite::bench
