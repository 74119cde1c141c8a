// What the cases of the block-vector suites share.
#pragma once

#include <cmath>
#include <complex>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include <fmt/core.h>

#include <krylite/krylite.hpp>

#include "cublas.hpp"
#include "harness.hpp"

namespace krylite::bench {

using wide = std::complex<double>;

/// A right value, and the sum of the magnitudes that went into it.
struct reference {
  wide value;
  double size = std::abs(value);

  reference operator+(reference other) const { return {value + other.value, size + other.size}; }
};

template <class T>
bool matches(T got, reference want) {
  return std::abs(wide(got) - want.value) <=
         64 * std::numeric_limits<real_t<T>>::epsilon() * want.size;
}

/// cuBLAS handles, which are slow to create.
template <scalar T>
struct blas_handles {
  queue& q;
  cublas<T> host_scalars{q, CUBLAS_POINTER_MODE_HOST};
  cublas<T> device_scalars{q, CUBLAS_POINTER_MODE_DEVICE};
  cublas<real_t<T>> on_parts{q, CUBLAS_POINTER_MODE_HOST};
};

/// Random n x k blocks with no gaps. X and Z are inputs, and Y is the output.
template <scalar T>
class block_case {
 public:
  block_case(harness& timer, std::string suite, const blas_handles<T>& handles, int rows, int cols,
             layout storage)
      : run(timer),
        q(timer.q),
        blas(handles),
        n(rows),
        k(cols),
        order(storage),
        suite_(std::move(suite)) {
    fill_random(q, 1, X);
    fill_random(q, 3, Z);
    reset();
  }

  harness& run;
  queue& q;
  const blas_handles<T>& blas;
  const int n, k;
  const layout order;
  const bool by_rows = order == layout::row_major;
  /// The blocks as cuBLAS sees them: transposed if they are row-major.
  const int height = by_rows ? k : n, width = by_rows ? n : k;
  /// The distances between rows, and between columns.
  const int down = by_rows ? k : 1, across = by_rows ? 1 : n;
  alignas(16) const T zero = 0, one = 1;  // as cuBLAS aligns complex numbers

  block<T> X = make_block(), Y = make_block(), Z = make_block(), temporary = make_block();

  /// Some rows, the last among them, on the host.
  template <class U>
  block<U> sample(block_view<U> x) {
    const index_t step = n / 16 + 1;
    const block_view<const U> rows(x.location(), x.row(n - 1).data(), (n - 1) / step + 1, x.cols(),
                                   -step * x.row_stride(), x.col_stride());
    block<U> result(host_, rows.rows(), rows.cols());
    copy(q, rows, result);
    return result;
  }

  /// Whether the sampled rows of `output` hold want(i, j), where i counts samples.
  template <class U, class Want>
  bool holds(block_view<U> output, Want want) {
    const block<U> got = sample(output);
    for (index_t j = 0; j < got.cols(); ++j) {
      for (index_t i = 0; i < got.rows(); ++i) {
        if (!matches(got.view()(i, j), want(i, j))) return false;
      }
    }
    return true;
  }

  /// x^H y, summed on the host.
  reference dot(vector_view<const T> x, vector_view<const T> y) {
    const std::vector<T> u = to_host(q, x), v = to_host(q, y);
    double re = 0, im = 0, size = 0;
#pragma omp parallel for reduction(+ : re, im, size)
    for (int i = 0; i < n; ++i) {
      const wide term = std::conj(wide(u[i])) * wide(v[i]);
      re += term.real();
      im += term.imag();
      size += std::abs(term.real()) + std::abs(term.imag());
    }
    return {{re, im}, size};
  }

  /// W = V C + beta W by cuBLAS, where the k x k matrix C has the layout of the blocks.
  void gemm_tall(const T* V, const T* C, const T& beta, T* W) const {
    blas.host_scalars.gemm(CUBLAS_OP_N, CUBLAS_OP_N, height, width, k, &one, by_rows ? C : V,
                           height, by_rows ? V : C, k, &beta, W, height);
  }

  /// Likewise, C = V^H W.
  void gemm_gram(const T* V, const T* W, T* C) const {
    blas.host_scalars.gemm(by_rows ? CUBLAS_OP_N : CUBLAS_OP_C, by_rows ? CUBLAS_OP_C : CUBLAS_OP_N,
                           k, k, n, &one, by_rows ? W : V, height, by_rows ? V : W, height, &zero,
                           C, k);
  }

  /// Blocks' worth of memory that an operation must read and write.
  struct traffic {
    double read = 0;
    double written = 0;
  };

  bool wants(const std::string& operation) const { return run.wants(label(operation)); }

  void compare(const std::string& operation, traffic least, const work& ours,
               const std::vector<peer>& peers, const std::function<bool()>& check) {
    if (!wants(operation)) return;
    row result = label(operation);
    result.limit_us = (least.read + least.written) * n * k * sizeof(T) /
                      (least.written > 0 ? run.limit.copy : run.limit.read);
    run.compare(result, ours, peers, [&] { reset(); }, check);
  }

  void reset() { fill_random(q, 2, Y); }

 private:
  block<T> make_block() { return {q, n, k, order, memory::local}; }

  row label(const std::string& operation) const {
    return {suite_,
            fmt::format("{} {} {}, {}", operation, n, by_rows ? "row-major" : "col-major", k),
            scalar_name<T>()};
  }

  queue host_{device::cpu()};
  std::string suite_;
};

/// Element-wise operations and halo packing.
template <scalar T>
void time_updates(block_case<T>& c);
/// Coefficients in host arrays, and selected views.
void time_further_updates(block_case<double>& c);
template <scalar T>
void time_reductions(block_case<T>& c);
template <scalar T>
void time_tall_skinny(block_case<T>& c);

}  // namespace krylite::bench
