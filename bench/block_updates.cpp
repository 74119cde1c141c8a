// The element-wise cases, each beside every sensible way to compose it from cuBLAS.
#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <curand.h>

#include "block_cases.hpp"
#include "cuda_tools.hpp"
#include "runtime/portable.hpp"
#include "sparse_peers.hpp"

namespace krylite::bench {
namespace {

constexpr auto plain = CUBLAS_OP_N;

/// The sampled operands, as they are before a call.
template <scalar T>
struct samples {
  block_case<T>& c;
  const block<T> X = c.sample(c.X.view()), Z = c.sample(c.Z.view());
  const block<T> Y = (c.reset(), c.sample(c.Y.view()));

  /// Checks that Y now holds formula(j, x, y, z).
  template <class Formula>
  std::function<bool()> expect(Formula formula) const {
    return [=, this] {
      return c.holds(c.Y.view(), [&](index_t i, index_t j) {
        return formula(j, wide(X.view()(i, j)), wide(Y.view()(i, j)), wide(Z.view()(i, j)));
      });
    };
  }

  /// Checks that Y now holds a x + b y + c z, with a coefficient for each column.
  std::function<bool()> expect_sum(const std::vector<T>& a, const std::vector<T>& b,
                                   const std::vector<T>& d) const {
    return expect([=](index_t j, wide x, wide y, wide z) {
      return reference{wide(a[j]) * x} + reference{wide(b[j]) * y} + reference{wide(d[j]) * z};
    });
  }
};

/// Near 1 in size, so that repeated calls neither overflow nor vanish.
template <scalar T>
std::vector<T> coefficients(int count, double first) {
  std::vector<T> values(count);
  for (int j = 0; j < count; ++j)
    values[j] = static_cast<real_t<T>>((j % 2 == 0 ? 1 : -1) * (first - 1e-5 * j));
  return values;
}

peer then(const peer& first, const peer& second) {
  return {first.name + " + " + second.name, [=] {
            first.call();
            second.call();
          }};
}

template <scalar T>
void time_with_one_coefficient(block_case<T>& c, const samples<T>& before) {
  const auto& blas = c.blas.host_scalars;
  alignas(16) const T a = 0.75, b = -0.9999, d = 0.5;
  const int size = c.n * c.k;
  T *const x = c.X.data(), *const y = c.Y.data(), *const z = c.Z.data();
  const auto sum = [&](T of_x, T of_y, T of_z) {
    return before.expect_sum(std::vector(c.k, of_x), std::vector(c.k, of_y),
                             std::vector(c.k, of_z));
  };

  // geam likes a shape that is not skinny, and with no gaps any shape will do.
  const int m = size % 2000 == 0 ? 2000 : c.n;
  const peer geam{"geam", [&] { blas.geam(plain, plain, m, size / m, &a, x, m, &b, y, m, y, m); }};
  const peer scal{"scal", [&] { blas.scal(size, &b, y, 1); }};
  const peer add_x{"axpy", [&] { blas.axpy(size, &a, x, 1, y, 1); }};
  const peer add_z{"axpy", [&] { blas.axpy(size, &d, z, 1, y, 1); }};
  const peer dgmm{"dgmm", [&] { blas.dgmm(CUBLAS_SIDE_LEFT, size, 1, x, size, z, 1, y, size); }};

  c.compare("scale", {1, 1}, [&] { scale(c.q, b, c.Y); }, {scal}, sum(0, b, 0));
  c.compare("axpy", {2, 1}, [&] { axpy(c.q, a, c.X, c.Y); }, {add_x}, sum(a, 1, 0));
  c.compare(
      "axpby", {2, 1}, [&] { axpby(c.q, a, c.X, b, c.Y); }, {geam, then(scal, add_x)},
      sum(a, b, 0));
  c.compare(
      "axpbypcz", {3, 1}, [&] { axpbypcz(c.q, a, c.X, b, c.Y, d, c.Z); },
      {then(geam, add_z), then(then(scal, add_x), add_z)}, sum(a, b, d));
  c.compare(
      "multiply", {2, 1}, [&] { multiply_elements(c.q, b, c.X, c.Z, c.Y); }, {then(dgmm, scal)},
      before.expect([&](index_t, wide u, wide, wide w) { return reference{wide(b) * u * w}; }));
}

/// Y += source diag(factors) by cuBLAS. `diagonal` is the same factors as a matrix.
template <scalar T>
std::vector<peer> ways_to_add(block_case<T>& c, const T* source, const T* factors,
                              const T* diagonal) {
  const auto& blas = c.blas;
  const auto side = c.by_rows ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
  T* const y = c.Y.data();
  return {{"axpy each",
           [=, &c, &blas] {
             for (int j = 0; j < c.k; ++j) {
               blas.device_scalars.axpy(c.n, factors + j, source + j * c.across, c.down,
                                        y + j * c.across, c.down);
             }
           }},
          {"dgmm + axpy",
           [=, &c, &blas] {
             blas.host_scalars.dgmm(side, c.height, c.width, source, c.height, factors, 1,
                                    c.temporary.data(), c.height);
             blas.host_scalars.axpy(c.n * c.k, &c.one, c.temporary.data(), 1, y, 1);
           }},
          {"gemm", [=, &c] { c.gemm_tall(source, diagonal, c.one, y); }}};
}

template <scalar T>
void time_with_column_coefficients(block_case<T>& c, const samples<T>& before) {
  const auto on_host = std::array{coefficients<T>(c.k, 0.75), coefficients<T>(c.k, 0.9999),
                                  coefficients<T>(c.k, 0.5)};
  const vector<T> a(c.q, on_host[0]), b(c.q, on_host[1]), d(c.q, on_host[2]);
  const std::vector<T> zeros(c.k, 0), ones(c.k, 1);
  const auto as_diagonal = [&](const vector<T>& values) {
    block<T> matrix(c.q, c.k, c.k);
    copy(c.q, values, vector_view(c.q.location(), matrix.data(), c.k, c.k + 1));
    return matrix;
  };
  const block<T> A = as_diagonal(a), D = as_diagonal(d);
  const auto add_x = ways_to_add(c, c.X.data(), a.data(), A.data());
  const auto add_z = ways_to_add(c, c.Z.data(), d.data(), D.data());

  const auto& blas = c.blas.device_scalars;
  T* const y = c.Y.data();
  const peer scal{"scal", [&] { blas.scal(c.n, b.data(), y, 1); }};
  const peer dgmm{"dgmm", [&] {
                    blas.dgmm(c.by_rows ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT, c.height, c.width,
                              y, c.height, b.data(), 1, y, c.height);
                  }};
  const peer scale_y = c.k == 1 ? scal : dgmm;
  std::vector<peer> two_terms, three_terms;
  for (std::size_t way = 0; way < add_x.size(); ++way) {
    two_terms.push_back(then(scale_y, add_x[way]));
    three_terms.push_back(then(two_terms.back(), add_z[way]));
  }
  if (c.down == 1) {
    const int m = c.n % 2000 == 0 ? 2000 : c.n;
    two_terms.push_back({"geam each", [&, m] {
                           for (int j = 0; j < c.k; ++j) {
                             T* const column = y + j * c.across;
                             blas.geam(plain, plain, m, c.n / m, a.data() + j,
                                       c.X.data() + j * c.across, m, b.data() + j, column, m,
                                       column, m);
                           }
                         }});
    three_terms.push_back(then(two_terms.back(), add_z.front()));
  }

  c.compare(
      "scale each", {1, 1}, [&] { scale(c.q, b, c.Y); }, {scale_y},
      before.expect_sum(zeros, on_host[1], zeros));
  c.compare(
      "axpy each", {2, 1}, [&] { axpy(c.q, a, c.X, c.Y); }, add_x,
      before.expect_sum(on_host[0], ones, zeros));
  c.compare(
      "axpby each", {2, 1}, [&] { axpby(c.q, a, c.X, b, c.Y); }, two_terms,
      before.expect_sum(on_host[0], on_host[1], zeros));
  c.compare(
      "axpbypcz each", {3, 1}, [&] { axpbypcz(c.q, a, c.X, b, c.Y, d, c.Z); }, three_terms,
      before.expect_sum(on_host[0], on_host[1], on_host[2]));
}

void check_random(curandStatus_t status) {
  if (status != CURAND_STATUS_SUCCESS) throw std::runtime_error("cuRAND failed");
}

/// Uniform on (0, 1]; the peer is spared the shift.
template <scalar T>
peer curand_fill(block_case<T>& c) {
  static const auto generator = own(check_random, curandDestroyGenerator, curandCreateGenerator,
                                    CURAND_RNG_PSEUDO_PHILOX4_32_10);
  check_random(curandSetStream(generator.get(), c.q.stream()));
  return {"cuRAND Philox", [&] {
            const std::size_t count = (complex_scalar<T> ? 2UL : 1UL) * c.n * c.k;
            auto* const reals = reinterpret_cast<real_t<T>*>(c.Y.data());
            if constexpr (std::is_same_v<real_t<T>, float>) {
              check_random(curandGenerateUniform(generator.get(), reals, count));
            } else {
              check_random(curandGenerateUniformDouble(generator.get(), reals, count));
            }
          }};
}

template <scalar T>
void time_fills_and_copies(block_case<T>& c, const samples<T>& before) {
  const auto& blas = c.blas.host_scalars;
  const int size = c.n * c.k;
  T *const x = c.X.data(), *const y = c.Y.data();

  const T value = 0.3;
  const vector<T> value_on_device(c.q, 1, value);
  c.compare(
      "fill", {0, 1}, [&] { fill(c.q, value, c.Y); },
      {{"copy", [&] { blas.copy(size, value_on_device.data(), 0, y, 1); }}},
      before.expect([&](auto...) { return reference{value}; }));

  c.compare(
      "random", {0, 1}, [&] { fill_random(c.q, 4, c.Y); }, {curand_fill(c)},
      [&] {
        const block<T> got = c.sample(c.Y.view());
        const index_t count = got.rows() * got.cols();
        return std::equal(got.data(), got.data() + count, before.Y.data(),
                          [](T now, T old) { return now != old && std::abs(std::real(now)) <= 1; });
      });

  const block_view other_layout(c.q.location(), y, c.n, c.k,
                                c.by_rows ? layout::column_major : layout::row_major);
  std::vector<peer> transposes{{"geam", [&] {
                                  blas.geam(CUBLAS_OP_T, plain, c.width, c.height, &c.one, x,
                                            c.height, &c.zero, y, c.width, y, c.width);
                                }}};
  if (c.k == 1) transposes.push_back({"copy", [&] { blas.copy(size, x, 1, y, 1); }});
  c.compare(
      "change layout", {1, 1}, [&] { copy(c.q, c.X, other_layout); }, transposes,
      [&] {
        return c.holds(other_layout,
                       [&](index_t i, index_t j) { return reference{before.X.view()(i, j)}; });
      });
}

template <complex_scalar T>
void time_complex_parts(block_case<T>& c, const samples<T>& before) {
  using R = real_t<T>;
  const auto& blas = c.blas.on_parts;
  const int size = c.n * c.k;
  R *const x = reinterpret_cast<R*>(c.X.data()), *const y = reinterpret_cast<R*>(c.Y.data());

  const R minus_one = -1;
  c.compare(
      "conjugate", {1, 1}, [&] { conjugate(c.q, c.Y); },
      {{"scal", [&] { blas.scal(size, &minus_one, y + 1, 2); }}},
      before.expect([](index_t, wide, wide old, wide) { return reference{std::conj(old)}; }));

  const block_view re(c.q.location(), y, c.n, c.k, c.order),
      im(c.q.location(), y + size, c.n, c.k, c.order);
  const peer two_copies = then({"copy", [&] { blas.copy(size, x, 2, re.data(), 1); }},
                               {"copy", [&] { blas.copy(size, x + 1, 2, im.data(), 1); }});
  c.compare(
      "split", {1, 1}, [&] { split_complex(c.q, c.X, re, im); }, {two_copies},
      [&] {
        const auto old = before.X.view();
        return c.holds(re, [&](index_t i, index_t j) { return reference{old(i, j).real()}; }) &&
               c.holds(im, [&](index_t i, index_t j) { return reference{old(i, j).imag()}; });
      });
}

/// The rows are the points of a cube, and each of six peers needs a face.
template <scalar T>
void time_halo(block_case<T>& c) {
  if (!c.wants("halo")) return;
  const int side = static_cast<int>(std::cbrt(c.n));
  std::vector<std::vector<std::int32_t>> faces(6);
  std::vector<std::int32_t> positions;
  for (int face = 0; face < 6; ++face) {
    const int step = std::array{1, side, side * side}[face / 2];
    for (int point = 0; point < side * side; ++point) {
      faces[face].push_back(point % step + (point / step * side + face % 2 * (side - 1)) * step);
    }
    for (int j = 0; j < c.k; ++j) {
      for (const int i : faces[face]) positions.push_back(i * c.down + j * c.across);
    }
  }
  const halo_lists lists(c.q, faces);
  vector<std::int32_t> positions_on_device(c.q, positions);
  const vector_view<const T> x(c.q.location(), c.X.data(), c.n * c.k);
  const vector_view messages(c.q.location(), c.Y.data(), std::ssize(positions));

  const double share = static_cast<double>(lists.size()) / c.n;
  c.compare(
      "halo", {share, share}, [&] { pack_halo(c.q, lists, c.X, messages); },
      {cusparse_gather(c.q, x, positions_on_device, messages.data())},
      [&] {
        for (index_t at = messages.size() - 1; at >= 0; at -= messages.size() / 20 + 1) {
          if (to_host(c.q, messages.subvector(at, 1)) !=
              to_host(c.q, x.subvector(positions[at], 1)))
            return false;
        }
        return true;
      });
}

}  // namespace

template <scalar T>
void time_updates(block_case<T>& c) {
  const samples<T> before{c};
  time_with_one_coefficient(c, before);
  time_with_column_coefficients(c, before);
  time_fills_and_copies(c, before);
  if constexpr (complex_scalar<T>) time_complex_parts(c, before);
  time_halo(c);
}

void time_further_updates(block_case<double>& c) {
  const samples<double> before{c};
  const auto a = coefficients<double>(c.k, 0.75);
  const std::vector<double> zeros(c.k, 0), ones(c.k, 1);
  const auto add_columns = [&](const std::vector<double>& factors) {
    return peer{"axpy each", [&] {
                  for (int j = 0; j < c.k; ++j) {
                    if (factors[j] == 0) continue;
                    c.blas.host_scalars.axpy(c.n, &factors[j], c.X.data() + j * c.across, c.down,
                                             c.Y.data() + j * c.across, c.down);
                  }
                }};
  };
  c.compare(
      "axpy each from the host", {2, 1}, [&] { axpy(c.q, a, c.X, c.Y); }, {add_columns(a)},
      before.expect_sum(a, ones, zeros));

  std::vector<std::int32_t> even;
  std::vector<double> on_even = zeros;
  for (int j = 0; j < c.k; j += 2) {
    even.push_back(j);
    on_even[j] = a[0];
  }
  const selection chosen(c.q, even);
  const double share = static_cast<double>(chosen.size()) / c.k;
  c.compare(
      "axpy on even columns", {2 * share, share},
      [&] { axpy(c.q, a[0], select_columns(c.X, chosen), select_columns(c.Y, chosen)); },
      {add_columns(on_even)}, before.expect_sum(on_even, ones, zeros));
}

KRYLITE_INSTANTIATE(time_updates);

}  // namespace krylite::bench
