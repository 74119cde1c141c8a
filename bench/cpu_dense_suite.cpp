// Level 2 and the block-vector operations that a BLAS has, beside OpenBLAS.
#include <string_view>

#include "level2_cases.hpp"
#include "openblas.hpp"
#include "suites.hpp"

namespace krylite::bench {
namespace {

/// Random n x k blocks with no gaps. X and Z are inputs, and Y is the output.
template <scalar T>
class cpu_block_case {
 public:
  cpu_block_case(harness& run, std::string suite, int rows, int cols, layout storage)
      : run_(run), suite_(std::move(suite)), n(rows), k(cols), order(storage) {
    fill_random(q, 1, X);
    fill_random(q, 3, Z);
    fill_random(q, 4, C);
  }

  void time_updates() {
    const std::vector<T> signs(k, -one);
    const vector_view all(q.location(), y, n * k);
    compare("scale", 1, 1, all, [&] { scale(q, -one, Y); },
            {{"scal", [&] { blas.scal(n * k, signs.data(), y, 1); }}});
    compare("axpy", 2, 1, all, [&] { axpy(q, half, X, Y); },
            {{"axpy", [&] { blas.axpy(n * k, &half, x, 1, y, 1); }}});
    compare("axpby", 2, 1, all, [&] { axpby(q, half, X, half, Y); },
            {{"axpby", [&] { blas.axpby(n * k, &half, x, 1, &half, y, 1); }},
             {"scal + axpy", [&] {
                blas.scal(n * k, &half, y, 1);
                blas.axpy(n * k, &half, x, 1, y, 1);
              }}});
    compare("axpy each", 2, 1, all, [&] { axpy(q, signs, X, Y); },
            {{"axpy each", for_columns([&](int j) {
                blas.axpy(n, &signs[j], x + j * across, down, y + j * across, down);
              })}});
    compare("copy", 1, 1, all, [&] { copy(q, X, Y); },
            {{"copy", [&] { blas.copy(n * k, x, 1, y, 1); }}});
  }

  void time_reductions() {
    const vector_view result(q.location(), y, k);
    const vector_view norms(q.location(), reinterpret_cast<real_t<T>*>(y), k);
    const vector_view<const T> w(q.location(), z, n);
    compare("dots", 2, 0, result, [&] { dotc(q, X, Z, result); },
            {{"dot each", for_columns([&](int j) {
                result[j] = blas.dotc(n, x + j * across, down, z + j * across, down);
              })}});
    compare("norms", 1, 0, result, [&] { vector_two_norm(q, X, norms); },
            {{"nrm2 each",
              for_columns([&](int j) { norms[j] = blas.nrm2(n, x + j * across, down); })}});
    std::vector<peer> peers{{"dot each", for_columns([&](int j) {
                               result[j] = blas.dotc(n, x + j * across, down, z, 1);
                             })}};
    if (real_scalar<T> || !by_rows) {
      peers.push_back({"gemv", [&] {
                         blas.gemv(by_rows ? plain : adjoint, height, width, &one, x, height, z, 1,
                                   &zero, y, 1);
                       }});
    }
    compare("multi-dot", 1 + 1.0 / k, 0, result, [&] { inner_products(q, X, w, result); }, peers);
  }

  void time_tall_skinny() {
    const block_view gram(q.location(), y, k, k, order);
    const T* const c = C.data();
    compare("V^H W", 2, 0, {q.location(), y, k * k}, [&] { inner_products(q, X, Z, gram); },
            {{"gemm", [&] {
                blas.gemm(by_rows ? plain : adjoint, by_rows ? adjoint : plain, k, k, n, &one,
                          by_rows ? z : x, height, by_rows ? x : z, height, &zero, y, k);
              }}});
    compare("V C", 1, 1, {q.location(), y, n * k}, [&] { matrix_product(q, X, C, Y); },
            {{"gemm", [&] {
                blas.gemm(plain, plain, height, width, k, &one, by_rows ? c : x, height,
                          by_rows ? x : c, k, &zero, y, height);
              }}});
  }

 private:
  work for_columns(std::function<void(int)> call) const {
    return [this, call = std::move(call)] {
      for (int j = 0; j < k; ++j) call(j);
    };
  }

  /// It must read and write so many blocks.
  void compare(std::string_view name, double read, double written, vector_view<T> output,
               const work& ours, const std::vector<peer>& peers) {
    const row label{
        .suite = suite_,
        .name = fmt::format("{} {} {}, {}", name, n, by_rows ? "row-major" : "col-major", k),
        .scalar = scalar_name<T>(),
        .limit_us = (read + written) * n * k * sizeof(T) /
                    (written > 0 ? run_.limit.copy : run_.limit.read)};
    if (!run_.wants(label)) return;
    run_.compare(label, ours, peers, [&] { fill_random(q, 2, Y); }, agreement<T>(q, output));
  }

  static constexpr operation plain = operation::none, adjoint = operation::conjugate_transpose;
  static constexpr T zero = 0, half = 0.5, one = 1;

  harness& run_;
  std::string suite_;
  const int n, k;
  const layout order;

  queue& q = run_.q;
  const openblas<T> blas{q};
  const bool by_rows = order == layout::row_major;
  /// The blocks as a BLAS sees them, and the distances between their rows and their columns.
  const int height = by_rows ? k : n, width = by_rows ? n : k;
  const int down = by_rows ? k : 1, across = by_rows ? 1 : n;
  block<T> X{q, n, k, order}, Y{q, n, k, order}, Z{q, n, k, order}, C{q, k, k, order};
  T *const x = X.data(), *const y = Y.data(), *const z = Z.data();
};

template <scalar T>
void time_blocks(harness& run, const std::string& suite, int n) {
  for (const layout order : {layout::column_major, layout::row_major}) {
    for (const int k : {1, 4, 16}) {
      if (k == 1 && order == layout::row_major) continue;
      cpu_block_case<T> c(run, suite, n, k, order);
      c.time_updates();
      c.time_reductions();
      if (k > 1) c.time_tall_skinny();
    }
  }
}

}  // namespace

void cpu_dense_suite(harness& run, const std::string& suite) {
  for_each_scalar([&]<scalar T>(T) {
    const openblas<T> blas(run.q);
    if constexpr (std::is_same_v<T, double>) {
      time_level2<T>(run, suite, blas, {"512", 512});
      time_blocks<T>(run, suite, 50'000);
    }
    time_level2<T>(run, suite, blas, {"6001", 6001});
    time_level2<T>(run, suite, blas, {"k 2", 1'000'000, 1'000'000, 2});
    time_level2<T>(run, suite, blas, {"k 32", 200'000, 200'000, 32});
    time_level2<T>(run, suite, blas, {"k 512", 20'000, 20'000, 512});
    time_blocks<T>(run, suite, 2'000'000);
  });
}

std::string openblas_version() {
  return fmt::format("{} on {} threads", std::string_view(openblas_get_config()).substr(9, 6),
                     openblas_get_num_threads());
}

}  // namespace krylite::bench
