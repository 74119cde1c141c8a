#include "magma_support.hpp"

namespace krylite::test {
namespace {

WITH_FIXTURE_ON_BOTH_DEVICES(MagmaProduct, with_magma);

/// alpha (Ax - shift) + beta y, with y at first random.
template <class T>
struct update {
  T alpha = number<T>(2, -1);
  T beta = number<T>(-0.5, 3);

  std::vector<expected> of(std::vector<expected> Ax, const std::vector<T>& y) const {
    for (std::size_t i = 0; i < Ax.size(); ++i) {
      Ax[i] = {Ax[i].value * exact(alpha), Ax[i].size * 3};
      Ax[i].add(exact(beta) * exact(y[i]));
    }
    return Ax;
  }

  /// Expects call(y) to succeed, and to leave that in y.
  void check(queue& q, const std::vector<expected>& Ax,
             const std::function<int(typename magma<T>::number*)>& call) const {
    const auto before = random_values<T>(std::ssize(Ax), 9);
    vector<T> y(q, before);
    EXPECT_SUCCESS(call(raw_array(y.data())));
    EXPECT_TRUE(near(to_host(q, y), of(Ax, before), 16));
  }
};

TEST_P(MagmaProduct, EachFormatsRoutineInEachTransposition) {
  for_each_scalar([&]<class T>(T) {
    using M = magma<T>;
    constexpr int m = 150, n = 90;
    const auto A = ragged_matrix<T>(m, n);
    const owned<T> csr = uploaded(A), ellpack = uploaded(A, Magma_ELLPACKT),
                   ell = uploaded(A, Magma_ELL), ellrt = uploaded(A, Magma_ELLRT, 8),
                   sell_c = uploaded(A, Magma_SELLP, 1), sell_p = uploaded(A, Magma_SELLP),
                   csr5 = uploaded(A, Magma_CSR5);
    const update<T> step;
    const auto alpha = raw(step.alpha), beta = raw(step.beta);

    for (const magma_trans_t op : {MagmaNoTrans, MagmaTrans, MagmaConjTrans}) {
      SCOPED_TRACE(op);
      const auto B = op == MagmaNoTrans ? A
                                        : A.transpose(op == MagmaTrans ? conjugation::none
                                                                       : conjugation::conjugate);
      constexpr int k = 3;
      const auto values = random_values<T>(B.cols * k, 2);
      const vector<T> columns(q, values);
      const block<T> rows(q, block_view(q.location(), columns.data(), B.cols, k),
                          layout::row_major);
      auto* const x = raw_array(columns.data());

      const auto one = B.times(values, 1);
      step.check(q, one, [&](auto y) {
        return M::gecsrmv(op, m, n, alpha, csr.dval, csr.drow, csr.dcol, x, beta, y, handle);
      });
      step.check(q, one, [&](auto y) {
        return M::geellmv(op, m, n, ellpack.max_nnz_row, alpha, ellpack.dval, ellpack.dcol, x, beta,
                          y, handle);
      });
      step.check(q, one, [&](auto y) {
        return M::geellrtmv(op, m, n, 12, alpha, ellrt.dval, ellrt.dcol, ellrt.drow, x, beta, y, 8,
                            32, handle);
      });
      step.check(q, one, [&](auto y) {
        return M::gesellcmv(op, m, n, 8, sell_c.numblocks, 1, alpha, sell_c.dval, sell_c.dcol,
                            sell_c.drow, x, beta, y, handle);
      });
      step.check(q, one, [&](auto y) {
        return M::gesellpmv(op, m, n, 8, 19, 4, alpha, sell_p.dval, sell_p.dcol, sell_p.drow, x,
                            beta, y, handle);
      });
      step.check(q, one, [&](auto y) {
        return M::gecsr5mv(op, m, n, csr5.csr5_p, alpha, csr5.csr5_sigma, csr5.csr5_bit_y_offset,
                           csr5.csr5_bit_scansum_offset, csr5.csr5_num_packets, csr5.dtile_ptr,
                           csr5.dtile_desc, csr5.dtile_desc_offset_ptr, csr5.dtile_desc_offset,
                           csr5.dcalibrator, csr5.csr5_tail_tile_start, csr5.dval, csr5.drow,
                           csr5.dcol, x, beta, y, handle);
      });

      const auto all = B.times(values, k);
      step.check(q, all, [&](auto y) {
        return M::mgecsrmv(op, m, n, k, alpha, csr.dval, csr.drow, csr.dcol, x, beta, y, handle);
      });
      step.check(q, all, [&](auto y) {
        return M::mgeellmv(op, m, n, k, 12, alpha, ellpack.dval, ellpack.dcol, x, beta, y, handle);
      });
      step.check(q, all, [&](auto y) {
        return M::mgeelltmv(op, m, n, k, ell.max_nnz_row, alpha, ell.dval, ell.dcol, x, beta, y,
                            handle);
      });
      step.check(q, all, [&](auto y) {
        return M::mgesellpmv(op, m, n, k, 8, 19, 4, alpha, sell_p.dval, sell_p.dcol, sell_p.drow,
                             raw_array(rows.data()), beta, y, handle);
      });
    }
  });
}

TEST_P(MagmaProduct, ShiftOfABlockOfRows) {
  for_each_scalar([&]<class T>(T) {
    using M = magma<T>;
    constexpr int m = 40, n = 100, offset = 20;
    const auto A = ragged_matrix<T>(m, n);
    const owned<T> csr = uploaded(A), ellpack = uploaded(A, Magma_ELLPACKT),
                   ell = uploaded(A, Magma_ELL), sell = uploaded(A, Magma_SELLP);
    const auto values = random_values<T>(n, 2);
    const owned<T> x = uploaded(values);
    const std::vector extra{99, 0, 7};
    vector<int> listed(q, extra);
    const update<T> step;
    const T shift = number<T>(0.25, 2);
    const auto alpha = raw(step.alpha), beta = raw(step.beta), lambda = raw(shift);

    for (const int run : {m, m - 3}) {
      int* const addrows = run == m ? nullptr : listed.data();
      auto want = A.times(values);
      for (int i = 0; i < m; ++i)
        want[i].add(-exact(shift) * exact(values[i < run ? offset + i : extra[i - run]]));
      step.check(q, want, [&](auto y) {
        return M::gecsrmv_shift(MagmaNoTrans, m, n, alpha, lambda, csr.dval, csr.drow, csr.dcol,
                                x.dval, beta, offset, run, addrows, y, handle);
      });
      step.check(q, want, [&](auto y) {
        return M::geellmv_shift(MagmaNoTrans, m, n, 12, alpha, lambda, ellpack.dval, ellpack.dcol,
                                x.dval, beta, offset, run, addrows, y, handle);
      });
      step.check(q, want, [&](auto y) {
        return M::geelltmv_shift(MagmaNoTrans, m, n, 12, alpha, lambda, ell.dval, ell.dcol, x.dval,
                                 beta, offset, run, addrows, y, handle);
      });
      step.check(q, want, [&](auto array) {
        owned<T> y;
        M::vset_dev(m, 1, array, &y, handle);
        return M::spmv_shift(alpha, sell, lambda, x, beta, offset, run, addrows, y, handle);
      });
    }
  });
}

TEST_P(MagmaProduct, SpmvTakesEveryFormatOnEitherSide) {
  for_each_scalar([&]<class T>(T) {
    using M = magma<T>;
    const auto A = ragged_matrix<T>(150, 90);
    const update<T> step;
    const auto check = [&](const owned<T>& B, int vectors, int x_cols) {
      const auto values = random_values<T>(90 * vectors, 2);
      const auto before = random_values<T>(150 * vectors, 3);
      for (const magma_location_t where : {Magma_DEV, Magma_CPU}) {
        const owned<T> x = moved(uploaded(values, x_cols), where),
                       y = moved(uploaded(before, x_cols), where);
        EXPECT_SUCCESS(M::spmv(raw(step.alpha), moved(B, where), x, raw(step.beta), y, handle));
        EXPECT_TRUE(near(values_of(y), step.of(A.times(values, vectors), before), 16));
      }
    };
    for (const magma_storage_t format : magma_formats) {
      SCOPED_TRACE(format);
      const owned<T> B = converted(uploaded(A), format);
      check(B, 1, 1);
      check(B, 3, 3);
      check(B, 4, 2);
    }
    owned<T> dense = uploaded(A.dense(), 90);
    dense.major = MagmaRowMajor;
    check(dense, 2, 2);
  });
}

TEST_P(MagmaProduct, SpmvFollowsTheOrderOfEachBlock) {
  const host_matrix<double> A{2, {0, 2, 3}, {0, 1, 1}, {1, 2, 3}};
  owned<double> x = uploaded<double>({1, 10, 2, 20}, 2),
                y = uploaded<double>({nan, nan, nan, nan}, 2);
  x.major = MagmaRowMajor;
  EXPECT_SUCCESS(magma_d_spmv(1, uploaded(A), x, 0, y, handle));
  EXPECT_THAT(values_of(y), ElementsAre(5, 6, 50, 60));
  y.major = MagmaRowMajor;
  EXPECT_SUCCESS(magma_d_spmv(1, uploaded(A), x, 0, y, handle));
  EXPECT_THAT(values_of(y), ElementsAre(5, 50, 6, 60));
}

// The count of entries is then read from the device, or bounded by the arrays' length.
TEST_P(MagmaProduct, ArraysFromAnywhere) {
  const auto A = ragged_matrix<double>(150, 90);
  const auto values = random_values<double>(90, 2);
  const vector<double> x(q, values);
  const csr_matrix<double> foreign = A.on(q);
  auto* const offsets = static_cast<int*>(const_cast<void*>(foreign.offsets().data()));
  const auto multiply_with = [&](const double* val, const int* col, double* y) {
    EXPECT_SUCCESS(magma_dgecsrmv(MagmaNoTrans, 150, 90, 1, raw_array(val), offsets,
                                  const_cast<int*>(col), raw_array(x.data()), 0, y, handle));
    EXPECT_TRUE(near(to_host(q, vector_view(q.location(), y, 150)), A.times(values)));
  };
  vector<double> y(q, 150, nan);
  multiply_with(foreign.values().data(), foreign.columns().data(), y.data());

  double* val = nullptr;
  int* col = nullptr;
  const int nnz = foreign.nnz();
  EXPECT_SUCCESS(magma_dmalloc(&val, 3 * nnz));
  EXPECT_SUCCESS(magma_index_malloc(&col, 3 * nnz));
  magma_dsetvector(nnz, A.values.data(), 1, val, 1, handle);
  magma_index_setvector(nnz, A.columns.data(), 1, col, 1, handle);
  fill(q, nan, y);
  multiply_with(val, col, y.data());
  multiply_with(val, col, val + nnz);

  // The last rows alone.
  EXPECT_SUCCESS(magma_dgecsrmv(MagmaNoTrans, 50, 90, 1, val, offsets + 100, col,
                                raw_array(x.data()), 0, y.data(), handle));
  const auto all = A.times(values);
  EXPECT_TRUE(near(to_host(q, y.view().subvector(0, 50)), {all.begin() + 100, all.end()}));
  EXPECT_SUCCESS(magma_free(val));
  EXPECT_SUCCESS(magma_free(col));
}

TEST_P(MagmaProduct, ACallersPaddingNeverCounts) {
  // [[1, 1], [absent, 2]], padded as MAGMA does it.
  auto val = on_queue<double>({1, 2, 1, 0}), x = on_queue<double>({inf, 1}),
       y = on_queue<double>({nan, nan});
  auto col = on_queue<int>({0, 1, 1, 0}), offsets = on_queue<int>({0, 4});
  EXPECT_SUCCESS(magma_dmgeelltmv(MagmaNoTrans, 2, 2, 1, 2, 1, val.data(), col.data(), x.data(), 0,
                                  y.data(), handle));
  EXPECT_THAT(to_host(q, y), ElementsAre(inf, 2));
  fill(q, nan, y);
  auto by_rows = on_queue<double>({1, 1, 2, 0});
  EXPECT_SUCCESS(magma_dgeellmv(MagmaNoTrans, 2, 2, 2, 1, by_rows.data(), col.data(), x.data(), 0,
                                y.data(), handle));
  EXPECT_THAT(to_host(q, y), ElementsAre(inf, 2));
  fill(q, nan, y);
  EXPECT_SUCCESS(magma_dgesellcmv(MagmaNoTrans, 2, 2, 2, 1, 1, 1, val.data(), col.data(),
                                  offsets.data(), x.data(), 0, y.data(), handle));
  EXPECT_THAT(to_host(q, y), ElementsAre(inf, 2));
}

TEST_P(MagmaProduct, EmptyMatrices) {
  auto x = on_queue<double>({1, 1}), y = on_queue<double>({5, 6});
  EXPECT_SUCCESS(magma_dgecsrmv(MagmaNoTrans, 2, 2, 1, nullptr, nullptr, nullptr, x.data(), 2,
                                y.data(), handle));
  EXPECT_SUCCESS(magma_dgecsrmv(MagmaNoTrans, 2, 0, 1, nullptr, nullptr, nullptr, nullptr, 2,
                                y.data(), handle));
  EXPECT_SUCCESS(magma_dgecsrmv(MagmaNoTrans, 0, 0, 1, nullptr, nullptr, nullptr, nullptr, 2,
                                nullptr, handle));
  EXPECT_THAT(to_host(q, y), ElementsAre(20, 24));

  for (const magma_storage_t format : magma_formats) {
    const owned<double> result = uploaded<double>({5, 6});
    EXPECT_SUCCESS(magma_d_spmv(1, uploaded(host_matrix<double>{3, {0, 0, 0}}, format),
                                uploaded<double>({1, 1, 1}), 2, result, handle));
    EXPECT_THAT(values_of(result), ElementsAre(10, 12)) << format;
  }
}

TEST_P(MagmaProduct, StencilAndCustomProduct) {
  for_each_scalar([&]<class T>(T) {
    using M = magma<T>;
    constexpr int m = 50, n = 3;
    const auto values = random_values<T>(m * n, 2);
    const owned<T> x = uploaded(values, n);
    auto A = second_difference<T>(m);
    for (T& a : A.values) a = -a;
    const auto want = A.times(values, n);
    const update<T> step;
    const auto alpha = raw(step.alpha), beta = raw(step.beta);
    step.check(q, want, [&](auto y) { return M::ge3pt(m, n, alpha, beta, x.dval, y, handle); });

    EXPECT_STATUS(M::customspmv(m, n, alpha, beta, x.dval, x.dval, handle), MAGMA_ERR_NOT_SUPPORTED,
                  "no custom product");
    int calls = 0;
    const auto stencil = [](int rows, int cols, const typename M::number* in,
                            typename M::number* out, void* count, magma_queue_t on) {
      ++*static_cast<int*>(count);
      return M::ge3pt(rows, cols, raw(T{1}), raw(T{0}), const_cast<typename M::number*>(in), out,
                      on);
    };
    EXPECT_SUCCESS(M::customspmv_register(stencil, &calls, handle));
    step.check(q, want,
               [&](auto y) { return M::customspmv(m, n, alpha, beta, x.dval, y, handle); });
    step.check(q, want, [&](auto array) {
      owned<T> function, y;
      function.storage_type = Magma_SPMVFUNCTION;
      M::vset_dev(m, n, array, &y, handle);
      return M::spmv(alpha, function, x, beta, y, handle);
    });
    EXPECT_EQ(calls, 2);
  });
}

TEST_P(MagmaProduct, FailuresAreCodesWithMessagesAndWriteNothing) {
  owned<double> A = uploaded(second_difference<double>(2));
  const owned<double> x = uploaded<double>({1, 2}), y = uploaded<double>({5, 6});
  const auto shifted = [&](magma_trans_t op, int offset, int run) {
    return magma_dgecsrmv_shift(op, 2, 2, 1, 1, A.dval, A.drow, A.dcol, x.dval, 0, offset, run,
                                nullptr, y.dval, handle);
  };
  constexpr int illegal = MAGMA_ERR_ILLEGAL_VALUE;
  EXPECT_STATUS(shifted(MagmaTrans, 0, 2), MAGMA_ERR_NOT_SUPPORTED,
                "magma_dgecsrmv_shift: a shifted");
  EXPECT_STATUS(shifted(MagmaNoTrans, 0, 1), illegal, "addrows is null");
  EXPECT_STATUS(shifted(MagmaNoTrans, 1, 2), illegal, "2 rows from offset 1");
  EXPECT_STATUS(
      magma_dgecsrmv(MagmaNoTrans, -1, 2, 1, A.dval, A.drow, A.dcol, x.dval, 0, y.dval, handle),
      illegal, "-1x2");
  EXPECT_STATUS(magma_dgesellpmv(MagmaNoTrans, 2, 2, 8, 3, 1, 1, A.dval, A.dcol, A.drow, x.dval, 0,
                                 y.dval, handle),
                illegal, "3 slices of 8 rows");
  EXPECT_STATUS(magma_d_spmv(1, A, x, 0, y, nullptr), illegal, "the queue is null");
  EXPECT_STATUS(magma_d_spmv(1, A, y, 0, y, handle), illegal, "overlaps");
  EXPECT_STATUS(magma_d_spmv(1, A, uploaded<double>({1, 2, 3}), 0, y, handle), illegal,
                "A is 2x2 but x is 3x1");
  EXPECT_STATUS(magma_d_spmv(1, moved(A, Magma_CPU), x, 0, y, handle), illegal,
                "one memory location");

  owned<double> tiled = converted(A, Magma_CSR5);
  ++tiled.csr5_p;
  EXPECT_STATUS(magma_d_spmv(1, tiled, x, 0, y, handle), illegal, "[2, 7, 5, 1], but 4 entries");
  for (const magma_storage_t format : {Magma_BCSR, Magma_HYB, Magma_COO, Magma_ELLD}) {
    A.storage_type = format;
    EXPECT_STATUS(magma_d_spmv(1, A, x, 0, y, handle), MAGMA_ERR_NOT_SUPPORTED,
                  std::to_string(format));
  }

  magma_dcustomspmv_register([](auto...) -> int { return -7; }, nullptr, handle);
  EXPECT_STATUS(magma_dcustomspmv(2, 1, 1, 1, x.dval, y.dval, handle), -7, "custom product failed");
  magma_dcustomspmv_register([](auto...) -> int { throw 1; }, nullptr, handle);
  EXPECT_STATUS(magma_dcustomspmv(2, 1, 1, 1, x.dval, y.dval, handle), MAGMA_ERR_UNKNOWN, "threw");
  EXPECT_THAT(values_of(y), ElementsAre(5, 6));
  EXPECT_THAT(magma_strerror(MAGMA_ERR_NOT_SUPPORTED), HasSubstr("not supported"));
}

}  // namespace
}  // namespace krylite::test
