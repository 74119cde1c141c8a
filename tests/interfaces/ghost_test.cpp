#include <functional>
#include <numeric>
#include <thread>

#include <krylite/ghost.h>

#include "../support.hpp"

namespace krylite::test {
namespace {

#define EXPECT_SUCCESS(call) EXPECT_EQ(call, GHOST_SUCCESS) << krylite_ghost_last_error()
#define EXPECT_STATUS(call, status, text) \
  EXPECT_EQ(call, status);                \
  EXPECT_THAT(krylite_ghost_last_error(), HasSubstr(text))

class with_ghost : public on_device {
 protected:
  void SetUp() override {
    on_device::SetUp();
    EXPECT_SUCCESS(krylite_ghost_set_queue(q.location().is_gpu() ? 0 : KRYLITE_GHOST_CPU, nullptr));
  }
};

WITH_FIXTURE_ON_BOTH_DEVICES(Ghost, with_ghost);

/// Owns a densemat.
template <class T>
class mat {
 public:
  mat(int rows, int cols, ghost_location location = GHOST_LOCATION_DEFAULT) {
    ghost_densemat_traits traits = GHOST_DENSEMAT_TRAITS_INITIALIZER;
    traits.ncols = cols;
    traits.location = location;
    traits.datatype = (sizeof(real_t<T>) == 4 ? GHOST_DT_FLOAT : GHOST_DT_DOUBLE) |
                      (real_scalar<T> ? GHOST_DT_REAL : GHOST_DT_COMPLEX);
    EXPECT_SUCCESS(ghost_densemat_create(&x, ghost_map_create_light(rows, MPI_COMM_SELF), traits));
  }

  mat(int rows, int cols, const std::vector<T>& values) : mat(rows, cols, GHOST_LOCATION_HOST) {
    EXPECT_SUCCESS(ghost_densemat_malloc(x, nullptr));
    for (int k = 0; k < rows * cols; ++k) on_host(k % rows, k / rows) = values[k];
    EXPECT_SUCCESS(ghost_densemat_upload(x));
  }

  mat(ghost_densemat* source, int rows, int first_row, int cols, int first_col) {
    EXPECT_SUCCESS(
        ghost_densemat_create_and_view_densemat(&x, source, rows, first_row, cols, first_col));
  }

  mat(ghost_densemat* source, std::vector<int> rows, std::vector<int> cols) {
    EXPECT_SUCCESS(ghost_densemat_create_and_view_densemat_scattered(
        &x, source, rows.size(), rows.data(), cols.size(), cols.data()));
  }

  mat(const mat&) = delete;
  ~mat() { ghost_densemat_destroy(x); }

  operator ghost_densemat*() const { return x; }
  T& on_host(int i, int j) const { return reinterpret_cast<T*>(x->val)[i + j * x->stride]; }

  std::vector<T> host_values() const {
    std::vector<T> values;
    for (int j = 0; j < x->traits.ncols; ++j) {
      for (int i = 0; i < DM_NROWS(x); ++i) values.push_back(on_host(i, j));
    }
    return values;
  }

  std::vector<T> values() const {
    EXPECT_SUCCESS(ghost_densemat_download(x));
    return host_values();
  }

  ghost_densemat* x = nullptr;
};

TEST_P(Ghost, EachUpdateOnWholeAndScatteredMatrices) {
  for_each_scalar([&]<class T>(T) {
    constexpr int m = 45, n = 3;
    const auto u = random_values<T>(m * n, 1), v = random_values<T>(m * n, 2),
               w = random_values<T>(m * n, 3);
    auto as = random_values<T>(n, 4), bs = random_values<T>(n, 5), cs = random_values<T>(n, 6);
    T *a = as.data(), *b = bs.data(), *c = cs.data();
    const mat<T> V(m, n, v), W(m, n, w);

    // The terms of the new element k, which is in column j.
    using terms = std::function<std::vector<T>(int k, int j)>;
    const auto check = [&](const std::function<ghost_error(ghost_densemat*)>& call,
                           const terms& formula) {
      std::vector<expected> want(m * n);
      for (int k = 0; k < m * n; ++k) {
        for (const T term : formula(k, k / m)) want[k].add(term);
      }
      const mat<T> whole(m, n, u);
      EXPECT_SUCCESS(call(whole));
      EXPECT_TRUE(near(whole.values(), want));

      // Every other row and column of a larger matrix.
      const auto place = [&](int k) { return k % m * 2 + k / m * 4 * m; };
      std::vector<T> spread(4 * m * n, 9);
      std::vector<expected> all(spread.size(), {9});
      std::vector<int> rows(m);
      for (int k = 0; k < m * n; ++k) {
        rows[k % m] = k % m * 2;
        spread[place(k)] = u[k];
        all[place(k)] = want[k];
      }
      const mat<T> parent(2 * m, 2 * n, spread);
      EXPECT_SUCCESS(call(mat<T>(parent, rows, {0, 2, 4})));
      EXPECT_TRUE(near(parent.values(), all));
    };

#define CHECK(name, arguments, ...)                   \
  check(                                              \
      [&](auto U) {                                   \
        SCOPED_TRACE(#name);                          \
        return ghost_densemat_cu_cm_##name arguments; \
      },                                              \
      [&]([[maybe_unused]] int k, [[maybe_unused]] int j) { return std::vector<T>{__VA_ARGS__}; })
    CHECK(axpy, (U, V, a), *a * v[k], u[k]);
    CHECK(vaxpy, (U, V, a), a[j] * v[k], u[k]);
    CHECK(axpby, (U, V, a, b), *a * v[k], *b * u[k]);
    CHECK(vaxpby, (U, V, a, b), a[j] * v[k], b[j] * u[k]);
    CHECK(axpbypcz, (U, V, a, b, W, c), *a * v[k], *b * u[k], *c * w[k]);
    CHECK(vaxpbypcz, (U, V, a, b, W, c), a[j] * v[k], b[j] * u[k], c[j] * w[k]);
    CHECK(scale, (U, a), *a * u[k]);
    CHECK(vscale, (U, a), a[j] * u[k]);
    CHECK(mult, (U, V, a), *a * u[k] * v[k]);
    CHECK(conj, (U), number<T>(std::real(u[k]), -std::imag(u[k])));
    CHECK(fromScalar, (U, a), *a);
#undef CHECK

    std::vector<T> dots(n);
    std::vector<expected> want(n);
    for (int k = 0; k < m * n; ++k) want[k / m].add(conj(exact(v[k])) * exact(w[k]));
    EXPECT_SUCCESS(ghost_densemat_cu_cm_dotprod(V, dots.data(), W));
    EXPECT_TRUE(near(dots, want));
  });
}

TEST_P(Ghost, FillsAllocateAndRandomOnesFollowTheSeed) {
  for_each_scalar([&]<class T>(T) {
    const auto drawn = [] {
      const mat<T> x(500, 2);
      EXPECT_SUCCESS(ghost_densemat_cu_cm_fromRand(x));
      return x.values();
    };
    ghost_rand_seed(7);
    const auto first = drawn();
    EXPECT_NE(drawn(), first);
    ghost_rand_seed(7);
    EXPECT_EQ(drawn(), first);
    const auto [least, most] =
        std::ranges::minmax(first, {}, [](T value) { return std::real(value); });
    EXPECT_NEAR(std::real(least), -0.49, 0.01);
    EXPECT_NEAR(std::real(most), 0.49, 0.01);

    T three = 3;
    for (const int rows : {0, 2}) {
      const mat<T> x(rows, 2, GHOST_LOCATION_HOST);
      EXPECT_SUCCESS(ghost_densemat_cu_cm_fromScalar(x, &three));
      EXPECT_EQ(x.values(), std::vector(2 * rows, three));
    }
  });
}

TEST_P(Ghost, ViewsOfViewsShareValuesAndOutliveTheirSource) {
  std::vector<double> numbers(24);
  std::iota(numbers.begin(), numbers.end(), 0);
  auto whole = std::make_unique<mat<double>>(6, 4, numbers);
  const mat<double> corner(*whole, 5, 1, 3, 1), scattered(corner, {4, 0, 1}, {0, 2}),
      last(scattered, 2, 1, 1, 1);
  whole.reset();

  // The elements 20 and 23. A transfer of a view moves those alone.
  double factor = -1;
  EXPECT_SUCCESS(ghost_densemat_cu_cm_scale(corner, &factor));
  EXPECT_SUCCESS(ghost_densemat_download(last));
  EXPECT_THAT(corner.host_values(),
              ElementsAre(7, 8, 9, 10, 11, 13, 14, 15, 16, 17, 19, -20, 21, 22, -23));
  EXPECT_SUCCESS(ghost_densemat_upload(scattered));
  EXPECT_THAT(corner.values(),
              ElementsAre(7, 8, -9, -10, 11, -13, -14, -15, -16, -17, 19, -20, -21, -22, -23));
}

TEST_P(Ghost, AViewMadeBeforeAnyValuesAllocatesThem) {
  const mat<double> whole(2, 2), column(whole, 2, 0, 1, 1);
  double value = 4;
  EXPECT_SUCCESS(ghost_densemat_cu_cm_fromScalar(column, &value));
  EXPECT_THAT(whole.values(), ElementsAre(0, 0, 4, 4));
}

TEST_P(Ghost, PlainArraysKeepTheirGaps) {
  auto array = on_queue<double>({1, 2, 9, 3, 4});
  std::vector<double> on_host{5, 6, 9, 7, 8};
  const mat<double> x(2, 2), y(2, 2, GHOST_LOCATION_HOST);
  double one = 1;
  EXPECT_SUCCESS(ghost_densemat_view_plain(x, array.data(), 3));
  for (int round = 0; round < 2; ++round) {
    EXPECT_SUCCESS(ghost_densemat_view_plain(y, on_host.data(), 3));
    EXPECT_SUCCESS(ghost_densemat_upload(y));
  }
  EXPECT_SUCCESS(ghost_densemat_cu_cm_axpy(x, y, &one));
  EXPECT_SUCCESS(ghost_cu_barrier());
  EXPECT_THAT(to_host(q, array), ElementsAre(6, 8, 9, 10, 12));
}

TEST_P(Ghost, HaloAssembly) {
  for_each_scalar([&]<class T>(T) {
    const mat<T> x(4, 2, {0, 1, 2, 3, 10, 11, 12, 13});
    std::vector dues{2, 0, 1}, first{3, 0}, third{2}, dueptr{0, 2, 2}, order{1, 2, 3, 0};
    const std::array<int*, 3> duelist{first.data(), nullptr, third.data()};
    ghost_context* context = nullptr;
    void *work = nullptr, *perm = nullptr;
    EXPECT_SUCCESS(krylite_ghost_context_create(&context, 3, dues.data(), duelist.data()));
    EXPECT_SUCCESS(ghost_cu_malloc(&work, 6 * sizeof(T)));
    EXPECT_SUCCESS(ghost_cu_malloc(&perm, 4 * sizeof(int)));
    EXPECT_SUCCESS(ghost_cu_upload(perm, order.data(), 4 * sizeof(int)));

    const auto assemble = [&](int total, void* permutation) {
      return ghost_densemat_cu_cm_communicationassembly(work, dueptr.data(), total, x, context,
                                                        static_cast<int*>(permutation));
    };
    const auto messages = [&](void* permutation) {
      std::vector<T> values(6);
      EXPECT_SUCCESS(assemble(3, permutation));
      EXPECT_SUCCESS(ghost_cu_download(values.data(), work, 6 * sizeof(T)));
      return values;
    };
    EXPECT_EQ(messages(nullptr), (std::vector<T>{3, 0, 13, 10, 2, 12}));
    EXPECT_EQ(messages(perm), (std::vector<T>{0, 1, 10, 11, 3, 13}));
    EXPECT_STATUS(assemble(4, perm), GHOST_ERR_INVALID_ARG, "totaldues is 4");
    dueptr[1] = 1;
    EXPECT_STATUS(assemble(3, perm), GHOST_ERR_INVALID_ARG, "running sums");

    ghost_context_destroy(context);
    EXPECT_SUCCESS(ghost_cu_free(work));
    EXPECT_SUCCESS(ghost_cu_free(perm));
    EXPECT_STATUS(ghost_cu_free(perm), GHOST_ERR_INVALID_ARG, "already free");
  });
}

TEST_P(Ghost, FailuresAreCodesWithMessagesAndWriteNothing) {
  const mat<double> x(2, 1, {1, 2});
  double a = 2;
  constexpr ghost_error invalid = GHOST_ERR_INVALID_ARG;
  EXPECT_STATUS(ghost_densemat_cu_cm_axpy(x, mat<double>(3, 1, {1, 2, 3}), &a), invalid,
                "ghost_densemat_cu_cm_axpy: ");
  EXPECT_STATUS(ghost_densemat_cu_cm_axpy(x, mat<float>(2, 1, {1, 2}), &a), GHOST_ERR_DATATYPE,
                "6 and 5");
  EXPECT_STATUS(ghost_densemat_cu_cm_axpy(x, mat<double>(2, 1), &a), invalid,
                "no values on the device");
  EXPECT_STATUS(ghost_densemat_cu_cm_axpy(x, nullptr, &a), invalid, "null");
  EXPECT_STATUS(ghost_densemat_cu_cm_scale(x, nullptr), invalid, "null");
  EXPECT_STATUS(ghost_densemat_view_plain(x, &a, 1), invalid, "the stride is 1");
  EXPECT_STATUS(ghost_densemat_cu_cm_fromRand(mat<complex128>(INT32_MAX, INT32_MAX)),
                GHOST_ERR_CUDA, "cannot allocate");
  EXPECT_STATUS(krylite_ghost_set_queue(gpu_count(), nullptr), GHOST_ERR_CUDA, "not available");
  EXPECT_THAT(x.values(), ElementsAre(1, 2));

  ghost_densemat* made = x;
  std::array twice{0, 0};
  EXPECT_STATUS(ghost_densemat_create_and_view_densemat(&made, x, 2, 1, 1, 0), invalid,
                "2 rows from 1 on");
  EXPECT_STATUS(
      ghost_densemat_create_and_view_densemat_scattered(&made, x, 2, twice.data(), 1, twice.data()),
      invalid, "twice");
  EXPECT_STATUS(
      ghost_densemat_create(&made, x.x->map, {1, GHOST_DENSEMAT_ROWMAJOR, x.x->traits.datatype, 0}),
      GHOST_ERR_NOT_IMPLEMENTED, "column-major");
  EXPECT_STATUS(
      ghost_densemat_create(&made, x.x->map, {1, GHOST_DENSEMAT_COLMAJOR, GHOST_DT_DOUBLE, 0}),
      GHOST_ERR_DATATYPE, "datatype 2");
  EXPECT_EQ(made, nullptr);
  EXPECT_THAT(ghost_error_string(GHOST_ERR_DATATYPE), HasSubstr("datatype"));
}

TEST_P(Ghost, EachThreadHasItsOwnQueueAndMessage) {
  const mat<double> x(1, 1, std::vector{3.0});
  EXPECT_STATUS(ghost_densemat_cu_cm_conj(nullptr), GHOST_ERR_INVALID_ARG, "conj");
  std::thread([] {
    EXPECT_STREQ(krylite_ghost_last_error(), "");
    EXPECT_SUCCESS(krylite_ghost_set_queue(KRYLITE_GHOST_CPU, nullptr));
    const mat<double> y(1, 1, std::vector{5.0});
    EXPECT_EQ(*reinterpret_cast<double*>(y.x->cu_val), 5);
  }).join();
  EXPECT_THAT(x.values(), ElementsAre(3));
}

}  // namespace
}  // namespace krylite::test
