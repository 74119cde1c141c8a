// MAGMA's matrix struct: making, converting and combining matrices, and the dots.
#include "magma_support.hpp"

namespace krylite::test {
namespace {

WITH_FIXTURE_ON_BOTH_DEVICES(MagmaMatrix, with_magma);

TEST_P(MagmaMatrix, ConversionsGoThereAndBackOnEitherSide) {
  auto A = ragged_matrix<double>(150, 90);
  A.columns[0] = 0;
  A.values[0] = 0;
  for (const magma_storage_t format : magma_formats) {
    SCOPED_TRACE(format);
    const auto want = format == Magma_CSC ? A.transpose().transpose() : A;
    EXPECT_TRUE(downloaded(converted(uploaded(A, format), Magma_CSR)) == want);
    const owned<double> from_device = moved(converted(uploaded(A), format), Magma_CPU);
    EXPECT_TRUE(downloaded(converted(converted(from_device, Magma_ELL), Magma_CSR)) == want);
    EXPECT_EQ(from_device.true_nnz, A.values.size());

    for (const host_matrix<double>& empty : {host_matrix<double>{}, {3, {0, 0, 0}}}) {
      EXPECT_TRUE(downloaded(converted(converted(uploaded(empty), format), Magma_CSR)) == empty);
    }
  }
}

TEST_P(MagmaMatrix, ConvertedArraysHaveMagmasLayout) {
  const host_matrix<double> A{3, {0, 2, 3}, {0, 2, 1}, {1, 2, 3}};
  const auto array = [](auto* data, int length) { return std::vector(data, data + length); };
  const owned<double> ell = converted(borrowed(A), Magma_ELL),
                      ellrt = converted(borrowed(A), Magma_ELLRT),
                      sell = converted(borrowed(A), Magma_SELLP),
                      csc = converted(borrowed(A), Magma_CSC);
  EXPECT_THAT(array(ell.val, 2 * ell.max_nnz_row), ElementsAre(1, 3, 2, 0));
  EXPECT_EQ(ellrt.max_nnz_row, 2);
  EXPECT_THAT(array(ellrt.val, 8), ElementsAre(1, 2, 0, 0, 3, 0, 0, 0));
  EXPECT_THAT(array(ellrt.row, 2), ElementsAre(2, 1));
  EXPECT_THAT(array(sell.row, sell.numblocks + 1), ElementsAre(0, 32));
  EXPECT_THAT((std::array{sell.val[1], sell.val[8]}), ElementsAre(3, 2));
  EXPECT_THAT(array(csc.col, 4), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(array(csc.row, 3), ElementsAre(0, 1, 0));
}

TEST_P(MagmaMatrix, FilesValuesAndBorrowedArrays) {
  const temporary_folder folder;
  const auto file = folder.write(
      "a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 4\n2 1 -1\n");
  for_each_scalar([&]<class T>(T) {
    using M = magma<T>;
    const host_matrix<T> want{2, {0, 2, 3}, {0, 1, 0}, {4, -1, -1}};
    owned<T> A, same, x;
    EXPECT_SUCCESS(M::csr_mtx(&A, file.c_str(), handle));
    EXPECT_STATUS(M::csr_mtx(&A, (folder.path / "b.mtx").c_str(), handle), MAGMA_ERR_NOT_FOUND,
                  "b.mtx");
    EXPECT_SUCCESS(M::mtransfer(A, &A, Magma_CPU, Magma_DEV, handle));
    EXPECT_SUCCESS(M::csrset_gpu(2, 2, A.drow, A.dcol, A.dval, &same, handle));
    EXPECT_TRUE(downloaded(same) == want);
    EXPECT_SUCCESS(M::mfree(&same, handle));
    EXPECT_TRUE(downloaded(A) == want);

    for (const magma_location_t where : {Magma_CPU, Magma_DEV}) {
      EXPECT_SUCCESS(M::vinit(&x, where, 2, 3, raw(number<T>(7, 1)), handle));
      EXPECT_EQ(values_of(x), std::vector(6, number<T>(7, 1)));
    }
  });
}

TEST_P(MagmaMatrix, AFailureLeavesTheOutputAsItWas) {
  const auto A = second_difference<double>(3);
  const host_matrix<double> counted_from_one{2, {0, 1, 2}, {1, 2}, {1, 1}};
  owned<double> B = uploaded(A);
  constexpr int illegal = MAGMA_ERR_ILLEGAL_VALUE;
  EXPECT_STATUS(magma_dmconvert(borrowed(counted_from_one), &B, Magma_CSR, Magma_ELL, handle),
                illegal, "column 2");
  EXPECT_STATUS(magma_dmconvert(borrowed(A), &B, Magma_ELL, Magma_CSR, handle), illegal,
                "611, not 613");
  EXPECT_STATUS(magma_dmconvert(borrowed(A), &B, Magma_CSR, Magma_SELLP, handle), illegal,
                "the height is");
  EXPECT_STATUS(magma_dmconvert(borrowed(A), &B, Magma_CSR, Magma_BCSR, handle),
                MAGMA_ERR_NOT_SUPPORTED, "615");
  EXPECT_STATUS(magma_dmtransfer(borrowed(A), &B, Magma_DEV, Magma_CPU, handle), illegal, "src");
  EXPECT_STATUS(magma_dvinit(&B, Magma_DEV, INT32_MAX, INT32_MAX, 0, handle),
                MAGMA_ERR_DEVICE_ALLOC, "cannot allocate");
  EXPECT_STATUS(magma_dcuspmm(B, uploaded(second_difference<double>(2)), &B, handle), illegal,
                "3x3");
  EXPECT_STATUS(magma_dcuspmm(B, uploaded(A, Magma_ELL), &B, handle), MAGMA_ERR_NOT_SUPPORTED,
                "613");
  EXPECT_STATUS(magma_dcuspmm(B, B, nullptr, handle), illegal, "null");
  EXPECT_TRUE(downloaded(B) == A);
}

TEST_P(MagmaMatrix, SumsAndProducts) {
  for_each_scalar([&]<class T>(T) {
    using M = magma<T>;
    const T a = number<T>(2, 1), b = number<T>(-3, 2);
    const host_matrix<T> first{2, {0, 2, 3}, {1, 0, 1}, {2, 1, 3}},
        second{2, {0, 1, 2}, {0, 0}, {4, 5}};
    const auto full = [](std::vector<T> values) {
      return host_matrix<T>{2, {0, 2, 4}, {0, 1, 0, 1}, std::move(values)};
    };
    const auto sum = full({a + T{4} * b, T{2} * a, T{5} * b, T{3} * a});

    for (const magma_location_t where : {Magma_DEV, Magma_CPU}) {
      const owned<T> A = moved(borrowed(first), where), B = moved(borrowed(second), where);
      owned<T> C;
      EXPECT_SUCCESS(M::cuspaxpy(raw_array(&a), A, raw_array(&b), B, &C, handle));
      EXPECT_TRUE(downloaded(C) == sum);
      EXPECT_SUCCESS(M::cuspmm(A, B, &C, handle));
      EXPECT_TRUE(downloaded(C) == (host_matrix<T>{2, {0, 1, 2}, {0, 0}, {14, 15}}));
      EXPECT_SUCCESS(M::spmm(raw(a), A, C, &C, handle));
      EXPECT_TRUE(downloaded(C) == (host_matrix<T>{2, {0, 1, 2}, {0, 0}, {T{44} * a, T{45} * a}}));

      owned<T> Y = moved(B, where);
      EXPECT_SUCCESS(M::geaxpy(raw(a), A, raw(b), &Y, handle));
      EXPECT_TRUE(downloaded(Y) == sum);
      owned<T> unread = moved(borrowed(full(std::vector(4, number<T>(nan)))), where);
      EXPECT_SUCCESS(M::geaxpy(raw(a), B, raw(T{}), &unread, handle));
      EXPECT_TRUE(downloaded(unread) == full({T{4} * a, 0, T{5} * a, 0}));

      owned<T> dense = moved(uploaded<T>({4, 0, 5, 0}, 2), where);
      EXPECT_SUCCESS(
          M::geaxpy(raw(a), moved(uploaded<T>({1, 2, 0, 3}, 2), where), raw(b), &dense, handle));
      EXPECT_EQ(values_of(dense), sum.values);
    }
  });
}

TEST_P(MagmaMatrix, RealAndImaginaryParts) {
  for_each_scalar([&]<class T>(T) {
    const auto A = ragged_matrix<T>(26, 9);
    auto re = A, im = A;
    for (T& value : re.values) value = std::real(value);
    for (T& value : im.values) value = std::imag(value);

    owned<T> Re, Im;
    EXPECT_SUCCESS(magma<T>::gecsrreimsplit(uploaded(A), &Re, &Im, handle));
    EXPECT_TRUE(downloaded(Re) == re);
    EXPECT_TRUE(downloaded(Im) == im);
    EXPECT_SUCCESS(magma<T>::gedensereimsplit(uploaded(A.values, 12), &Re, &Im, handle));
    EXPECT_THAT((std::array{Im.num_rows, Im.num_cols}), ElementsAre(13, 12));
    EXPECT_EQ(values_of(Re), re.values);
    EXPECT_EQ(values_of(Im), im.values);
  });
}

TEST_P(MagmaMatrix, DotsConjugateTheirFirstVector) {
  for_each_scalar([&]<class T>(T) {
    for (const int n : {0, 1000}) {
      const auto values = random_values<T>(5 * n, 1);
      const vector<T> V(q, values);
      const auto v = [&](int j) { return raw_array(V.data()) + j * n; };
      const auto dot = [&](int j, int k) {
        expected sum;
        for (int i = 0; i < n; ++i)
          sum.add(conj(exact(values[j * n + i])) * exact(values[k * n + i]));
        return sum;
      };
      for (const auto routine : {magma<T>::mdotc, magma<T>::mdotc_shfl}) {
        vector<T> dots(q, 3, number<T>(nan));
        EXPECT_SUCCESS(routine(n, 3, v(0), v(2), nullptr, nullptr, raw_array(dots.data()), handle));
        EXPECT_TRUE(near(to_host(q, dots), {dot(0, 2), dot(1, 2), dot(2, 2)}));
      }
      std::vector<T> dots(4, number<T>(nan));
      EXPECT_SUCCESS(magma<T>::mdotc4(n, v(0), v(1), v(1), v(2), v(3), v(3), v(4), v(0), nullptr,
                                      nullptr, raw_array(dots.data()), handle));
      EXPECT_TRUE(near(dots, {dot(0, 1), dot(1, 2), dot(3, 3), dot(4, 0)}));
    }
  });
}

}  // namespace
}  // namespace krylite::test
