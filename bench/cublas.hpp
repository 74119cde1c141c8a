// cuBLAS for any scalar type.
#pragma once

#include <complex>
#include <memory>
#include <string>

#include <cublas_v2.h>

#include "blas_options.hpp"
#include "harness.hpp"

namespace krylite::bench {

void check_blas(cublasStatus_t status);

std::string cublas_version();

/// A handle on the queue's stream.
std::shared_ptr<cublasContext> make_cublas_handle(queue& q, cublasPointerMode_t scalars);

/// Each routine takes cuBLAS's own arguments, after the handle.
template <scalar T>
class cublas {
 public:
  static constexpr const char* name = "cuBLAS";

  explicit cublas(queue& q, cublasPointerMode_t scalars = CUBLAS_POINTER_MODE_HOST)
      : handle_(make_cublas_handle(q, scalars)) {}

  void axpy(auto... a) const { call(cublasSaxpy, cublasDaxpy, cublasCaxpy, cublasZaxpy, a...); }
  void scal(auto... a) const { call(cublasSscal, cublasDscal, cublasCscal, cublasZscal, a...); }
  void copy(auto... a) const { call(cublasScopy, cublasDcopy, cublasCcopy, cublasZcopy, a...); }
  void dotc(auto... a) const { call(cublasSdot, cublasDdot, cublasCdotc, cublasZdotc, a...); }
  void nrm2(auto... a) const { call(cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2, a...); }
  void gemv(auto... a) const { call(cublasSgemv, cublasDgemv, cublasCgemv, cublasZgemv, a...); }
  void gemm(auto... a) const { call(cublasSgemm, cublasDgemm, cublasCgemm, cublasZgemm, a...); }
  void geam(auto... a) const { call(cublasSgeam, cublasDgeam, cublasCgeam, cublasZgeam, a...); }
  void dgmm(auto... a) const { call(cublasSdgmm, cublasDdgmm, cublasCdgmm, cublasZdgmm, a...); }
  void gemv_batched(auto... a) const {
    call(cublasSgemvStridedBatched, cublasDgemvStridedBatched, cublasCgemvStridedBatched,
         cublasZgemvStridedBatched, a...);
  }

  // For complex numbers, the symmetric routines and ger stand for their conjugating kin.
  void gbmv(auto... a) const { call(cublasSgbmv, cublasDgbmv, cublasCgbmv, cublasZgbmv, a...); }
  void symv(auto... a) const { call(cublasSsymv, cublasDsymv, cublasChemv, cublasZhemv, a...); }
  void sbmv(auto... a) const { call(cublasSsbmv, cublasDsbmv, cublasChbmv, cublasZhbmv, a...); }
  void spmv(auto... a) const { call(cublasSspmv, cublasDspmv, cublasChpmv, cublasZhpmv, a...); }
  void trmv(auto... a) const { call(cublasStrmv, cublasDtrmv, cublasCtrmv, cublasZtrmv, a...); }
  void tbmv(auto... a) const { call(cublasStbmv, cublasDtbmv, cublasCtbmv, cublasZtbmv, a...); }
  void tpmv(auto... a) const { call(cublasStpmv, cublasDtpmv, cublasCtpmv, cublasZtpmv, a...); }
  void trsv(auto... a) const { call(cublasStrsv, cublasDtrsv, cublasCtrsv, cublasZtrsv, a...); }
  void tbsv(auto... a) const { call(cublasStbsv, cublasDtbsv, cublasCtbsv, cublasZtbsv, a...); }
  void tpsv(auto... a) const { call(cublasStpsv, cublasDtpsv, cublasCtpsv, cublasZtpsv, a...); }
  void ger(auto... a) const { call(cublasSger, cublasDger, cublasCgerc, cublasZgerc, a...); }
  void syr(auto... a) const { call(cublasSsyr, cublasDsyr, cublasCher, cublasZher, a...); }
  void spr(auto... a) const { call(cublasSspr, cublasDspr, cublasChpr, cublasZhpr, a...); }
  void syr2(auto... a) const { call(cublasSsyr2, cublasDsyr2, cublasCher2, cublasZher2, a...); }
  void spr2(auto... a) const { call(cublasSspr2, cublasDspr2, cublasChpr2, cublasZhpr2, a...); }

 private:
  static cublasOperation_t for_cuda(operation op) {
    return op == operation::none        ? CUBLAS_OP_N
           : op == operation::transpose ? CUBLAS_OP_T
                                        : CUBLAS_OP_C;
  }
  static cublasFillMode_t for_cuda(triangle part) {
    return part == triangle::lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
  }
  static cublasDiagType_t for_cuda(diagonal d) {
    return d == diagonal::unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
  }

  template <class Argument>
  static auto for_cuda(Argument argument) {
    if constexpr (complex_scalar<T> && std::is_convertible_v<Argument, const T*>) {
      using pair = std::conditional_t<sizeof(T) == 8, cuComplex, cuDoubleComplex>;
      return reinterpret_cast<pair*>(const_cast<T*>(argument));
    } else {
      return argument;
    }
  }

  void call(auto s, auto d, auto c, auto z, auto... arguments) const {
    check_blas(for_type<T>(s, d, c, z)(handle_.get(), for_cuda(arguments)...));
  }

  std::shared_ptr<cublasContext> handle_;
};

}  // namespace krylite::bench
