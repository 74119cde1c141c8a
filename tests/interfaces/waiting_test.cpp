// Which calls of the interfaces wait for a GPU, and which only enqueue.
#include <krylite/ghost.h>
#include <krylite/lama.hpp>

#include "../cuda_support.hpp"
#include "magma_support.hpp"

namespace krylite::test {
namespace {

class Waiting : public with_magma {
 protected:
  /// CUDA may wait when it first loads a kernel, so the call runs twice.
  bool waits(const std::function<void()>& call) {
    call();
    q.wait();
    delay(q.stream());
    call();
    const bool done = q.done();
    q.wait();
    return done;
  }
};

INSTANTIATE_TEST_SUITE_P(, Waiting, testing::Values("gpu"),
                         [](const auto& instance) { return instance.param; });

TEST_P(Waiting, MagmasProductsOnlyEnqueue) {
  const auto A = ragged_matrix<double>(90, 90);
  const owned<double> csr = converted(uploaded(A), Magma_CSR), sell = uploaded(A, Magma_SELLP);
  const owned<double> x = uploaded(random_values<double>(90, 1)), y = moved(x, Magma_DEV);
  buffer<double> pinned(q, 90, memory::pinned);
  EXPECT_FALSE(waits([&] {
    EXPECT_SUCCESS(magma_dgecsrmv(MagmaNoTrans, 90, 90, 1, csr.dval, csr.drow, csr.dcol, x.dval, 0,
                                  y.dval, handle));
    EXPECT_SUCCESS(magma_dgesellpmv(MagmaTrans, 90, 90, 8, 12, 4, 1, sell.dval, sell.dcol,
                                    sell.drow, x.dval, 0, y.dval, handle));
    EXPECT_SUCCESS(magma_d_spmv(1, csr, x, 0, y, handle));
    EXPECT_SUCCESS(magma_dmdotc(90, 1, x.dval, x.dval, nullptr, nullptr, y.dval, handle));
    magma_dgetvector_async(90, y.dval, 1, pinned.data(), 1, handle);
  }));
  EXPECT_TRUE(waits([&] { magma_dgetvector(90, y.dval, 1, pinned.data(), 1, handle); }));
}

TEST_P(Waiting, GhostsUpdatesOnlyEnqueueOnTheThreadsStream) {
  ASSERT_EQ(krylite_ghost_set_queue(0, q.stream()), GHOST_SUCCESS);
  ghost_densemat* x = nullptr;
  ghost_densemat_create(&x, ghost_map_create_light(10, 0), GHOST_DENSEMAT_TRAITS_INITIALIZER);
  double value = 2;
  EXPECT_FALSE(
      waits([&] { EXPECT_EQ(ghost_densemat_cu_cm_fromScalar(x, &value), GHOST_SUCCESS); }));
  EXPECT_TRUE(waits([&] { ghost_densemat_cu_cm_dotprod(x, &value, x); }));
  EXPECT_EQ(value, 40);
  ghost_densemat_destroy(x);
  krylite_ghost_set_queue(0, nullptr);
}

TEST_P(Waiting, LamasCallsOnlyEnqueueWithAToken) {
  vector<double> A(q, 1), x(q, 1, 1.0);
  const auto update = [&](lama::SyncToken* token) {
    lama::CUDABLAS2::spr(lama::CblasColMajor, lama::CblasUpper, 1, 1.0, x.data(), 1, A.data(),
                         token);
  };
  lama::setDefaultQueue(q.location(), q.stream());
  EXPECT_TRUE(waits([&] { update(nullptr); }));
  lama::setDefaultQueue(q.location());
  EXPECT_TRUE(waits([&] {
    lama::CUDAStreamSyncToken brief(q);
    update(&brief);
  }));

  lama::CUDAStreamSyncToken token(q);
  delay(q.stream());
  update(&token);
  EXPECT_FALSE(token.probe());
  token.recordEvent();
  EXPECT_FALSE(token.probe());
  delay(q.stream());
  token.wait();
  EXPECT_TRUE(token.probe());
  EXPECT_FALSE(q.done());
  EXPECT_THAT(to_host(q, A), ElementsAre(5));
}

}  // namespace
}  // namespace krylite::test
