// What all uses of cuSPARSE need.
#pragma once

#include <memory>
#include <stdexcept>

#include <cusparse.h>

#include <krylite/csr.hpp>

#include "cuda_tools.hpp"

namespace krylite::bench {

inline void check_sparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

template <scalar T>
constexpr cudaDataType data_type = complex_scalar<T> ? (sizeof(T) == 8 ? CUDA_C_32F : CUDA_C_64F)
                                                     : (sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F);

inline cusparseHandle_t handle_for(queue& q) {
  static const auto handle = own(check_sparse, cusparseDestroy, cusparseCreate);
  check_sparse(cusparseSetStream(handle.get(), q.stream()));
  return handle.get();
}

using sparse_descriptor = std::shared_ptr<const cusparseSpMatDescr>;

template <scalar T>
sparse_descriptor csr_descriptor(const csr<T>& A) {
  return own(check_sparse, cusparseDestroySpMat, cusparseCreateConstCsr, A.rows(), A.cols(),
             A.nnz(), A.offsets().data(), A.columns().data(), A.values().data(), CUSPARSE_INDEX_32I,
             CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, data_type<T>);
}

}  // namespace krylite::bench
