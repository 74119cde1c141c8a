// Dots and norms, with their results left on the device on both sides.
#include "block_cases.hpp"
#include "runtime/portable.hpp"

namespace krylite::bench {
namespace {

/// The results go to the start of Y, which each call finds overwritten.
template <class U, scalar T>
vector_view<U> results_of(block_case<T>& c) {
  return {c.q.location(), reinterpret_cast<U*>(c.Y.data()), c.k};
}

/// Checks the first and the last result.
template <class U, scalar T, class Want>
std::function<bool()> expect_ends(block_case<T>& c, vector_view<U> result, Want want) {
  return [&c, result, first = want(0), last = want(c.k - 1)] {
    const std::vector<U> got = to_host(c.q, result);
    return matches(got.front(), first) && matches(got.back(), last);
  };
}

template <scalar T>
void time_column_dots(block_case<T>& c) {
  if (!c.wants("dots") && !c.wants("pairs")) return;
  const vector_view<T> result = results_of<T>(c);
  const T *const x = c.X.data(), *const z = c.Z.data();
  const auto check = expect_ends(
      c, result, [&](int j) { return c.dot(c.X.view().column(j), c.Z.view().column(j)); });

  const peer each{"dot each", [&] {
                    for (int j = 0; j < c.k; ++j) {
                      c.blas.device_scalars.dotc(c.n, x + j * c.across, c.down, z + j * c.across,
                                                 c.down, &result[j]);
                    }
                  }};
  std::vector<peer> peers{each, {"gemm + copy", [&] {
                                   c.gemm_gram(x, z, c.temporary.data());
                                   c.blas.host_scalars.copy(c.k, c.temporary.data(), c.k + 1,
                                                            result.data(), 1);
                                 }}};
  if (!c.by_rows) {
    peers.push_back({"batched gemv", [&] {
                       c.blas.host_scalars.gemv_batched(CUBLAS_OP_C, c.n, 1, &c.one, x, c.n, c.n, z,
                                                        1, c.n, &c.zero, result.data(), 1, 1, c.k);
                     }});
  }
  c.compare("dots", {2}, [&] { dotc(c.q, c.X, c.Z, result); }, peers, check);

  // Pairs are separate vectors: they have no layout, and the peer knows no stride between them.
  if (c.by_rows) return;
  std::vector<vector_pair<T>> pairs(c.k);
  for (int j = 0; j < c.k; ++j) pairs[j] = {c.X.view().column(j), c.Z.view().column(j)};
  c.compare("pairs", {2}, [&] { dotc_pairs(c.q, pairs, result); }, {each}, check);
}

template <scalar T>
void time_norms(block_case<T>& c) {
  if (!c.wants("norms")) return;
  const auto result = results_of<real_t<T>>(c);
  const peer each{"nrm2 each", [&] {
                    for (int j = 0; j < c.k; ++j) {
                      c.blas.device_scalars.nrm2(c.n, c.X.data() + j * c.across, c.down,
                                                 &result[j]);
                    }
                  }};
  c.compare(
      "norms", {1}, [&] { vector_two_norm(c.q, c.X, result); }, {each},
      expect_ends(c, result, [&](int j) {
        const auto x = c.X.view().column(j);
        return reference{std::sqrt(c.dot(x, x).value)};
      }));
}

template <scalar T>
void time_multi_dot(block_case<T>& c) {
  if (!c.wants("multi-dot")) return;
  const auto& blas = c.blas.host_scalars;
  const vector_view<T> result = results_of<T>(c);
  const vector_view<const T> w(c.q.location(), c.Z.data(), c.n);
  const T* const x = c.X.data();

  const auto gemv = [&](const T* operand) {
    blas.gemv(c.by_rows ? CUBLAS_OP_N : CUBLAS_OP_C, c.height, c.width, &c.one, x, c.height,
              operand, 1, &c.zero, result.data(), 1);
  };
  std::vector<peer> peers{{"dot each", [&] {
                             for (int j = 0; j < c.k; ++j)
                               c.blas.device_scalars.dotc(c.n, x + j * c.across, c.down, w.data(),
                                                          1, &result[j]);
                           }}};
  if (real_scalar<T> || !c.by_rows) {
    peers.push_back({"gemv", [&] { gemv(w.data()); }});
    peers.push_back({"gemm", [&] {
                       blas.gemm(c.by_rows ? CUBLAS_OP_N : CUBLAS_OP_C, CUBLAS_OP_N, c.k, 1, c.n,
                                 &c.one, x, c.height, w.data(), c.n, &c.zero, result.data(), c.k);
                     }});
  } else {
    // gemv cannot conjugate without transposing, so w and the result are conjugated instead.
    peers.push_back({"copy + scal + gemv", [&] {
                       T* const conjugated = c.temporary.data();
                       const real_t<T> minus_one = -1;
                       blas.copy(c.n, w.data(), 1, conjugated, 1);
                       c.blas.on_parts.scal(c.n, &minus_one,
                                            reinterpret_cast<real_t<T>*>(conjugated) + 1, 2);
                       gemv(conjugated);
                       c.blas.on_parts.scal(c.k, &minus_one,
                                            reinterpret_cast<real_t<T>*>(result.data()) + 1, 2);
                     }});
  }
  c.compare(
      "multi-dot", {1 + 1.0 / c.k}, [&] { inner_products(c.q, c.X, w, result); }, peers,
      expect_ends(c, result, [&](int j) { return c.dot(c.X.view().column(j), w); }));
}

}  // namespace

template <scalar T>
void time_reductions(block_case<T>& c) {
  time_column_dots(c);
  time_norms(c);
  time_multi_dot(c);
}

KRYLITE_INSTANTIATE(time_reductions);

}  // namespace krylite::bench
