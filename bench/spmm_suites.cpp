// Products with several vectors.
#include "cublas.hpp"
#include "sparse_peers.hpp"
#include "sparse_product_case.hpp"
#include "suites.hpp"

namespace krylite::bench {
namespace {

/// B is A in any format.
template <scalar T>
void time_block(harness& run, row label, const csr<T>& A, const linear_operator<T>& B,
                index_t vectors, layout order) {
  product_operands<T> operands(run.q, A, vectors, order);
  label.limit_us = product_bytes(A, static_cast<double>(csr_bytes(A)), vectors) / run.limit.read;
  operands.compare(
      run, label, [&] { multiply(run.q, B, operands.x, operands.y); },
      cusparse_block_products<T>(run.q, A, operands.x, operands.y));
}

template <scalar T>
void time_widths(harness& run, const std::string& suite, test_matrix<T>& source,
                 std::initializer_list<index_t> widths) {
  for (const layout order : {layout::row_major, layout::column_major}) {
    for (const index_t vectors : widths) {
      const row label{suite, fmt::format("{}, {} {}", source.name, vectors, layout_name(order)),
                      scalar_name<T>()};
      if (run.wants(label)) time_block(run, label, source.get(), source.get(), vectors, order);
    }
  }
}

void time_dense(harness& run, const std::string& suite, int n, int vectors, layout order) {
  row label{suite, fmt::format("dense:{} {}, {} by columns", n, layout_name(order), vectors),
            "f64"};
  if (!run.wants(label)) return;
  block<double> A(run.q, n, n, order);
  fill_random(run.q, 2, A);
  product_operands<double> operands(run.q, dense_operator(A), vectors);
  const cublas<double> blas(run.q);
  const auto gemm = [&] {
    const double one = 1;
    const double zero = 0;
    blas.gemm(order == layout::row_major ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, n, vectors, n,
              &one, A.data(), n, operands.x.data(), n, &zero, operands.y.data(), n);
  };
  label.limit_us = 8.0 * n * (n + 2 * vectors) / run.limit.read;
  operands.compare(run, label, [&] { multiply(run.q, A, operands.x, operands.y); },
                   {{"cuBLAS gemm", gemm}});
}

}  // namespace

void spmm_suite(harness& run, const std::string& suite) {
  for_each_scalar([&]<scalar T>(T) {
    for_each_generated<T>(run.q, large, [&](auto& A) {
      std::is_same_v<T, double> ? time_widths(run, suite, A, {2, 4, 16, 64})
                                : time_widths(run, suite, A, {2, 16});
    });
  });
}

void spmm_more_suite(harness& run, const std::string& suite) {
  for_each_generated<double>(run.q, medium, [&](test_matrix<double>& source) {
    time_widths(run, suite, source, {3, 24});
    for_each_format(run, suite, source, " times 8 by rows", [&](const row& label, const auto& B) {
      time_block(run, label, source.get(), B, 8, layout::row_major);
    });
  });
  for_each_generated<double>(run.q, small, [&](auto& A) { time_widths(run, suite, A, {8, 200}); });
  for_each_file(run.q, [&](auto& A) { time_widths(run, suite, A, {8}); });
  for (const layout order : {layout::row_major, layout::column_major}) {
    for (const int vectors : {3, 8}) time_dense(run, suite, 4000, vectors, order);
  }
}

}  // namespace krylite::bench
