// The epilogue, fused into the CSR product and as a pass behind a user's operator.
#include "host_matrix.hpp"
#include "wrapped_operator.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Epilogue);

template <class T>
void expect_every_step(queue& q, const host_matrix<T>& matrix, const linear_operator<T>& A) {
  const index_t n = A.rows();
  const auto x = random_values<T>(2 * n, 1), y = random_values<T>(2 * n, 2),
             z = random_values<T>(2 * n, 3);
  const auto shifts = random_values<T>(2, 4), betas = random_values<T>(2, 5);
  const T alpha = number<T>(0.5, 2), delta = number<T>(-1, 1), eta = number<T>(3, -1);

  const auto as_block = [&](const std::vector<T>& values, layout order) {
    return block<T>(q, block_view(device::cpu(), values.data(), n, 2), order);
  };
  const block<T> X = as_block(x, layout::row_major);
  block<T> Y = as_block(y, layout::column_major), Z = as_block(z, layout::row_major), dots(q, 3, 2);
  const vector<T> device_betas(q, betas), device_eta(q, 1, eta);
  multiply(q, A, X, Y,
           {.alpha = alpha,
            .beta = device_betas,
            .shift = shifts,
            .z = Z,
            .delta = delta,
            .eta = device_eta,
            .dot_yy = dots.view().row(0),
            .dot_xy = dots.view().row(1),
            .dot_xx = dots.view().row(2)});

  const std::vector<T> new_y = to_host(q, Y);
  std::vector<expected> want_y, want_z(2 * n), want_dots(6);
  for (index_t j = 0; j < 2; ++j) {
    for (expected element : matrix.times({x.begin() + j * n, x.begin() + (j + 1) * n})) {
      const std::size_t k = want_y.size();
      element.add(-exact(shifts[j]) * exact(x[k]));
      element = {exact(alpha) * element.value, std::abs(alpha) * element.size};
      element.add(exact(betas[j]) * exact(y[k]));
      want_y.push_back(element);
      want_z[k].add(exact(delta) * exact(z[k]));
      want_z[k].add(exact(eta) * exact(new_y[k]));
      want_dots[3 * j].add(std::norm(exact(new_y[k])));
      want_dots[3 * j + 1].add(std::conj(exact(x[k])) * exact(new_y[k]));
      want_dots[3 * j + 2].add(std::norm(exact(x[k])));
    }
  }
  EXPECT_TRUE(near(new_y, want_y));
  EXPECT_TRUE(near(to_host(q, Z), want_z));
  EXPECT_TRUE(near(to_host(q, dots), want_dots, 32));
}

TEST_P(Epilogue, EveryStep) {
  for_each_scalar([&]<class T>(T) {
    for (const std::vector<int>& lengths :
         {skewed_lengths(6000, 1), std::vector(3000, 9), std::vector(5, 0), {2}}) {
      const auto matrix = random_matrix<T>(lengths, static_cast<int>(lengths.size()));
      const csr_matrix<T> A = matrix.on(q);
      expect_every_step(q, matrix, A);
      expect_every_step(q, matrix, wrapped_operator<T>(A));
    }
  });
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
  const vector<double> x(q, 2, 1);
  vector<double> y(q, 2, 7);
  multiply(q, second_difference<double>(2).on(q), x, y, {.skip = flags.data()});
  EXPECT_THAT(to_host(q, y), Each(7));
  multiply(q, second_difference<double>(2).on(q), x, y, {.skip = flags.data() + 1});
  EXPECT_THAT(to_host(q, y), Each(1));
}

}  // namespace
}  // namespace krylite::test
