// Sums and products of sparse matrices. Every side allocates its result in the timed region.
#include <map>
#include <numeric>
#include <random>

#include "aggregation.hpp"
#include "agreement.hpp"
#include "algebra_peers.hpp"
#include "sparse_cases.hpp"
#include "suites.hpp"

#if KRYLITE_HAS_CUDA
#include "pool_meter.hpp"
#endif

namespace krylite::bench {
namespace {

template <scalar T>
new_matrix<T> shared(csr_matrix<T> matrix) {
  const auto owner = std::make_shared<csr_matrix<T>>(std::move(matrix));
  return {*owner, owner};
}

/// One sum or product. The sides are checked by what their results do to a random vector.
template <scalar T>
class algebra_case {
 public:
  /// `apply` computes C x from the operands.
  algebra_case(harness& run, const csr<T>& A, const csr<T>& B,
               const std::function<void(const vector<T>&, vector<T>&)>& apply)
      : run_(run),
        operand_bytes_(csr_bytes(A) + (&A == &B ? 0 : csr_bytes(B))),
        x_(run.q, B.cols()),
        y_(run.q, A.rows()),
        agrees_(agreement<T>(run.q, y_)) {
    fill_random(run.q, 1, x_);
    apply(x_, y_);
    if (!agrees_()) throw std::runtime_error("the operands give no finite result");
  }

  void compare(row label, const std::function<csr_matrix<T>(queue&)>& ours,
               const std::vector<matrix_maker<T>>& makers) {
    // A new queue has no scratch yet, so that counts too.
    index_t result_bytes = 0;
    const index_t our_peak = peak_of(side::ours, [&](queue& q) {
      const csr_matrix<T> C = ours(q);
      result_bytes = csr_bytes(C);
      entries_ = C.nnz();
    });

    std::vector<peer> peers;
    std::map<std::string, index_t> peaks;
    for (const matrix_maker<T>& maker : makers) try {
        peaks[maker.name] = peak_of(side::peer, [&](queue&) { maker.make(); });
        peers.push_back({maker.name, replacing(maker.make)});
      } catch (const refusal& reason) {
        fmt::print("{} refuses {}: {}\n", maker.name, label.name, reason.what());
      }

    label.limit_us = static_cast<double>(operand_bytes_ + result_bytes) / run_.limit.copy;
    row& timed = run_.compare(
        label, replacing([&] { return shared(ours(run_.q)); }), peers, [] {},
        [&] { return result_.view.nnz() == entries_ && is_right(result_.view); });
    if (our_peak == 0) return;
#if KRYLITE_HAS_CUDA
    check_pool(cudaMemPoolTrimTo(default_pool(), 0) == cudaSuccess);
#endif
    timed.bytes = {{"result", result_bytes}, {"workspace", our_peak - result_bytes}};
    if (timed.peer_us) timed.bytes["peer_workspace"] = peaks[timed.peer] - result_bytes;
  }

  /// Times an update beside the first product, which takes the place of a peer.
  void compare_update(row label, const csr<T>& A, const csr<T>& B) {
    queue& q = run_.q;
    sparse_product<T> C(q, 1, A, B);
    const auto update = [&] {
      C.update(q, 1, A, B);
      result_ = {C.matrix(), nullptr};
    };
    label.limit_us = static_cast<double>(operand_bytes_ + csr_bytes(C.matrix())) / run_.limit.copy;
    run_.compare(
        label, update,
        {{"the first product", replacing([&] { return shared(multiply(q, A, B)); })}},
        [&] { C.update(q, 0, A, B); }, [&] { return is_right(result_.view); });
  }

 private:
  enum class side { ours, peer };

  /// Zero on the CPU, where memory is not measured.
  template <class Call>
  index_t peak_of([[maybe_unused]] side who, Call call) {
    queue q(run_.q.location());
#if KRYLITE_HAS_CUDA
    if (q.location().is_gpu()) {
      return peak_bytes(who == side::ours ? pool_of(q) : default_pool(), [&] { call(q); });
    }
#endif
    call(q);
    return 0;
  }

  work replacing(std::function<new_matrix<T>()> make) {
    return [this, make = std::move(make)] {
      result_ = {};
      result_ = make();
    };
  }

  bool is_right(const csr<T>& C) {
    multiply(run_.q, C, x_, y_);
    return agrees_();
  }

  harness& run_;
  index_t operand_bytes_;
  vector<T> x_;
  vector<T> y_;
  std::function<bool()> agrees_;
  index_t entries_ = 0;
  new_matrix<T> result_;
};

enum class rival { cusparse, first_product, eigen, mkl };

template <scalar T>
void time_product(harness& run, const row& label, rival peer, const csr<T>& A, const csr<T>& B) {
  queue& q = run.q;
  algebra_case<T> product(run, A, B, [&](const vector<T>& x, vector<T>& y) {
    vector<T> Bx(q, B.rows());
    multiply(q, B, x, Bx);
    multiply(q, A, Bx, y);
  });
  if (peer == rival::first_product) return product.compare_update(label, A, B);

  std::vector<matrix_maker<T>> makers;
#if KRYLITE_HAS_CUDA
  if (peer == rival::cusparse) makers = cusparse_sparse_products(q, A, B);
#endif
  if constexpr (std::is_same_v<T, double>) {
    if (peer == rival::eigen) makers = {eigen_sparse_product(A, B)};
    if (peer == rival::mkl) makers = {mkl_sparse_product(A, B)};
  }
  product.compare(label, [&](queue& on) { return multiply(on, A, B); }, makers);
}

/// The products of one matrix, each made when the filter wants it.
template <scalar T>
struct products_of {
  harness& run;
  const std::string& suite;
  rival peer;
  test_matrix<T>& A;

  template <class Time>
  void if_wanted(const char* variant, Time time) const {
    const row label{suite, fmt::format("{}, {}", A.name, variant), scalar_name<T>()};
    if (!run.wants(label)) return;
    time(A.get(), [&](const csr<T>& X, const csr<T>& Y) { time_product(run, label, peer, X, Y); });
  }

  void square() const {
    if_wanted("A A", [](const csr<T>& X, auto time) { time(X, X); });
  }
  void with_transpose() const {
    if_wanted("A At", [&](const csr<T>& X, auto time) { time(X, transpose(run.q, X)); });
  }
  void with_aggregation() const {
    if_wanted("A P", [&](const csr<T>& X, auto time) { time(X, aggregation(run.q, X)); });
  }

  /// The two steps to a coarse matrix of smoothed aggregation, whose S has the pattern of A P.
  void galerkin() const {
    const auto smoothed = [&](const csr<T>& X) {
      return multiply(run.q, X, aggregation(run.q, X));
    };
    if_wanted("A S", [&](const csr<T>& X, auto time) { time(X, smoothed(X)); });
    if_wanted("St (A S)", [&](const csr<T>& X, auto time) {
      const csr_matrix<T> S = smoothed(X);
      time(transpose(run.q, S), multiply(run.q, X, S));
    });
  }
};

bool is_grid_or_mesh(const std::string& name) { return name.find("3d:") != std::string::npos; }

template <scalar T>
void time_main_products(harness& run, const std::string& suite, rival peer) {
  const auto time_where = [&](size_class size, auto is_chosen) {
    for_each_generated<T>(run.q, size, [&](test_matrix<T>& A) {
      if (!is_chosen(A.name)) return;
      const products_of<T> products{run, suite, peer, A};
      products.square();
      products.with_aggregation();
    });
  };
  time_where(medium, is_grid_or_mesh);
  time_where(small, [](const std::string& name) { return name.starts_with("graph"); });
  if (!run.q.location().is_gpu() || !std::is_same_v<T, double>) return;
  time_where(large, [](const std::string& name) {
    return name.starts_with("poisson3d") || name.starts_with("diffusion3d");
  });
}

/// Row i has the columns pick(i, k) for k < length, with random values.
template <scalar T, class Pick>
csr_matrix<T> matrix_of(queue& q, int n, int length, Pick pick) {
  std::vector<std::int32_t> rows, columns;
  for (int i = 0; i < n; ++i) {
    rows.insert(rows.end(), length, i);
    for (int k = 0; k < length; ++k) columns.push_back(static_cast<std::int32_t>(pick(i, k)));
  }
  const vector<std::int32_t> i(q, rows), j(q, columns);
  vector<T> values(q, i.size());
  fill_random(q, 2, values);
  return assemble(q, triplets<T>{n, n, i, j, values});
}

void time_shapes(harness& run, const std::string& suite) {
  const auto time_square = [&](const char* name, int n, int length, auto pick) {
    test_matrix<double> A(name, [&] { return matrix_of<double>(run.q, n, length, pick); });
    products_of<double>{run, suite, rival::cusparse, A}.square();
  };
  const auto anywhere = [](int n) {
    return [n, engine = std::mt19937(n)](int, int) mutable { return engine() % n; };
  };
  time_square("diagonal", 5'000'000, 1, [](int i, int) { return i; });
  time_square("full 500", 500, 500, [](int, int k) { return k; });
  time_square("band of 200", 10'000, 200, [](int i, int k) { return (i + k) % 10'000; });
  time_square("4 anywhere", 1'000'000, 4, anywhere(1'000'000));
  time_square("8 anywhere", 500'000, 8, anywhere(500'000));
  time_square("20 anywhere", 100'000, 20, anywhere(100'000));
  time_square("40 anywhere", 50'000, 40, anywhere(50'000));
  time_square("32 anywhere in every 16th row", 1'000'000, 32,
              [pick = anywhere(1'000'000)](int i, int k) mutable {
                return i % 16 == 0 ? static_cast<int>(pick(i, k)) / 16 * 16 : i;
              });
}

/// B has the pattern of A, or that of A with each row moved up by one.
template <scalar T>
void time_sums(harness& run, const std::string& suite, test_matrix<T>& source) {
  queue& q = run.q;
  for (const int shift : {0, 1}) {
    const row label{suite, source.name + (shift == 0 ? ", equal" : ", different"),
                    scalar_name<T>()};
    if (!run.wants(label)) continue;
    const csr<T>& A = source.get();
    const int n = static_cast<int>(A.rows());
    const csr_matrix<T> B =
        multiply(q, matrix_of<T>(q, n, 1, [=](int i, int) { return (i + shift) % n; }), A);
    const T alpha = 2, beta = -3;
    algebra_case<T> sum(run, A, B, [&](const vector<T>& x, vector<T>& y) {
      multiply(q, A, x, y, {.alpha = alpha});
      multiply(q, B, x, y, {.alpha = beta, .beta = 1});
    });

    std::vector<matrix_maker<T>> makers;
#if KRYLITE_HAS_CUDA
    if (q.location().is_gpu()) makers = {cusparse_sum(q, alpha, A, beta, B)};
#endif
    if constexpr (std::is_same_v<T, double>) {
      if (!q.location().is_gpu()) makers = {eigen_sum(alpha, A, beta, B)};
    }
    sum.compare(label, [&](queue& on) { return add(on, alpha, A, beta, B); }, makers);
  }
}

}  // namespace

void spgemm_suite(harness& run, const std::string& suite) {
  for_each_scalar([&]<scalar T>(T) { time_main_products<T>(run, suite, rival::cusparse); });
}

void spgemm_update_suite(harness& run, const std::string& suite) {
  time_main_products<double>(run, suite, rival::first_product);
}

void spgemm_more_suite(harness& run, const std::string& suite) {
  for_each_generated<double>(run.q, medium, [&](test_matrix<double>& A) {
    const products_of<double> products{run, suite, rival::cusparse, A};
    is_grid_or_mesh(A.name) ? products.galerkin() : products.with_aggregation();
  });
  for_each_generated<double>(run.q, small, [&](test_matrix<double>& A) {
    products_of<double>{run, suite, rival::cusparse, A}.with_transpose();
  });
  time_shapes(run, suite);
  for_each_file(run.q, [&]<scalar T>(test_matrix<T>& A) {
    products_of<T>{run, suite, rival::cusparse, A}.with_transpose();
  });
}

void add_suite(harness& run, const std::string& suite) {
  for_each_scalar([&]<scalar T>(T) {
    for_each_generated<T>(run.q, large, [&](auto& A) { time_sums(run, suite, A); });
  });
}

void add_more_suite(harness& run, const std::string& suite) {
  const auto time = [&](auto& A) { time_sums(run, suite, A); };
  for_each_generated<double>(run.q, medium, time);
  for_each_generated<double>(run.q, small, time);
  for_each_file(run.q, time);
}

void cpu_spgemm_suite(harness& run, const std::string& suite) {
  time_main_products<double>(run, suite, rival::eigen);
}

void cpu_spgemm_mkl_suite(harness& run, const std::string& suite) {
  time_main_products<double>(run, suite, rival::mkl);
}

void cpu_add_suite(harness& run, const std::string& suite) {
  for_each_generated<double>(run.q, medium, [&](auto& A) { time_sums(run, suite, A); });
}

}  // namespace krylite::bench
