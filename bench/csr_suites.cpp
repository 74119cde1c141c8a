#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <random>
#include <set>

#include <fmt/core.h>

#include <krylite/krylite.hpp>

#include "sparse_peers.hpp"
#include "suites.hpp"

namespace krylite::bench {
namespace {

enum size_class { small, medium, large };

struct generated {
  const char* name;
  /// For about 0.3 M, 5 M and 60 M entries.
  std::array<index_t, 3> sizes;
};

constexpr std::array<generated, 9> matrices{{{"poisson3d", {35, 90, 200}},
                                             {"diffusion3d", {23, 58, 131}},
                                             {"convection3d", {35, 90, 205}},
                                             {"elasticity3d", {11, 28, 63}},
                                             {"mesh3d", {27, 67, 153}},
                                             {"fem3d", {13, 33, 74}},
                                             {"flow3d", {11, 27, 61}},
                                             {"graph", {1 << 14, 1 << 18, 1 << 22}},
                                             {"circuit", {52'000, 870'000, 10'400'000}}}};

template <scalar T>
std::vector<T> random_values(index_t n) {
  std::mt19937_64 engine(n);
  std::uniform_real_distribution<real_t<T>> draw(0.5, 1.5);
  std::vector<T> values(n);
  for (T& value : values) {
    value = draw(engine);
    if constexpr (complex_scalar<T>) value.imag(draw(engine));
  }
  return values;
}

/// Checks the last row, the longest, and about 2,000 others against extended precision.
template <scalar T>
bool is_product(const csr<T>& A, const std::vector<T>& x, const std::vector<T>& y) {
  const auto length = [&](index_t i) { return A.offsets()[i + 1] - A.offsets()[i]; };
  const auto is_right = [&](index_t i) {
    using exact = std::complex<long double>;
    exact sum = 0;
    long double size = 0;
    for (index_t k = A.offsets()[i]; k < A.offsets()[i + 1]; ++k) {
      const exact term = exact(A.values()[k]) * exact(x[A.columns()[k]]);
      sum += term;
      size += std::abs(term);
    }
    const auto roundings = 4 + std::sqrt(static_cast<long double>(length(i)));
    return std::abs(exact(y[i]) - sum) <=
           roundings * std::numeric_limits<real_t<T>>::epsilon() * size;
  };

  index_t longest = 0;
  for (index_t i = 0; i < A.rows(); ++i) longest = length(i) > length(longest) ? i : longest;
  for (index_t i = 0; i < A.rows(); i += A.rows() / 2000 + 1) {
    if (!is_right(i)) return false;
  }
  return is_right(longest) && is_right(A.rows() - 1);
}

template <scalar T>
std::vector<peer> peers_for([[maybe_unused]] queue& q, const csr<T>& A, const T* x, T* y) {
#if KRYLITE_HAS_CUDA
  if (q.location().is_gpu()) return cusparse_csr_products(q, A, x, y);
#endif
  return eigen_csr_products(A, x, y);
}

template <scalar T, class Make>
void time_product(harness& run, const std::string& suite, const std::string& name, Make make) {
  row label{suite, name, scalar_name<T>()};
  if (!run.wants(label)) return;
  queue& q = run.q;
  const csr_matrix<T> A = make();
  const csr_matrix<T> on_host = to_host(q, A);
  const std::vector<T> x_on_host = random_values<T>(A.cols());
  const vector<T> x(q, x_on_host);
  vector<T> y(q, A.rows());

  const auto bytes =
      (A.nnz() + A.rows()) * (4 + sizeof(T)) + std::min(A.cols(), A.nnz()) * sizeof(T);
  label.limit_us = static_cast<double>(bytes) / run.limit.read;
  run.compare(
      label, [&] { multiply(q, A, x, y); }, peers_for(q, A, x.data(), y.data()),
      [&] { fill(q, std::numeric_limits<real_t<T>>::quiet_NaN(), y); },
      [&] { return is_product(on_host, x_on_host, to_host(q, y)); });
}

template <scalar T>
void time_generated(harness& run, const std::string& suite, size_class size) {
  for (const generated& m : matrices) {
    time_product<T>(run, suite, fmt::format("{}:{}", m.name, m.sizes[size]),
                    [&] { return generate<T>(run.q, m.name, m.sizes[size]); });
  }
}

/// Row i has length(i) entries side by side, from column i if there is room.
template <class Length>
void time_shape(harness& run, const std::string& suite, const std::string& name, int rows, int cols,
                Length length) {
  time_product<double>(run, suite, name, [&] {
    std::vector<std::int32_t> offsets{0};
    std::vector<std::int32_t> columns;
    for (int i = 0; i < rows; ++i) {
      const int first = std::min(i, cols - length(i));
      for (int k = 0; k < length(i); ++k) columns.push_back(first + k);
      offsets.push_back(static_cast<std::int32_t>(columns.size()));
    }
    const auto values = random_values<double>(offsets.back());
    return csr_matrix<double>(run.q, csr_view(device::cpu(), rows, cols, offsets.back(),
                                              offsets.data(), columns.data(), values.data()));
  });
}

void time_shapes(harness& run, const std::string& suite) {
  constexpr int million = 1'000'000;
  time_shape(run, suite, "diagonal", 20 * million, 20 * million, [](int) { return 1; });
  time_shape(run, suite, "band of 16", 2 * million, 2 * million, [](int) { return 16; });
  time_shape(run, suite, "band of 32", million, million, [](int) { return 32; });
  time_shape(run, suite, "band of 500", 60'000, 60'000, [](int) { return 500; });
  time_shape(run, suite, "dense", 5'000, 5'000, [](int) { return 5'000; });
  time_shape(run, suite, "one row", 1, 20 * million, [](int) { return 20 * million; });
  time_shape(run, suite, "every 30th row", 20 * million, 20 * million,
             [](int i) { return i % 30 == 0 ? 1 : 0; });
  time_shape(run, suite, "mostly empty", 20 * million, 20 * million,
             [](int i) { return i < million / 10 ? 50 : 0; });
}

void time_files(harness& run, const std::string& suite) {
  const char* const folders = std::getenv("KRYLITE_MATRICES");
  if (folders == nullptr) return;
  const std::string_view list = folders;
  const std::filesystem::directory_iterator listing(list.substr(0, list.find(':')));
  for (const std::filesystem::path& path : std::set(begin(listing), end(listing))) {
    const std::string name = path.filename();
    if (!name.ends_with(".mtx") && !name.ends_with(".mtx.gz")) continue;
    const auto time_as = [&]<scalar T>(T) {
      time_product<T>(run, suite, name, [&] { return read_csr<T>(run.q, path); });
    };
    const bool is_complex =
        matrix_market_file(path).header().field == matrix_market_header::field_kind::complex;
    is_complex ? time_as(std::complex<double>{}) : time_as(double{});
  }
}

}  // namespace

void csr_suite(harness& run, const std::string& suite) {
  for_each_scalar([&]<scalar T>(T) { time_generated<T>(run, suite, large); });
}

void csr_more_suite(harness& run, const std::string& suite) {
  time_generated<double>(run, suite, medium);
  time_generated<double>(run, suite, small);
  time_shapes(run, suite);
  time_files(run, suite);
}

void cpu_csr_suite(harness& run, const std::string& suite) {
  time_generated<double>(run, suite, large);
  for_each_scalar([&]<scalar T>(T) { time_generated<T>(run, suite, medium); });
}

}  // namespace krylite::bench
