// Runs a test on a matrix in every format.
#pragma once

#include <array>
#include <functional>

#include "host_matrix.hpp"

namespace krylite::test {

inline constexpr std::array<std::pair<const char*, padded_format>, 7> padded_formats{
    {{"ELLPACK", padded_format::ellpack()},
     {"ELL", padded_format::ell()},
     {"ELLRT", padded_format::ellrt()},
     {"SELL-C", padded_format::sell_c()},
     {"SELL-1", padded_format::sell_c(1)},
     {"SELL-P", padded_format::sell_p(8, 4)},
     {"SELL-C-sigma", padded_format::sell_c_sigma(5, 64)}}};

/// Leaves out a format whose padding would take more than 30 MB.
template <class T>
void for_each_format(queue& q, const csr<T>& A,
                     const std::type_identity_t<std::function<void(const sparse<T>&)>>& test) {
  const auto run = [&](const std::string& name, const sparse<T>& B) {
    SCOPED_TRACE(name);
    test(B);
  };
  run("CSR", A);
  run("CSR5", csr5_matrix<T>(q, A));
  for (const auto& [name, format] : padded_formats) {
    const double padding_bytes = padded_bytes(q, A, format) - static_cast<double>(csr_bytes(A));
    if (padding_bytes < 30e6) run(name, padded_matrix<T>(q, A, format));
  }
}

template <class T>
std::vector<T> product(queue& q, const linear_operator<T>& A,
                       const std::type_identity_t<std::vector<T>>& x) {
  const vector<T> input(q, x);
  vector<T> y(q, A.rows(), number<T>(nan));
  multiply(q, A, input, y);
  return to_host(q, y);
}

/// A seeded matrix of any shape up to a few thousand rows, whose rows are of a few kinds.
template <class T>
host_matrix<T> arbitrary_matrix(unsigned seed) {
  std::mt19937 engine(seed);
  const auto below = [&](unsigned n) { return static_cast<int>(engine() % n); };
  const auto any_size = [&](int bits) { return 1 + below(1U << below(bits + 1)); };
  std::vector<int> lengths(any_size(11));
  const int usual = any_size(6);
  const int empty_in_8 = below(2) * below(8);
  const bool has_long_rows = below(3) == 0;
  for (int& length : lengths) {
    length = below(8) < empty_in_8 ? 0 : below(2) == 0 ? usual : below(usual + 1);
    if (has_long_rows && below(100) == 0) length = any_size(12);
  }
  return random_matrix<T>(lengths, any_size(11), seed);
}

}  // namespace krylite::test
