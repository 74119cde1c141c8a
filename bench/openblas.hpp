// OpenBLAS for any scalar type, called as cublas.hpp is.
#pragma once

#include <complex>
#include <type_traits>

#include <cblas.h>
#include <f77blas.h>

#include <krylite/queue.hpp>

#include "blas_options.hpp"

namespace krylite::bench {

template <scalar T>
class openblas {
 public:
  static constexpr const char* name = "OpenBLAS";

  explicit openblas(queue& /*q*/) {}

  void axpy(auto... a) const { call(for_type<T>(saxpy_, daxpy_, caxpy_, zaxpy_), a...); }
  void scal(auto... a) const { call(for_type<T>(sscal_, dscal_, cscal_, zscal_), a...); }
  void copy(auto... a) const { call(for_type<T>(scopy_, dcopy_, ccopy_, zcopy_), a...); }
  void gemv(auto... a) const { call(for_type<T>(sgemv_, dgemv_, cgemv_, zgemv_), a...); }
  void gemm(auto... a) const { call(for_type<T>(sgemm_, dgemm_, cgemm_, zgemm_), a...); }
  void gbmv(auto... a) const { call(for_type<T>(sgbmv_, dgbmv_, cgbmv_, zgbmv_), a...); }
  void symv(auto... a) const { call(for_type<T>(ssymv_, dsymv_, chemv_, zhemv_), a...); }
  void sbmv(auto... a) const { call(for_type<T>(ssbmv_, dsbmv_, chbmv_, zhbmv_), a...); }
  void spmv(auto... a) const { call(for_type<T>(sspmv_, dspmv_, chpmv_, zhpmv_), a...); }
  void trmv(auto... a) const { call(for_type<T>(strmv_, dtrmv_, ctrmv_, ztrmv_), a...); }
  void tbmv(auto... a) const { call(for_type<T>(stbmv_, dtbmv_, ctbmv_, ztbmv_), a...); }
  void tpmv(auto... a) const { call(for_type<T>(stpmv_, dtpmv_, ctpmv_, ztpmv_), a...); }
  void trsv(auto... a) const { call(for_type<T>(strsv_, dtrsv_, ctrsv_, ztrsv_), a...); }
  void tbsv(auto... a) const { call(for_type<T>(stbsv_, dtbsv_, ctbsv_, ztbsv_), a...); }
  void tpsv(auto... a) const { call(for_type<T>(stpsv_, dtpsv_, ctpsv_, ztpsv_), a...); }
  void ger(auto... a) const { call(for_type<T>(sger_, dger_, cgerc_, zgerc_), a...); }
  void syr(auto... a) const { call(for_type<T>(ssyr_, dsyr_, cher_, zher_), a...); }
  void spr(auto... a) const { call(for_type<T>(sspr_, dspr_, chpr_, zhpr_), a...); }
  void syr2(auto... a) const { call(for_type<T>(ssyr2_, dsyr2_, cher2_, zher2_), a...); }
  void spr2(auto... a) const { call(for_type<T>(sspr2_, dspr2_, chpr2_, zhpr2_), a...); }
  void axpby(auto... a) const { call(for_type<T>(saxpby_, daxpby_, caxpby_, zaxpby_), a...); }

  real_t<T> nrm2(auto... a) const {
    return for_type<T>(cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2)(a...);
  }

  T dotc(auto... a) const {
    const auto dot = for_type<T>(cblas_sdot, cblas_ddot, cblas_cdotc_sub, cblas_zdotc_sub);
    T result{};
    if constexpr (real_scalar<T>) {
      result = dot(a...);
    } else {
      dot(a..., &result);
    }
    return result;
  }

 private:
  // Fortran takes every argument by address.
  static const char* address(operation op) { return &"NTC"[static_cast<int>(op)]; }
  static const char* address(triangle part) { return part == triangle::lower ? "L" : "U"; }
  static const char* address(diagonal d) { return d == diagonal::unit ? "U" : "N"; }
  static const int* address(const int& number) { return &number; }
  static const void* address(const void* array) { return array; }

  template <class Result, class... Parameters>
  static void call(Result (*routine)(Parameters...), const auto&... arguments) {
    routine(static_cast<Parameters>(
        const_cast<void*>(static_cast<const void*>(address(arguments))))...);
  }
};

}  // namespace krylite::bench
