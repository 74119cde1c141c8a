// How the library gets on with a program's own use of CUDA.
#include <chrono>
#include <functional>
#include <optional>
#include <thread>

#include <cuda_runtime_api.h>

#include "../bench/pool_meter.hpp"
#include "algebra_reference.hpp"
#include "cuda_support.hpp"
#include "formats.hpp"

namespace krylite::test {
namespace {

class Cuda : public on_device {};
INSTANTIATE_TEST_SUITE_P(, Cuda, testing::Values("gpu"),
                         [](const auto& instance) { return instance.param; });

/// Captures `calls` and replays them twice.
void capture_and_replay(queue& q, const std::function<void()>& calls,
                        const std::function<void(int)>& before,
                        const std::function<void(int)>& after) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  ASSERT_CUDA(cudaStreamBeginCapture(q.stream(), cudaStreamCaptureModeGlobal));
  calls();
  ASSERT_CUDA(cudaStreamEndCapture(q.stream(), &graph));
  ASSERT_CUDA(cudaGraphInstantiate(&replay, graph));
  for (int round = 1; round <= 2; ++round) {
    before(round);
    ASSERT_CUDA(cudaGraphLaunch(replay, q.stream()));
    after(round);
  }
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
}

TEST_P(Cuda, OperandsInTheWrongPlaceAreErrors) {
  const csr_matrix<double> A = second_difference<double>(2).on(q);
  vector<double> on_gpu(q, 2);
  std::vector<double> on_host(2);
  EXPECT_ERROR(multiply(q, A, on_host, on_gpu), invalid_argument,
               "x is on cpu but the queue is on gpu:0");
  EXPECT_ERROR(multiply(host, A, on_host, on_gpu), invalid_argument, "A is on gpu:0");
  EXPECT_ERROR(cg(q, A, on_gpu, on_host), invalid_argument, "x is on cpu");
  EXPECT_ERROR(copy(host, on_gpu, on_host), invalid_argument,
               "is on gpu:0 but the queue is on cpu");
  EXPECT_ERROR(fill(host, on_gpu.view().subvector(0, 1), on_host), invalid_argument, "is on gpu:0");
}

TEST_P(Cuda, OwnerOutlivesAWrappedStream) {
  cudaStream_t stream = nullptr;
  ASSERT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  std::optional<queue> wrapped(std::in_place, device::gpu(), stream);
  EXPECT_EQ(wrapped->stream(), stream);
  const vector<double> x(*wrapped, 2, 4);
  wrapped.reset();
  ASSERT_CUDA(cudaStreamDestroy(stream));
  EXPECT_THAT(to_host(q, x), ElementsAre(4, 4));
}

TEST_P(Cuda, OwnQueueFollowsTheDefaultStream) {
  vector<double> x(q, 2, 1);
  delay(cudaStreamLegacy);
  ASSERT_CUDA(cudaMemsetAsync(x.data(), 0, sizeof(double), cudaStreamLegacy));
  EXPECT_THAT(to_host(q, x), ElementsAre(0, 1));
}

TEST_P(Cuda, OwnerMayGoWhileAnotherQueueStillReadsIt) {
  queue reader(device::gpu());
  vector<double> y(q, 1000);
  std::optional<vector<double>> x(std::in_place, q, 1000, 1);
  axpby(q, 2, *x, 0, y);
  q.wait();

  delay(reader.stream());
  axpby(reader, 1, *x, 0, y);
  x.reset();
  const vector<double> successor(q, 1000, 9);
  EXPECT_THAT(to_host(reader, y), Each(1));
}

TEST_P(Cuda, OwnerMayGoAfterCudaHasShutDown) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leave_to_exit = [] {
    static std::optional<vector<double>> owner;
    static std::optional<buffer<double>> pinned;
    static std::optional<queue> late;
    late.emplace(device::gpu());
    owner.emplace(*late, 100);
    pinned.emplace(*late, 100, memory::pinned);
    std::exit(0);
  };
  EXPECT_EXIT(leave_to_exit(), testing::ExitedWithCode(0), "");
}

TEST_P(Cuda, ProductAndReductionReplayOnNewData) {
  const auto matrix = random_matrix<double>(skewed_lengths(20'000, 1), 20'000);
  const csr_matrix<double> A = matrix.on(q);
  vector<double> x(q, A.cols()), y(q, A.rows()), alpha(q, 1), yy(q, 1), norm(q, 1);
  std::optional<vector<double>> bystander(std::in_place, q, 10);
  const auto calls = [&] {
    multiply(q, A, x, y, {.alpha = alpha, .dot_yy = yy});
    vector_two_norm(q, y, norm);
  };
  calls();
  capture_and_replay(
      q,
      [&] {
        calls();
        bystander.reset();
        EXPECT_ERROR(vector<double>(q, 1), invalid_argument, "while a CUDA graph is captured");
      },
      [&](int round) {
        fill(q, round, x);
        fill(q, 1.0 / round / round, alpha);
      },
      [&](int round) {
        EXPECT_TRUE(near(to_host(q, y), matrix.times(std::vector(A.cols(), 1.0 / round))));
        EXPECT_NEAR(to_host(q, norm)[0], std::sqrt(to_host(q, yy)[0]), 1e-10);
        EXPECT_EQ(to_host(q, norm)[0], vector_two_norm(q, y));
      });
}

TEST_P(Cuda, UpdatesOfSparseResultsReplay) {
  const auto matrix = in_order(random_matrix<double>(skewed_lengths(600, 1), 600));
  const auto wide = in_order(random_matrix<double>(std::vector(600, 20), 20'000));
  const csr_matrix<double> A = matrix.on(q), B = wide.on(q);
  vector<double> alpha(q, 1, 7);
  sparse_product<double> product(q, alpha, A, B);
  sparse_sum<double> sum(q, alpha, A, 1, A);
  capture_and_replay(
      q,
      [&] {
        product.update(q, alpha, A, B);
        sum.update(q, alpha, A, 1, A);
      },
      [&](int round) { fill(q, round, alpha); },
      [&](int round) {
        EXPECT_TRUE(product_of(round, matrix, wide).matches(q, product.matrix()));
        EXPECT_TRUE(sum_of(round, matrix, 1, matrix).matches(q, sum.matrix()));
      });
}

TEST_P(Cuda, SparseProductsTakeBoundedWorkspace) {
  const auto workspace = [&](const csr<double>& A, const csr<double>& B, const auto& check) {
    queue fresh(q.location());
    csr_matrix<double> C;
    const index_t peak =
        bench::peak_bytes(bench::pool_of(fresh), [&] { C = multiply(fresh, A, B); });
    check(C);
    EXPECT_GE(peak, csr_bytes(C));
    return peak - csr_bytes(C);
  };

  // 8e9 contributions to 4e6 entries.
  const csr_matrix<double> full = ones<double>(2000, 2000).on(q);
  const auto is_full = [&](const csr<double>& C) {
    EXPECT_EQ(to_host(q, C.values()), std::vector(2000 * 2000, 2000.0));
  };
  EXPECT_LT(workspace(full, full, is_full), 10e6);

  // Each block would take 13 MB for its columns and 2.4 MB for its sums.
  const auto row = in_order(random_matrix<double>({300'000}, 100'000'000));
  const auto has_all = [&](const csr<double>& C) { EXPECT_EQ(C.nnz(), 300 * row.offsets.back()); };
  EXPECT_LT(workspace(ones<double>(300, 1).on(q), row.on(q), has_all), 256e6);
}

TEST_P(Cuda, SumsOfManyDuplicatesTakeBoundedWorkspace) {
  constexpr int rows = 20'000, length = 10'000;
  std::vector<std::int32_t> offsets(rows + 1);
  for (int i = 0; i <= rows; ++i) offsets[i] = i * length;
  const vector<std::int32_t> starts(q, offsets);
  vector<float> values(q, offsets.back(), 1);
  buffer<std::int32_t> columns(q, offsets.back());
  ASSERT_CUDA(cudaMemsetAsync(columns.data(), 0, columns.size() * sizeof(int), q.stream()));
  const csr_view<float> A(q.location(), rows, 1, offsets.back(), starts.data(), columns.data(),
                          values.data());
  csr_matrix<float> C;
  EXPECT_LT(bench::peak_bytes(bench::pool_of(q), [&] { C = add(q, A, A); }), 10e6);
  EXPECT_EQ(to_host(q, C.values()), std::vector<float>(rows, 2 * length));
}

TEST_P(Cuda, ProductsOfEveryFormatReplay) {
  const auto matrix = random_matrix<double>(skewed_lengths(3000, 1), 3000);
  const std::vector<double> alphas{1, 1, 1};
  for_each_format(q, matrix.on(q), [&](const sparse<double>& A) {
    block<double> X(q, 3000, 3), Y(q, 3000, 3);
    vector<double> y(q, 3000), z(q, 3000), xx(q, 3);
    const auto calls = [&] {
      multiply(q, A, X, Y, {.alpha = alphas, .dot_xx = xx});
      multiply(q, A, X.view().column(0), y);
      multiply(q, transposed(A), X.view().column(0), z);
    };
    calls();
    capture_and_replay(
        q, calls, [&](int round) { fill(q, round, X); },
        [&](int round) {
          const std::vector<double> x(9000, round);
          EXPECT_TRUE(near(to_host(q, Y), matrix.times(x, 3)));
          EXPECT_TRUE(near(to_host(q, y), matrix.times(x, 1)));
          EXPECT_TRUE(near(to_host(q, z), matrix.transpose().times(x, 1)));
          EXPECT_THAT(to_host(q, xx), Each(3000 * round * round));
        });
  });
}

TEST_P(Cuda, BlockOperationsAndPinnedCopiesReplay) {
  block<double> V(q, 5000, 3), W(q, 5000, 3, layout::row_major), C(q, 3, 3);
  block<double> on_host(q, 6, 3, layout::column_major, memory::pinned);
  vector<double> value(q, 1);
  std::vector<double> pageable(15'000);
  const auto calls = [&] {
    const std::vector<double> weights{1, 2, 3};
    fill(q, value, V);
    axpby(q, weights, V, 0, W);
    inner_products(q, V, W, C);
    matrix_product_in_place(q, V, C);
    copy_async(q, V.view().row_range(4998, 2), on_host.view().row_range(0, 2));
  };
  calls();
  capture_and_replay(
      q,
      [&] {
        calls();
        EXPECT_ERROR(copy_async(q, std::span(pageable).first(1), value), invalid_argument,
                     "cannot capture");
        EXPECT_ERROR(copy_async(q, W, block_view(device::cpu(), pageable.data(), 5000, 3)),
                     invalid_argument, "cannot capture a copy of pageable memory");
      },
      [&](int round) { fill(q, round, value); },
      [&](int round) {
        q.wait();
        EXPECT_EQ(on_host.view()(1, 2), 3 * 3 * 5000 * round * round * round);
      });
}

TEST_P(Cuda, Level2ReplaysOnNewData) {
  const index_t n = 2100;
  block<double> A(q, n, n);
  vector<double> x(q, n), y(q, n), alpha(q, 1);
  const auto band = band_view(q.location(), A.data(), n, n, {.below = 2}, n);
  const auto calls = [&] {
    symmetric_matrix_rank_1_update(q, alpha, x, A, triangle::lower);
    symmetric_matrix_vector_product(q, A, triangle::lower, x, y, {alpha});
    matrix_vector_product(q, A, y, x, {alpha, 1});
    triangular_matrix_vector_product(q, A, triangle::upper, diagonal::unit, x);
    triangular_matrix_vector_solve(q, A, triangle::lower, diagonal::unit, x);
    triangular_matrix_vector_solve(q, band, triangle::lower, diagonal::unit, x);
  };
  const auto reset = [&](int round) {
    fill_random(q, round, A);
    scale(q, 1e-3, A);
    fill_random(q, round + 10, x);
    fill(q, 1e-3 * round, alpha);
  };
  calls();
  capture_and_replay(q, calls, reset, [&](int round) {
    const std::vector<double> replayed = to_host(q, x);
    reset(round);
    calls();
    EXPECT_EQ(replayed, to_host(q, x));
  });
}

TEST_P(Cuda, Level2WithMoreThan2To31Elements) {
  if (q.available_memory() < 10e9) GTEST_SKIP() << "needs 10 GB";
  const index_t m = 65'536, n = 32'769;
  block<float> A(q, m, n);
  vector<float> x(q, n, 1), y(q, m, 1);
  matrix_rank_1_update(q, 1, y, x, A);
  matrix_vector_product(q, A, x, y);
  EXPECT_THAT(to_host(q, y), Each(32'769));
  fill(q, 1, y);
  matrix_vector_product(q, transposed(A), y, x);
  EXPECT_THAT(to_host(q, x), Each(65'536));

  // This triangle has 2^31 + 2^15 elements.
  vector<float> ones(q, m, 1);
  for (const triangle part : {triangle::lower, triangle::upper}) {
    const auto packed = packed_view(q.location(), A.data(), m, part);
    symmetric_matrix_vector_product(q, packed, part, ones, y);
    EXPECT_THAT(to_host(q, y), Each(65'536));
    triangular_matrix_vector_product(q, packed, part, diagonal::stored, ones, y);
    triangular_matrix_vector_solve(q, packed, part, diagonal::stored, y);
    EXPECT_THAT(to_host(q, y), Each(1));
  }
}

TEST_P(Cuda, PinnedCopiesOnlyEnqueueAndLaterCopiesFollowThem) {
  constexpr index_t n = 100'000;
  vector<double> x(q, n, 5), y(q, n);
  buffer<double> pinned(q, 2 * n, memory::pinned);
  for (const index_t stride : {1, 2}) {
    const vector_view on_host(device::cpu(), pinned.data(), n, stride);
    copy_async(q, x, on_host);  // CUDA may wait when it first loads a kernel
    q.wait();
    fill(host, 0, pinned.view());

    delay(q.stream());
    copy_async(q, x, on_host);
    EXPECT_FALSE(q.record().done());
    EXPECT_FALSE(q.done());
    copy(q, on_host, y);
    EXPECT_THAT(to_host(q, y), Each(5));
    EXPECT_TRUE(q.done());
  }
}

// Each kernel may start before the last has finished, and must still see all that it wrote.
TEST_P(Cuda, ChainOfSmallKernelsKeepsItsOrder) {
  constexpr index_t n = 200'000;
  vector<double> x(q, n, 1), y(q, n), one(q, 1);
  const vector_view backwards(q.location(), y.data() + n - 1, n, -1);
  for (int step = 0; step < 100; ++step) {
    copy(q, x, backwards);
    dotc(q, y, x, one);
    fill(q, 1, one);
    axpy(q, 1, vector_view(q.location(), one.data(), n, 0), y);
    copy(q, y, x);
  }
  EXPECT_THAT(to_host(q, x), Each(101));
}

TEST_P(Cuda, ProductWithMoreThan2To31Entries) {
  constexpr index_t rows = 65'536, cols = 32'769;
  if (q.available_memory() < 40e9) GTEST_SKIP() << "needs 40 GB";
  std::vector<std::int64_t> offsets(rows + 1);
  for (index_t i = 0; i <= rows; ++i) offsets[i] = i * cols;
  std::vector<std::int32_t> one_row(cols);
  std::iota(one_row.begin(), one_row.end(), 0);

  const auto offsets_on_gpu = on_queue(offsets);
  block<std::int32_t> columns(q, cols, rows, layout::column_major, memory::local);
  const auto all = columns.view();
  copy(q, one_row, all.column(0));
  for (index_t done = 1; done < rows; done *= 2) {
    copy(q, all.column_range(0, done), all.column_range(done, done));
  }
  const vector<float> values(q, rows * cols, 1), x(q, cols, 1);
  const csr_view A(q.location(), rows, cols, rows * cols, offsets_on_gpu.data(), columns.data(),
                   values.data());
  validate(q, A);
  block<float> X(q, cols, 2), Y(q, rows, 2);
  fill(q, 1, X);
  const auto expect_products = [&](const sparse<float>& B) {
    EXPECT_THAT(product(q, B, to_host(q, x)), Each(32'769));
    EXPECT_THAT(product(q, transposed(B), std::vector<float>(rows, 1)), Each(65'536));
    multiply(q, B, X, Y);
    EXPECT_THAT(to_host(q, Y), Each(32'769));
    fill(q, 0, Y);
  };
  expect_products(A);
  expect_products(csr5_matrix<float>(q, A));
  for (const padded_format& format :
       {padded_format::ellrt(), padded_format::ell(), padded_format::sell_c()}) {
    expect_products(padded_matrix<float>(q, A, format));
  }
}

TEST_P(Cuda, GeneratorsGiveTheBitsOfTheCpu) {
  for_each_scalar([&]<class T>(T) {
    for (const generator_info& g : generators()) {
      const int size = g.name.ends_with("3d") ? 9 : 3000;
      EXPECT_TRUE(fetch(q, generate<T>(q, g.name, size)) ==
                  fetch(host, generate<T>(host, g.name, size)))
          << g.name;
    }
  });
}

}  // namespace
}  // namespace krylite::test
