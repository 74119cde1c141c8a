// Products with one vector in CSR5 and the ELL family, and transposed ones.
#include "sparse_peers.hpp"
#include "sparse_product_case.hpp"
#include "suites.hpp"

namespace krylite::bench {
namespace {

template <scalar T>
void time_formats(harness& run, const std::string& suite, test_matrix<T>& source) {
  queue& q = run.q;
  for_each_format(run, suite, source, "", [&]<class Format>(row label, const Format& B) {
    const csr<T>& A = source.get();
    product_operands<T> operands(q, A);
    auto& [x, y] = operands;
    std::vector<peer> peers = cusparse_csr_products(q, A, x.data(), y.data());

    // cuSPARSE cannot undo the sorting of rows, so it then gets the same slices unsorted.
    padded_matrix<T> unsorted;
    if constexpr (std::is_same_v<Format, padded_matrix<T>>) {
      if (B.slices().offsets.data() != nullptr) {
        const bool is_sorted = B.slices().row_order != nullptr;
        if (is_sorted) unsorted = {q, A, padded_format::sell_c(B.slices().height)};
        peers = {cusparse_sell_product(q, is_sorted ? unsorted : B, A.nnz(), x.data(), y.data())};
      }
    }
    label.limit_us =
        product_bytes(A, static_cast<double>(A.nnz() * (4 + sizeof(T)))) / run.limit.read;
    operands.compare(run, label, [&] { multiply(q, B, operands.x, operands.y); }, peers);
  });
}

template <scalar T>
void time_transposed(harness& run, const std::string& suite, test_matrix<T>& source) {
  row label{suite, source.name + ", CSR transposed", scalar_name<T>()};
  if (!run.wants(label)) return;
  const csr<T>& A = source.get();
  product_operands<T> operands(run.q, transposed(A));
  label.limit_us = product_bytes(A, static_cast<double>(csr_bytes(A))) / run.limit.read;
  operands.compare(
      run, label, [&] { multiply(run.q, transposed(A), operands.x, operands.y); },
      cusparse_csr_products(run.q, A, operands.x.data(), operands.y.data(), operation::transpose));
}

}  // namespace

void formats_suite(harness& run, const std::string& suite) {
  for_each_scalar([&]<scalar T>(T) {
    for_each_generated<T>(run.q, large, [&](auto& A) { time_formats(run, suite, A); });
  });
}

void formats_more_suite(harness& run, const std::string& suite) {
  const auto time_both = [&](auto& A) {
    time_formats(run, suite, A);
    time_transposed(run, suite, A);
  };
  for_each_generated<double>(run.q, large, [&](auto& A) { time_transposed(run, suite, A); });
  for_each_generated<double>(run.q, medium, time_both);
  for_each_generated<double>(run.q, small, time_both);
  for_each_file(run.q, time_both);
}

}  // namespace krylite::bench
