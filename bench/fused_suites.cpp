// What the epilogue costs, and what it saves.
#include "cublas.hpp"
#include "sparse_peers.hpp"
#include "sparse_product_case.hpp"
#include "suites.hpp"

namespace krylite::bench {
namespace {

/// y = A x with its three dots, beside our own plain product.
template <scalar T>
void time_dots(harness& run, row label, const csr<T>& A, const linear_operator<T>& B,
               index_t vectors) {
  queue& q = run.q;
  product_operands<T> operands(q, A, vectors, layout::row_major);
  block<T> dots(q, 3, vectors);
  const epilogue<T> steps{
      .dot_yy = dots.view().row(0), .dot_xy = dots.view().row(1), .dot_xx = dots.view().row(2)};
  label.limit_us = product_bytes(A, static_cast<double>(csr_bytes(A)), vectors) / run.limit.read;
  operands.compare(run, label, [&] { multiply(q, B, operands.x, operands.y, steps); },
                   {{"krylite, plain", [&] { multiply(q, B, operands.x, operands.y); }}});
}

/// A step of the kernel polynomial method: y = 2 a (A - b) x - y, with x^H x and x^H y.
void time_chebyshev(harness& run, row label, const csr<std::complex<double>>& A, int vectors,
                    layout order) {
  using T = std::complex<double>;
  queue& q = run.q;
  const T alpha = 0.2;
  const T shift = 3;
  product_operands<T> operands(q, A, vectors, order);
  const T* const x = operands.x.data();
  T* const y = operands.y.data();

  // The dots are the diagonals of two matrices, so that the peer may use gemm.
  const index_t square = index_t{vectors} * vectors;
  vector<T> grams(q, 2 * square);
  const vector_view<T> xx(q.location(), grams.data(), vectors, vectors + 1);
  const vector_view<T> xy(q.location(), grams.data() + square, vectors, vectors + 1);

  const cublas<T> blas(q, CUBLAS_POINTER_MODE_DEVICE);
  const std::array<T, 3> factors{0, 1, -alpha * shift};
  const vector<T> constants(q, factors);
  const T* const zero = constants.data();
  const T* const one = zero + 1;
  const int n = static_cast<int>(A.rows());
  const bool by_rows = order == layout::row_major;
  const auto dots_by_dot = [&](const T* w, vector_view<T> result) {
    const int step = by_rows ? vectors : 1;
    for (index_t j = 0; j < vectors; ++j) {
      const index_t first = by_rows ? j : j * n;
      blas.dotc(n, x + first, step, w + first, step, &result[j]);
    }
  };
  const auto dots_by_gemm = [&](const T* w, vector_view<T> result) {
    const int k = vectors;
    by_rows ? blas.gemm(CUBLAS_OP_N, CUBLAS_OP_C, k, k, n, one, w, k, x, k, zero, result.data(), k)
            : blas.gemm(CUBLAS_OP_C, CUBLAS_OP_N, k, k, n, one, x, n, w, n, zero, result.data(), k);
  };

  std::vector<peer> peers;
  for (const peer& product : cusparse_block_products<T>(q, A, operands.x, operands.y, alpha, -1)) {
    const auto composed = [&](const char* routine, auto dots) -> peer {
      return {fmt::format("{}, axpy, {}", product.name, routine), [&, product, dots] {
                product.call();
                blas.axpy(n * vectors, zero + 2, x, 1, y, 1);
                dots(x, xx);
                dots(y, xy);
              }};
    };
    peers.insert(peers.end(), {composed("dot", dots_by_dot), composed("gemm", dots_by_gemm)});
  }

  const double bytes = static_cast<double>(csr_bytes(A) + A.rows() * vectors * sizeof(T));
  label.limit_us = product_bytes(A, bytes, vectors) / run.limit.read;
  const epilogue<T> steps{.alpha = alpha, .beta = -1, .shift = shift, .dot_xy = xy, .dot_xx = xx};
  const std::array checks{agreement<T>(q, elements_of(operands.y)), agreement<T>(q, xx),
                          agreement<T>(q, xy)};
  run.compare(
      std::move(label), [&] { multiply(q, A, operands.x, operands.y, steps); }, peers,
      [&] {
        fill_random(q, 2, operands.y);
        fill(q, T{}, grams);
      },
      [&] { return std::ranges::all_of(checks, [](const auto& agrees) { return agrees(); }); });
}

}  // namespace

void fused_suite(harness& run, const std::string& suite) {
  for_each_generated<double>(run.q, large, [&](test_matrix<double>& source) {
    for (const auto& [name, vectors] :
         {std::pair{"CSR", 1}, {"CSR times 4", 4}, {"CSR times 16", 16}}) {
      const row label{suite, fmt::format("{}, {}", source.name, name), "f64"};
      if (run.wants(label)) time_dots(run, label, source.get(), source.get(), vectors);
    }
    for_each_format(run, suite, source, "", [&](const row& label, const auto& B) {
      time_dots(run, label, source.get(), B, 1);
    });
  });
}

void chebyshev_suite(harness& run, const std::string& suite) {
  for_each_generated<std::complex<double>>(run.q, medium, [&](auto& source) {
    for (const layout order : {layout::row_major, layout::column_major}) {
      for (const int vectors : {4, 16}) {
        const row label{suite, fmt::format("{}, {} {}", source.name, vectors, layout_name(order)),
                        "c128"};
        if (run.wants(label)) time_chebyshev(run, label, source.get(), vectors, order);
      }
    }
  });
}

}  // namespace krylite::bench
