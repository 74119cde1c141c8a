#include <functional>
#include <thread>

#include <krylite/lama.hpp>

#include "../support.hpp"

namespace krylite::test {
namespace {

using namespace lama;
using blas = CUDABLAS2;

class with_lama : public on_device {
 protected:
  void SetUp() override {
    on_device::SetUp();
    setDefaultQueue(q.location());
  }
};

WITH_FIXTURE_ON_BOTH_DEVICES(Lama, with_lama);

/// A matrix in one of the BLAS storages, by the reference BLAS's formulas. Its array holds NaN
/// elsewhere, and its elements are small integers, so every result is exact.
template <class T>
struct stored {
  storage kind;
  CBLAS_ORDER order;
  int m, n, kl, ku;
  int lda = kind == storage::band ? kl + ku + 2 : std::max(m, n) + 1;

  bool has(int i, int j) const { return i - j <= kl && j - i <= ku; }
  /// Ones or minus ones on the diagonal keep a solve in the integers.
  T operator()(int i, int j) const { return !has(i, j) ? 0 : i == j ? -1 : (3 * i + j) % 5 - 2; }

  int position(int i, int j) const {
    const bool by_rows = order == CblasRowMajor;
    if (kind == storage::full) return by_rows ? j + i * lda : i + j * lda;
    if (kind == storage::band) return by_rows ? kl + j - i + i * lda : ku + i - j + j * lda;
    if (by_rows) return kl == 0 ? j + i * (2 * n - i - 1) / 2 : j + i * (i + 1) / 2;
    return kl == 0 ? i + j * (j + 1) / 2 : i + j * (2 * n - j - 1) / 2;
  }

  std::vector<T> array(const std::function<T(int, int)>& element) const {
    std::vector<T> values(lda * std::max(m, n), nan);
    for (int i = 0; i < m; ++i) {
      for (int j = 0; j < n; ++j) {
        if (has(i, j)) values[position(i, j)] = element(i, j);
      }
    }
    return values;
  }
};

constexpr int n = 6, k = 2, incx = -2, incy = 3;
constexpr std::array orders{CblasColMajor, CblasRowMajor};
constexpr std::array transposes{CblasNoTrans, CblasTrans, CblasConjTrans};

int x_at(int i) { return i * i % 7 - 3; }
int y_at(int i) { return 2 - i; }

template <class T>
std::vector<T> strided(int length, int increment, const std::function<double(int)>& element) {
  std::vector<T> values(length * std::abs(increment), nan);
  for (int i = 0; i < length; ++i)
    values[(increment > 0 ? i : i + 1 - length) * increment] = element(i);
  return values;
}

double row_times_x(const std::function<double(int, int)>& A, int i, int cols) {
  double sum = 0;
  for (int j = 0; j < cols; ++j) sum += A(i, j) * x_at(j);
  return sum;
}

template <class T>
void expect_holds(queue& q, const vector<T>& got, const std::vector<T>& want) {
  EXPECT_THAT(to_host(q, got), testing::Pointwise(testing::NanSensitiveFloatEq(), want));
}

template <class Test>
void for_each_real(Test test) {
  test(float{});
  test(double{});
}

/// Calls test(A, uplo) for each way to store a triangle.
template <class T>
void for_each_triangle(const std::function<void(const stored<T>&, CBLAS_UPLO)>& test) {
  for (const storage kind : {storage::full, storage::band, storage::packed}) {
    for (const CBLAS_ORDER order : orders) {
      SCOPED_TRACE(testing::Message()
                   << "storage " << static_cast<int>(kind) << ", order " << order);
      const int width = kind == storage::band ? k : n;
      test({kind, order, n, n, 0, width}, CblasUpper);
      test({kind, order, n, n, width, 0}, CblasLower);
    }
  }
}

TEST_P(Lama, GeneralProductsAndUpdate) {
  for_each_real([&]<class T>(T) {
    constexpr int m = 4;
    for (const CBLAS_ORDER order : orders) {
      const stored<T> full{storage::full, order, m, n, m, n},
          band{storage::band, order, m, n, 1, 2};
      for (const CBLAS_TRANSPOSE trans : transposes) {
        const int rows = trans == CblasNoTrans ? m : n, cols = m + n - rows;
        for (const stored<T>& A : {full, band}) {
          const auto a = on_queue(A.array(A)), x = on_queue(strided<T>(cols, incx, x_at));
          auto y = on_queue(strided<T>(rows, incy, y_at));
          if (A.kind == storage::full) {
            blas::gemv<T>(order, trans, m, n, 2, a.data(), A.lda, x.data(), incx, -3, y.data(),
                          incy, nullptr);
          } else {
            blas::gbmv<T>(order, trans, m, n, 1, 2, 2, a.data(), A.lda, x.data(), incx, -3,
                          y.data(), incy, nullptr);
          }
          const auto op = [&](int i, int j) { return trans == CblasNoTrans ? A(i, j) : A(j, i); };
          expect_holds(q, y, strided<T>(rows, incy, [&](int i) {
                         return 2 * row_times_x(op, i, cols) - 3 * y_at(i);
                       }));
        }
      }

      auto a = on_queue(full.array(full));
      const auto x = on_queue(strided<T>(m, incx, x_at)), y = on_queue(strided<T>(n, incy, y_at));
      blas::ger<T>(order, m, n, 2, x.data(), incx, y.data(), incy, a.data(), full.lda, nullptr);
      expect_holds(q, a,
                   full.array([&](int i, int j) { return full(i, j) + 2 * x_at(i) * y_at(j); }));
    }
  });
}

TEST_P(Lama, SymmetricProductsAndUpdates) {
  for_each_real([&]<class T>(T) {
    for_each_triangle<T>([&](const stored<T>& A, CBLAS_UPLO uplo) {
      auto a = on_queue(A.array(A));
      const auto x = on_queue(strided<T>(n, incx, x_at)),
                 old_y = on_queue(strided<T>(n, incy, y_at));
      vector<T> y(q, old_y);
      q.wait();
      if (A.kind == storage::full) {
        blas::symv<T>(A.order, uplo, n, 2, a.data(), A.lda, x.data(), incx, -3, y.data(), incy,
                      nullptr);
        blas::syr<T>(A.order, uplo, n, 2, x.data(), incx, a.data(), A.lda, nullptr);
        blas::syr2<T>(A.order, uplo, n, 5, x.data(), incx, old_y.data(), incy, a.data(), A.lda,
                      nullptr);
      } else if (A.kind == storage::packed) {
        blas::spmv<T>(A.order, uplo, n, 2, a.data(), x.data(), incx, -3, y.data(), incy, nullptr);
        blas::spr<T>(A.order, uplo, n, 2, x.data(), incx, a.data(), nullptr);
        blas::spr2<T>(A.order, uplo, n, 5, x.data(), incx, old_y.data(), incy, a.data(), nullptr);
      } else {
        blas::sbmv<T>(A.order, uplo, n, k, 2, a.data(), A.lda, x.data(), incx, -3, y.data(), incy,
                      nullptr);
      }
      const auto mirrored = [&](int i, int j) { return A.has(i, j) ? A(i, j) : A(j, i); };
      expect_holds(q, y, strided<T>(n, incy, [&](int i) {
                     return 2 * row_times_x(mirrored, i, n) - 3 * y_at(i);
                   }));
      if (A.kind == storage::band) return;
      expect_holds(q, a, A.array([&](int i, int j) {
        return A(i, j) + 2 * x_at(i) * x_at(j) + 5 * (x_at(i) * y_at(j) + y_at(i) * x_at(j));
      }));
    });
  });
}

TEST_P(Lama, TriangularProductsAndSolves) {
  for_each_real([&]<class T>(T) {
    for_each_triangle<T>([&](const stored<T>& A, CBLAS_UPLO uplo) {
      const auto a = on_queue(A.array(A));
      for (const CBLAS_TRANSPOSE trans : transposes) {
        for (const CBLAS_DIAG diag : {CblasNonUnit, CblasUnit}) {
          auto x = on_queue(strided<T>(n, incx, x_at));
          const auto run = [&](auto full, auto band, auto packed) {
            if (A.kind == storage::full)
              full(A.order, uplo, trans, diag, n, a.data(), A.lda, x.data(), incx, nullptr);
            if (A.kind == storage::band)
              band(A.order, uplo, trans, diag, n, k, a.data(), A.lda, x.data(), incx, nullptr);
            if (A.kind == storage::packed)
              packed(A.order, uplo, trans, diag, n, a.data(), x.data(), incx, nullptr);
          };
          const auto op = [&](int i, int j) {
            return i == j && diag == CblasUnit ? 1 : trans == CblasNoTrans ? A(i, j) : A(j, i);
          };
          run(blas::trmv<T>, blas::tbmv<T>, blas::tpmv<T>);
          expect_holds(q, x, strided<T>(n, incx, [&](int i) { return row_times_x(op, i, n); }));
          run(blas::trsv<T>, blas::tbsv<T>, blas::tpsv<T>);
          expect_holds(q, x, strided<T>(n, incx, x_at));
        }
      }
    });
  });
}

TEST_P(Lama, BlasRulesForEmptyAndBadArguments) {
  const auto A = on_queue<double>({1, 2, 3, 4});
  auto y = on_queue<double>({5, 6});
  const auto gemv = [&](int cols, int lda, int increment, SyncToken* token = nullptr) {
    blas::gemv(CblasColMajor, CblasNoTrans, 2, cols, 1.0, A.data(), lda, A.data(), increment, 0.0,
               y.data(), 1, token);
  };
  gemv(0, 2, 1);
  NoSyncToken other;
  EXPECT_ERROR(gemv(2, 1, 1), Exception, "CUDABLAS2::gemv: lda is 1 but A is 2x2");
  EXPECT_ERROR(gemv(2, 2, 0), Exception, "an increment is 0");
  EXPECT_ERROR(gemv(-1, 2, 1), Exception, "-1");
  EXPECT_ERROR(gemv(2, 2, 1, &other), Exception, "not a CUDAStreamSyncToken");
  EXPECT_ERROR(blas::tbsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasUnit, 2, 1, A.data(), 1,
                          y.data(), 1, nullptr),
               Exception, "CUDABLAS2::tbsv");
  EXPECT_THAT(to_host(q, y), ElementsAre(5, 6));
}

TEST_P(Lama, ATokenKeepsWhatIsAttachedUntilItHasWaited) {
  auto x = std::make_shared<vector<double>>(q, 2, 1.0);
  const std::weak_ptr watch = x;
  vector<double> A(q, 3);
  const auto child = std::make_shared<NoSyncToken>();
  CUDAStreamSyncToken token(q);
  EXPECT_EQ(token.getCUDAStream(), q.stream());
  const auto update = [&] {
    blas::spr(CblasColMajor, CblasUpper, 2, 1.0, x->data(), 1, A.data(), &token);
  };

  update();
  token.wait();
  update();
  EXPECT_FALSE(token.isSynchronized());
  token.pushArray(std::move(x));
  token.pushSyncToken(child);
  token.recordEvent();
  EXPECT_FALSE(watch.expired() || child->isSynchronized());
  token.wait();
  token.wait();
  EXPECT_TRUE(token.isSynchronized() && token.probe() && watch.expired() &&
              child->isSynchronized());
  EXPECT_THAT(to_host(q, A), Each(2));

  const auto another = std::make_shared<NoSyncToken>();
  CUDAStreamSyncToken().pushSyncToken(another);
  EXPECT_TRUE(another->isSynchronized());
  const auto last = std::make_shared<NoSyncToken>();
  NoSyncToken().pushSyncToken(last);
  EXPECT_TRUE(last->isSynchronized());
}

TEST_P(Lama, ATokenOutlivesTheThreadThatMadeIt) {
  vector<double> A(q, 1), x(q, 1, 3.0);
  std::unique_ptr<SyncToken> token;
  std::thread([&] {
    setDefaultQueue(q.location());
    token = std::make_unique<CUDAStreamSyncToken>();
    blas::spr(CblasColMajor, CblasUpper, 1, 1.0, x.data(), 1, A.data(), token.get());
  }).join();
  token->wait();
  EXPECT_THAT(to_host(q, A), ElementsAre(9));
}

}  // namespace
}  // namespace krylite::test
