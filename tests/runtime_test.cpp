#include <optional>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

#include "host_matrix.hpp"

namespace krylite::test {
namespace {

ON_BOTH_DEVICES(Runtime);

TEST(Queue, DefaultsToAGpuIfThereIsOne) { EXPECT_EQ(queue().location().is_gpu(), gpu_count() > 0); }

TEST(Queue, RefusesAnAbsentGpu) {
  EXPECT_ERROR(queue(device::gpu(gpu_count())), device_error, "is not available");
  EXPECT_ERROR(queue(device::gpu(-1)), device_error, "gpu:-1 is not available");
  EXPECT_ERROR(queue(device::cpu(), nullptr), invalid_argument, "needs a GPU");
}

TEST_P(Runtime, EventOrdersTwoQueues) {
  queue other(q.location());
  vector<double> x(q, 1 << 20, 1);
  for (int k = 0; k < 10; ++k) axpby(q, 1, x, 1, x);
  const event doubled = q.record();
  other.run_after(doubled);
  EXPECT_EQ(vector_two_norm(other, x), 1024.0 * 1024);
  doubled.wait();
  EXPECT_TRUE(doubled.done());
  EXPECT_TRUE(event().done());
}

TEST_P(Runtime, OwnerOutlivesItsQueue) {
  std::optional<queue> brief(std::in_place, q.location());
  const vector<float> x(*brief, 3, 2);
  brief.reset();
  EXPECT_THAT(to_host(q, x), ElementsAre(2, 2, 2));
}

TEST_P(Runtime, MovedOwnersAreEmpty) {
  csr_matrix<double> A = second_difference<double>(3).on(q);
  const csr_matrix<double> B = std::exchange(A, {});
  EXPECT_EQ(A.nnz(), 0);
  EXPECT_EQ(fetch(q, B), second_difference<double>(3));
}

TEST_P(Runtime, LackOfMemoryLeavesTheQueueUsable) {
  EXPECT_ERROR(vector<double>(q, index_t{1} << 47), out_of_memory, "cannot allocate 1.13 PB");
  EXPECT_ERROR(vector<double>(q, index_t{1} << 62), out_of_memory, "cannot allocate");
  EXPECT_ERROR(block<double>(q, index_t{1} << 40, index_t{1} << 40), out_of_memory, "2^63");
  EXPECT_ERROR(buffer<double>(q, index_t{1} << 47, memory::pinned), out_of_memory, "on cpu");
  EXPECT_ERROR(vector<double>(q, -1), invalid_argument, "-1");
  EXPECT_THAT(to_host(q, vector<double>(q, 2, 5)), ElementsAre(5, 5));
}

TEST_P(Runtime, PinnedMemoryIsOnTheHost) {
  vector<double> pinned(buffer<double>(q, 2, memory::pinned));
  EXPECT_EQ(pinned.location(), device::cpu());
  copy(q, vector<double>(q, 2, 7), pinned);
  EXPECT_EQ(pinned.data()[1], 7);
}

TEST_P(Runtime, ScratchIsAStackThatNeverMoves) {
  scratch outer(q);
  const vector_view<float> kept = outer.take<float>(10);
  fill(q, 3, kept);
  const auto take_in_turn = [&] {
    scratch inner(q);
    const vector_view<float> small = inner.take<float>(1);
    const vector_view<float> large = inner.take<float>(1 << 20);
    fill(q, 1, small);
    fill(q, 1, large);
    return std::pair(small.data(), large.data());
  };
  EXPECT_EQ(take_in_turn(), take_in_turn());
  EXPECT_THAT(to_host(q, kept), Each(3));
}

TEST_P(Runtime, ThreadsShareAMatrix) {
  const csr_matrix<float> A = random_matrix<float>(skewed_lengths(5000, 1), 5000).on(q);
  const vector<float> x = on_queue(random_values<float>(5000, 2));
  std::vector<std::vector<float>> results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::vector<float>& result : results) {
      threads.emplace_back([&] {
        queue own(q.location());
        for (int k = 0; k < 5; ++k) {
          vector<float> y(own, A.rows());
          multiply(own, A, x, y);
          result = to_host(own, y);
        }
      });
    }
  }
  vector<float> y(q, A.rows());
  multiply(q, A, x, y);
  EXPECT_THAT(results, Each(to_host(q, y)));
}

// The child also has one thread where the parent has several, so it shows that bits do not depend
// on their number.
TEST_P(Runtime, ForkedChildComputesOnTheCpu) {
  const auto solve = [&] {
    const csr_matrix<double> A = generate<double>(host, "mesh3d", 25);
    const vector<double> b(host, A.rows(), 1);
    vector<double> x(host, A.rows());
    return cg(host, A, b, x, {.max_iterations = 20}).iterations == 20 ? to_host(host, x)
                                                                      : std::vector<double>();
  };
  const std::vector<double> in_parent = solve();
  ASSERT_FALSE(in_parent.empty());
  vector<double> inherited(q, 10);

  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    EXPECT_TRUE(same_bits(solve(), in_parent));
    EXPECT_EQ(gpu_count(), 0);
    if (q.location().is_gpu()) {
      EXPECT_ERROR(fill(q, 1, inherited), device_error, "after fork()");
    }
    inherited = {};
    q = queue();
    _exit(HasFailure() ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace krylite::test
