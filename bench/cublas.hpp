// cuBLAS for any scalar type.
#pragma once

#include <complex>
#include <memory>
#include <string>
#include <tuple>

#include <cublas_v2.h>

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
  cublas(queue& q, cublasPointerMode_t scalars) : handle_(make_cublas_handle(q, scalars)) {}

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

 private:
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
    constexpr int which = 2 * complex_scalar<T> + (sizeof(real_t<T>) == 8);
    check_blas(std::get<which>(std::tuple(s, d, c, z))(handle_.get(), for_cuda(arguments)...));
  }

  std::shared_ptr<cublasContext> handle_;
};

}  // namespace krylite::bench
