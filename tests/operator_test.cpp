// The epilogue, fused into every format's product and as a pass behind other operators.
#include "formats.hpp"
#include "wrapped_operator.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Epilogue);

/// A is `matrix`, and holds the rows of a square matrix that `places` lists, if it is not empty.
template <class T>
void expect_every_step(queue& q, const host_matrix<T>& matrix, const linear_operator<T>& A,
                       index_t vectors, row_positions rows = {},
                       const std::vector<int>& places = {}) {
  SCOPED_TRACE(vectors);
  const index_t m = A.rows(), n = A.cols();
  const auto x = random_values<T>(vectors * n, 1), y = random_values<T>(vectors * m, 2),
             z = random_values<T>(vectors * m, 3);
  const auto shifts = random_values<T>(vectors, 4), betas = random_values<T>(vectors, 5);
  const T alpha = number<T>(0.5, 2), delta = number<T>(-1, 1), eta = number<T>(3, -1);

  const auto as_block = [&](const std::vector<T>& values, layout order) {
    const block_view given(device::cpu(), values.data(), std::ssize(values) / vectors, vectors);
    return block<T>(q, given, order);
  };
  const block<T> X = as_block(x, layout::row_major);
  block<T> Y = as_block(y, layout::column_major), Z = as_block(z, layout::row_major);
  block<T> dots(q, 3, vectors);
  const vector<T> device_betas(q, betas), device_eta(q, 1, eta);
  multiply(q, A, X, Y,
           {.alpha = alpha,
            .beta = device_betas,
            .shift = shifts,
            .rows = rows,
            .z = Z,
            .delta = delta,
            .eta = device_eta,
            .dot_yy = dots.view().row(0),
            .dot_xy = dots.view().row(1),
            .dot_xx = dots.view().row(2)});

  const std::vector<T> new_y = to_host(q, Y);
  std::vector<expected> want_y = matrix.times(x, vectors), want_z(y.size()), want_dots(3 * vectors);
  for (index_t k = 0; k < m * vectors; ++k) {
    const index_t i = k % m, j = k / m;
    const exact own_x = x[j * n + (places.empty() ? i : places[i])];
    expected& element = want_y[k];
    element.add(-exact(shifts[j]) * own_x);
    element = {exact(alpha) * element.value, std::abs(alpha) * element.size};
    element.add(exact(betas[j]) * exact(y[k]));
    want_z[k].add(exact(delta) * exact(z[k]));
    want_z[k].add(exact(eta) * exact(new_y[k]));
    want_dots[3 * j].add(std::norm(exact(new_y[k])));
    want_dots[3 * j + 1].add(std::conj(own_x) * exact(new_y[k]));
    want_dots[3 * j + 2].add(std::norm(own_x));
  }
  EXPECT_TRUE(near(new_y, want_y));
  EXPECT_TRUE(near(to_host(q, Z), want_z));
  EXPECT_TRUE(near(to_host(q, dots), want_dots, 32));
}

TEST_P(Epilogue, EveryStep) {
  for_each_scalar([&]<class T>(T) {
    for (const std::vector<int>& lengths :
         {skewed_lengths(2000, 1), std::vector(1000, 9), std::vector(5, 0), {2}}) {
      const auto matrix = random_matrix<T>(lengths, static_cast<int>(lengths.size()));
      const csr_matrix<T> A = matrix.on(q);
      for_each_format(q, A, [&](const sparse<T>& B) {
        for (const index_t vectors : {1, 2, 5}) expect_every_step(q, matrix, B, vectors);
      });
      expect_every_step(q, matrix, wrapped_operator<T>(A), 2);
      expect_every_step(q, matrix.transpose(conjugation::conjugate), conjugate_transposed(A), 2);
    }
  });
}

// Enough rows for several panels, and for blocks that take several rounds.
TEST_P(Epilogue, LargeBlocks) {
  const auto matrix = random_matrix<double>(std::vector(300'000, 2), 300'000);
  const csr_matrix<double> A = matrix.on(q);
  expect_every_step(q, matrix, A, 19);
  expect_every_step(q, matrix, padded_matrix<double>(q, A, padded_format::sell_c()), 19);
  expect_every_step(q, matrix.transpose(), transposed(A), 4);
}

TEST_P(Epilogue, DotsAloneOnShortAndLongRows) {
  for (const int length : {2, 40}) {
    const auto matrix = random_matrix<complex128>(std::vector(3000, length), 3000);
    const auto x = random_values<complex128>(9000, 1);
    const block<complex128> X(q, block_view(device::cpu(), x.data(), 3000, 3));
    for_each_format(q, matrix.on(q), [&](const sparse<complex128>& A) {
      block<complex128> Y(q, 3000, 3), dots(q, 3, 2);
      multiply(q, A, X, Y, {.dot_yy = dots.view().column(0), .dot_xy = dots.view().column(1)});
      const auto y = to_host(q, Y);
      std::vector<expected> want(6);
      for (int k = 0; k < 9000; ++k) {
        want[k / 3000].add(std::norm(exact(y[k])));
        want[3 + k / 3000].add(std::conj(exact(x[k])) * exact(y[k]));
      }
      EXPECT_TRUE(near(y, matrix.times(x, 3)));
      EXPECT_TRUE(near(to_host(q, dots), want, 32));
    });
  }
}

TEST_P(Epilogue, RowsOfALargerMatrix) {
  const auto matrix = random_matrix<complex128>(std::vector(103, 6), 500);
  std::vector<int> places(100);
  std::iota(places.begin(), places.end(), 40);
  places.insert(places.end(), {499, 3, 200});
  const vector<int> extra = on_queue<int>({499, 3, 200});
  for_each_format(q, matrix.on(q), [&](const sparse<complex128>& A) {
    for (const index_t vectors : {1, 3}) {
      expect_every_step(q, matrix, A, vectors, row_positions{40, extra}, places);
    }
  });
}

TEST_P(Epilogue, DenseMatrices) {
  for_each_scalar([&]<class T>(T) {
    const auto matrix = random_matrix<T>(std::vector(70, 30), 70);
    const vector<T> elements = on_queue(matrix.dense());
    const dense_operator A(block_view(q.location(), elements.data(), 70, 70, layout::row_major));
    for (const index_t vectors : {1, 11}) {
      expect_every_step(q, matrix, A, vectors);
      expect_every_step(q, matrix.transpose(conjugation::conjugate), conjugate_transposed(A),
                        vectors);
    }
  });
}

TEST_P(Epilogue, Stencils) {
  for_each_scalar([&]<class T>(T) {
    const typename three_point_stencil<T>::weights w{number<T>(1, 2), number<T>(3, -1), 5};
    for (const int n : {1, 2, 20'000}) {
      auto matrix = second_difference<T>(n);
      for (int k = 0; k < std::ssize(matrix.values); ++k) {
        matrix.values[k] = std::array{w.centre, w.above, w.below}[k % 3];
      }
      const three_point_stencil<T> A(q.location(), n, w);
      expect_every_step(q, matrix, A, 3);
      expect_every_step(q, matrix.transpose(conjugation::conjugate), conjugate_transposed(A), 1);
    }
  });
}

TEST_P(Epilogue, Callbacks) {
  using T = complex128;
  const auto matrix = random_matrix<T>(std::vector(50, 4), 50);
  const csr_matrix<T> A = matrix.on(q);
  const auto forward = [&](queue& on, auto x, auto y) { multiply(on, A, x, y); };
  const auto backward = [&](queue& on, auto x, auto y) { multiply(on, transposed(A), x, y); };
  const callback_operator<T> F(q.location(), 50, 50, forward, backward);
  expect_every_step(q, matrix, F, 2);
  expect_every_step(q, matrix.transpose(), transposed(F), 2);
  expect_every_step(q, matrix.transpose(conjugation::conjugate), conjugate_transposed(F), 2);

  const auto x = random_values<T>(50, 1);
  EXPECT_TRUE(near(product(q, F, x), matrix.times(x)));
  const callback_operator<T> one_way(q.location(), 50, 50, forward);
  EXPECT_ERROR(product(q, transposed(one_way), x), invalid_argument, "no transposed product");
  EXPECT_ERROR(callback_operator<T>(q.location(), 1, 1, {}), invalid_argument, "is empty");
}

TEST_P(Epilogue, APassOfItsOwnRefusesOverlaps) {
  vector<double> w = on_queue<double>({1, 2, 3, 4}), y(q, 3);
  const auto Ax = w.view().subvector(0, 3);
  apply_epilogue(q, Ax, Ax, y, {.alpha = 2});
  EXPECT_THAT(to_host(q, y), ElementsAre(2, 4, 6));
  const vector<double> x(q, 3);
  EXPECT_ERROR(apply_epilogue(q, Ax, x, y, {.z = w.view().subvector(1, 3)}), invalid_argument,
               "Ax overlaps z");
}

TEST_P(Epilogue, EmptyDotIsZero) {
  const csr_view<double> A(q.location(), 0, 0, 0, nullptr, nullptr, nullptr);
  vector<double> none(q, 0), dot(q, 1, nan);
  multiply(q, A, none, none, {.dot_xy = dot});
  EXPECT_THAT(to_host(q, dot), ElementsAre(0));
}

TEST_P(Epilogue, DeltaZeroNeverReadsZ) {
  const vector<double> x(q, 2, 1);
  vector<double> y(q, 2), z(q, 2, nan);
  multiply(q, second_difference<double>(2).on(q), x, y, {.z = z, .delta = 0, .eta = 3});
  EXPECT_THAT(to_host(q, z), ElementsAre(3, 3));
}

TEST_P(Epilogue, SetFlagSkipsTheProduct) {
  const vector<int> flags = on_queue<int>({1, 0});
  for_each_format(q, second_difference<double>(2).on(q), [&](const sparse<double>& A) {
    for (const index_t vectors : {1, 3}) {
      block<double> x(q, 2, vectors), y(q, 2, vectors);
      fill(q, 1, x);
      fill(q, 7, y);
      multiply(q, A, x, y, {.skip = flags.data()});
      multiply(q, transposed(A), x, y, {.skip = flags.data()});
      EXPECT_THAT(to_host(q, y), Each(7));
      multiply(q, A, x, y, {.skip = flags.data() + 1});
      EXPECT_THAT(to_host(q, y), Each(1));
    }
  });
}

TEST_P(Epilogue, SolversTakeAnyOperator) {
  const csr_matrix<double> A = second_difference<double>(50).on(q);
  const vector<double> elements = on_queue(second_difference<double>(50).dense());
  const auto expect_solution = [&](const linear_operator<double>& B) {
    vector<double> b(q, 50, 1), x(q, 50);
    EXPECT_TRUE(cg(q, B, b, x).converged());
    EXPECT_NEAR(to_host(q, x)[24], 325, 1e-4);
  };
  for_each_format(q, A, expect_solution);
  expect_solution(transposed(A));
  expect_solution(three_point_stencil<double>(q.location(), 50, {-1, 2, -1}));
  expect_solution(dense_operator(block_view(q.location(), elements.data(), 50, 50)));
  expect_solution(callback_operator<double>(
      q.location(), 50, 50, [&](queue& on, auto x, auto y) { multiply(on, A, x, y); }));
}

}  // namespace
}  // namespace krylite::test
