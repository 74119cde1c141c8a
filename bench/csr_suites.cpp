#include <algorithm>
#include <limits>
#include <random>

#include "sparse_cases.hpp"
#include "sparse_peers.hpp"
#include "suites.hpp"

namespace krylite::bench {
namespace {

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

template <scalar T>
void time_product(harness& run, const std::string& suite, test_matrix<T>& source) {
  row label{suite, source.name, scalar_name<T>()};
  if (!run.wants(label)) return;
  queue& q = run.q;
  const csr<T>& A = source.get();
  const csr_matrix<T> on_host = to_host(q, A);
  const std::vector<T> x_on_host = random_values<T>(A.cols());
  const vector<T> x(q, x_on_host);
  vector<T> y(q, A.rows());

  label.limit_us = product_bytes(A, static_cast<double>(csr_bytes(A))) / run.limit.read;
  run.compare(
      label, [&] { multiply(q, A, x, y); }, peers_for(q, A, x.data(), y.data()),
      [&] { fill(q, std::numeric_limits<real_t<T>>::quiet_NaN(), y); },
      [&] { return is_product(on_host, x_on_host, to_host(q, y)); });
}

template <scalar T>
void time_generated(harness& run, const std::string& suite, size_class size) {
  for_each_generated<T>(run.q, size, [&](test_matrix<T>& A) { time_product(run, suite, A); });
}

/// Row i has length(i) entries side by side, from column i if there is room.
template <class Length>
void time_shape(harness& run, const std::string& suite, const std::string& name, int rows, int cols,
                Length length) {
  test_matrix<double> A(name, [&] {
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
  time_product(run, suite, A);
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

}  // namespace

void csr_suite(harness& run, const std::string& suite) {
  for_each_scalar([&]<scalar T>(T) { time_generated<T>(run, suite, large); });
}

void csr_more_suite(harness& run, const std::string& suite) {
  time_generated<double>(run, suite, medium);
  time_generated<double>(run, suite, small);
  time_shapes(run, suite);
  for_each_file(run.q, [&](auto& A) { time_product(run, suite, A); });
}

void cpu_csr_suite(harness& run, const std::string& suite) {
  time_generated<double>(run, suite, large);
  for_each_scalar([&]<scalar T>(T) { time_generated<T>(run, suite, medium); });
}

}  // namespace krylite::bench
