// MAGMA's memory, queues and transfers.
#include "magma_support.hpp"

namespace krylite::test {
namespace {

WITH_FIXTURE_ON_BOTH_DEVICES(MagmaTransfer, with_magma);

/// What a routine that returns nothing prints.
std::string complaint(const std::function<void()>& call) {
  testing::internal::CaptureStderr();
  call();
  return testing::internal::GetCapturedStderr();
}

/// Three elements go out with increments 1 and 2, and come back with 2 and 3.
template <class U>
void expect_round_trip(void (*set)(int, const U*, int, U*, int, magma_queue_t),
                       void (*get)(int, const U*, int, U*, int, magma_queue_t),
                       magma_queue_t handle) {
  void *on_device = nullptr, *pinned = nullptr;
  EXPECT_SUCCESS(magma_malloc(&on_device, 5 * sizeof(U)));
  EXPECT_SUCCESS(magma_malloc_pinned(&pinned, 10 * sizeof(U)));
  auto* const bytes = static_cast<unsigned char*>(pinned);
  std::iota(bytes, bytes + 10 * sizeof(U), 0);
  std::vector want(bytes, bytes + 10 * sizeof(U));
  for (int i = 0; i < 3; ++i)
    std::copy_n(bytes + i * sizeof(U), sizeof(U), &want[(3 + 3 * i) * sizeof(U)]);

  set(3, static_cast<U*>(pinned), 1, static_cast<U*>(on_device), 2, handle);
  get(3, static_cast<U*>(on_device), 2, static_cast<U*>(pinned) + 3, 3, handle);
  magma_queue_sync(handle);
  EXPECT_EQ(std::vector(bytes, bytes + want.size()), want);
  EXPECT_SUCCESS(magma_free(on_device));
  EXPECT_SUCCESS(magma_free_pinned(pinned));
}

TEST_P(MagmaTransfer, VectorsOfEveryType) {
  for_each_scalar([&]<class T>(T) {
    expect_round_trip(magma<T>::setvector, magma<T>::getvector, handle);
    expect_round_trip(magma<T>::setvector_async, magma<T>::getvector_async, handle);
  });
  expect_round_trip(magma_isetvector, magma_igetvector, handle);
  expect_round_trip(magma_isetvector_async, magma_igetvector_async, handle);
  expect_round_trip(magma_index_setvector, magma_index_getvector, handle);
  expect_round_trip(magma_index_setvector_async, magma_index_getvector_async, handle);
  expect_round_trip(magma_uindex_setvector, magma_uindex_getvector, handle);
  expect_round_trip(magma_uindex_setvector_async, magma_uindex_getvector_async, handle);
}

TEST_P(MagmaTransfer, ElementsOfAnySize) {
  buffer<char> array(q, 9);
  std::string text = "------";
  magma_setvector(2, 3, "abcdef", 1, array.data(), 2, handle);
  magma_getvector(2, 3, array.data(), 2, text.data(), 1, handle);
  EXPECT_EQ(text, "abcdef");
  magma_setvector_async(1, 3, "xyz", 1, array.data() + 3, 1, handle);
  magma_getvector_async(1, 5, array.data() + 2, 1, text.data(), 1, handle);
  magma_queue_sync(handle);
  EXPECT_EQ(text, "cxyzdf");
  EXPECT_EQ(complaint([&] { magma_getvector(0, 3, nullptr, 1, nullptr, 1, handle); }), "");
}

TEST_P(MagmaTransfer, BlockCyclicMatrices) {
  constexpr int parts = 3, m = 11, n = 8, nb = 2, lda = 13, ldda = 12;
  std::array<magma_queue_t, parts> queues{};
  for (magma_queue_t& one : queues) magma_queue_create(device_number(), &one);

  for_each_scalar([&]<class T>(T) {
    using M = magma<T>;
    const auto A = random_values<T>(lda * n, 1);
    for (const bool by_rows : {false, true}) {
      const vector<T> all(q, parts * ldda * n);
      q.wait();
      std::array<typename M::number*, parts> dA{};
      for (int g = 0; g < parts; ++g) dA[g] = raw_array(all.data()) + g * ldda * n;
      (by_rows ? M::setmatrix_1D_row_bcyclic : M::setmatrix_1D_col_bcyclic)(
          parts, m, n, nb, raw_array(A.data()), lda, dA.data(), ldda, queues.data());

      std::vector<T> dealt(all.size()), whole(A.size()), gathered(A.size());
      for (int j = 0; j < n; ++j) {
        for (int i = 0; i < m; ++i) {
          const int t = by_rows ? i : j;
          const int local = t / (nb * parts) * nb + t % nb;
          dealt[t / nb % parts * ldda * n + (by_rows ? local + j * ldda : i + local * ldda)] =
              whole[i + j * lda] = A[i + j * lda];
        }
      }
      EXPECT_EQ(to_host(q, all), dealt);
      (by_rows ? M::getmatrix_1D_row_bcyclic : M::getmatrix_1D_col_bcyclic)(
          parts, m, n, nb, dA.data(), ldda, raw_array(gathered.data()), lda, queues.data());
      EXPECT_EQ(gathered, whole);
    }
  });
  for (magma_queue_t one : queues) magma_queue_destroy(one);
}

TEST_P(MagmaTransfer, RoutinesWithNoStatusPrintTheirFailure) {
  const auto x = on_queue<double>({1, 2});
  const double* const part = x.data();
  std::vector<double> y{7, 7};
  EXPECT_THAT(complaint([&] { magma_dgetvector(2, part, -1, y.data(), 1, handle); }),
              HasSubstr("magma_getvector: incx is -1"));
  EXPECT_THAT(complaint([&] {
                magma_dgetmatrix_1D_row_bcyclic(1, 2, 1, 1, &part, 1, y.data(), 2, &handle);
              }),
              HasSubstr("ldda is 1 but part 0 has 2 rows"));
  EXPECT_THAT(complaint([&] {
                magma_dgetmatrix_1D_col_bcyclic(1, 2, 1, 0, &part, 2, y.data(), 2, &handle);
              }),
              HasSubstr("magma_dgetmatrix_1D_col_bcyclic: "));
  EXPECT_THAT(y, Each(7));

  magma_queue_t absent = handle;
  EXPECT_THAT(complaint([&] { magma_queue_create(gpu_count(), &absent); }),
              HasSubstr("is not available"));
  EXPECT_EQ(absent, nullptr);
}

TEST_P(MagmaTransfer, Memory) {
  magma_device_t current = 5;
  magma_getdevice(&current);
  EXPECT_EQ(current, device_number());
  EXPECT_EQ(magma_queue_get_cuda_stream(handle), q.stream());

  double* array = nullptr;
  EXPECT_SUCCESS(magma_dmalloc(&array, 0));
  EXPECT_NE(array, nullptr);
  EXPECT_SUCCESS(magma_free(array));
  EXPECT_STATUS(magma_free(array), MAGMA_ERR_INVALID_PTR, "already free");
  EXPECT_STATUS(magma_dmalloc(&array, (SIZE_MAX >> 3) + 2), MAGMA_ERR_DEVICE_ALLOC,
                "cannot allocate");
  EXPECT_EQ(array, nullptr);
  EXPECT_SUCCESS(magma_free(array));
  EXPECT_STATUS(magma_dmalloc_pinned(&array, SIZE_MAX), MAGMA_ERR_HOST_ALLOC, "cannot allocate");
  EXPECT_STATUS(magma_dmalloc_cpu(&array, SIZE_MAX), MAGMA_ERR_HOST_ALLOC, "cannot allocate");
  EXPECT_SUCCESS(magma_dmalloc_cpu(&array, 3));
  EXPECT_SUCCESS(magma_free_cpu(array));
  EXPECT_SUCCESS(magma_dmalloc_pinned(&array, 3));
  EXPECT_SUCCESS(magma_free_cpu(array));
  EXPECT_STATUS(magma_free_pinned(array), MAGMA_ERR_INVALID_PTR, "already free");
  EXPECT_THAT(complaint([] { magma_setdevice(-7); }), HasSubstr("gpu:-7 is not available"));
}

}  // namespace
}  // namespace krylite::test
