// MAGMA's routines by scalar type, and owners for its queues and matrices.
#pragma once

#include <bit>

#include <krylite/magma.h>

#include "../formats.hpp"

namespace krylite::test {

template <class T>
struct magma;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#define ROUTINE(p, name) static constexpr auto name = magma_##p##name
#define PRECISION(T, Number, p)                                \
  template <>                                                  \
  struct magma<T> {                                            \
    using number = Number;                                     \
    using matrix = magma_##p##_matrix;                         \
    static constexpr auto spmv = magma_##p##_spmv;             \
    static constexpr auto spmv_shift = magma_##p##_spmv_shift; \
    static constexpr auto spmm = magma_##p##_spmm;             \
    static constexpr auto csr_mtx = magma_##p##_csr_mtx;       \
    ROUTINE(p, malloc);                                        \
    ROUTINE(p, getvector);                                     \
    ROUTINE(p, getvector_async);                               \
    ROUTINE(p, setvector);                                     \
    ROUTINE(p, setvector_async);                               \
    ROUTINE(p, getmatrix_1D_col_bcyclic);                      \
    ROUTINE(p, getmatrix_1D_row_bcyclic);                      \
    ROUTINE(p, setmatrix_1D_col_bcyclic);                      \
    ROUTINE(p, setmatrix_1D_row_bcyclic);                      \
    ROUTINE(p, csrset);                                        \
    ROUTINE(p, csrset_gpu);                                    \
    ROUTINE(p, vset);                                          \
    ROUTINE(p, vset_dev);                                      \
    ROUTINE(p, vinit);                                         \
    ROUTINE(p, mconvert);                                      \
    ROUTINE(p, mtransfer);                                     \
    ROUTINE(p, mfree);                                         \
    ROUTINE(p, gecsrmv);                                       \
    ROUTINE(p, geellmv);                                       \
    ROUTINE(p, geellrtmv);                                     \
    ROUTINE(p, gesellcmv);                                     \
    ROUTINE(p, gesellpmv);                                     \
    ROUTINE(p, gecsr5mv);                                      \
    ROUTINE(p, mgecsrmv);                                      \
    ROUTINE(p, mgeellmv);                                      \
    ROUTINE(p, mgeelltmv);                                     \
    ROUTINE(p, mgesellpmv);                                    \
    ROUTINE(p, gecsrmv_shift);                                 \
    ROUTINE(p, geellmv_shift);                                 \
    ROUTINE(p, geelltmv_shift);                                \
    ROUTINE(p, ge3pt);                                         \
    ROUTINE(p, customspmv);                                    \
    ROUTINE(p, customspmv_register);                           \
    ROUTINE(p, geaxpy);                                        \
    ROUTINE(p, cuspaxpy);                                      \
    ROUTINE(p, cuspmm);                                        \
    ROUTINE(p, gecsrreimsplit);                                \
    ROUTINE(p, gedensereimsplit);                              \
    ROUTINE(p, mdotc);                                         \
    ROUTINE(p, mdotc_shfl);                                    \
    ROUTINE(p, mdotc4);                                        \
  };
// NOLINTEND(bugprone-macro-parentheses)

PRECISION(float, float, s)
PRECISION(double, double, d)
PRECISION(std::complex<float>, magmaFloatComplex, c)
PRECISION(complex128, magmaDoubleComplex, z)
#undef PRECISION
#undef ROUTINE

template <class T>
auto raw(T value) {
  return std::bit_cast<typename magma<T>::number>(value);
}

/// MAGMA's signatures have no const.
template <class T>
auto raw_array(const T* array) {
  return reinterpret_cast<typename magma<T>::number*>(const_cast<T*>(array));
}

#define EXPECT_SUCCESS(call) EXPECT_EQ(call, MAGMA_SUCCESS) << krylite_magma_last_error()
#define EXPECT_STATUS(call, status, text) \
  EXPECT_EQ(call, status);                \
  EXPECT_THAT(krylite_magma_last_error(), HasSubstr(text))

template <class T>
struct owned : magma<T>::matrix {
  owned() : magma<T>::matrix{} {}
  owned(owned&& other) noexcept : magma<T>::matrix(other) { other.ownership = MagmaFalse; }
  ~owned() { EXPECT_SUCCESS(magma<T>::mfree(this, nullptr)); }
};

/// `handle` is on the stream of `q`.
class with_magma : public on_device {
 protected:
  void SetUp() override {
    on_device::SetUp();
    ASSERT_EQ(magma_init(), MAGMA_SUCCESS);
    magma_setdevice(device_number());
    magma_queue_create_from_cuda(device_number(), q.stream(), nullptr, nullptr, &handle);
  }

  void TearDown() override {
    magma_queue_destroy(handle);
    EXPECT_SUCCESS(magma_finalize());
  }

  int device_number() const { return q.location().is_gpu() ? 0 : KRYLITE_MAGMA_CPU; }

  template <class T>
  owned<T> borrowed(const host_matrix<T>& A) {
    auto& B = const_cast<host_matrix<T>&>(A);
    owned<T> result;
    EXPECT_SUCCESS(magma<T>::csrset(A.rows(), A.cols, B.offsets.data(), B.columns.data(),
                                    raw_array(A.values.data()), &result, handle));
    return result;
  }

  template <class T>
  owned<T> moved(const owned<T>& A, magma_location_t location) {
    owned<T> result;
    EXPECT_SUCCESS(magma<T>::mtransfer(A, &result, A.memory_location, location, handle));
    return result;
  }

  template <class T>
  owned<T> converted(const owned<T>& A, magma_storage_t format, int alignment = 4) {
    owned<T> result;
    result.blocksize = 8;
    result.alignment = alignment;
    EXPECT_SUCCESS(magma<T>::mconvert(A, &result, A.storage_type, format, handle));
    return result;
  }

  /// Converted on the host and then moved, as MAGMA's programs do it.
  template <class T>
  owned<T> uploaded(const host_matrix<T>& A, magma_storage_t format = Magma_CSR,
                    int alignment = 4) {
    return moved(converted(borrowed(A), format, alignment), Magma_DEV);
  }

  template <class T>
  owned<T> uploaded(const std::vector<T>& values, int cols = 1) {
    owned<T> on_host;
    EXPECT_SUCCESS(
        magma<T>::vset(values.size() / cols, cols, raw_array(values.data()), &on_host, handle));
    return moved(on_host, Magma_DEV);
  }

  template <class T>
  std::vector<T> values_of(const owned<T>& A) {
    const device where = A.memory_location == Magma_DEV ? q.location() : device::cpu();
    return to_host(q, vector_view(where, reinterpret_cast<const T*>(A.val), A.nnz));
  }

  template <class T>
  host_matrix<T> downloaded(const owned<T>& A) {
    const owned<T> B = moved(A, Magma_CPU);
    EXPECT_EQ(B.storage_type, Magma_CSR);
    return {B.num_cols, {B.row, B.row + B.num_rows + 1}, {B.col, B.col + B.nnz}, values_of(B)};
  }

  magma_queue_t handle = nullptr;
};

inline constexpr std::array magma_formats{Magma_CSR,   Magma_CSC,   Magma_ELLPACKT, Magma_ELL,
                                          Magma_ELLRT, Magma_SELLP, Magma_CSR5};

/// It has empty rows, and several tiles of CSR5.
template <class T>
host_matrix<T> ragged_matrix(int rows, int cols, unsigned seed = 1) {
  std::vector<int> lengths(rows);
  for (int i = 0; i < rows; ++i) lengths[i] = i * 7 % 13;
  return random_matrix<T>(lengths, cols, seed);
}

}  // namespace krylite::test
