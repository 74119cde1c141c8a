#include <memory>
#include <stdexcept>

#include <cusparse.h>

#include "cuda_tools.hpp"
#include "runtime/portable.hpp"
#include "sparse_peers.hpp"

namespace krylite::bench {
namespace {

void check_sparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

template <scalar T>
constexpr cudaDataType data_type = complex_scalar<T> ? (sizeof(T) == 8 ? CUDA_C_32F : CUDA_C_64F)
                                                     : (sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F);

cusparseHandle_t handle_for(queue& q) {
  static const auto handle = own(check_sparse, cusparseDestroy, cusparseCreate);
  check_sparse(cusparseSetStream(handle.get(), q.stream()));
  return handle.get();
}

template <scalar T>
work csr_product(queue& q, const csr<T>& A, const T* x, T* y, cusparseSpMVAlg_t algorithm) {
  auto* const handle = handle_for(q);
  const auto matrix =
      own(check_sparse, cusparseDestroySpMat, cusparseCreateConstCsr, A.rows(), A.cols(), A.nnz(),
          A.offsets().data(), A.columns().data(), A.values().data(), CUSPARSE_INDEX_32I,
          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, data_type<T>);
  const auto input =
      own(check_sparse, cusparseDestroyDnVec, cusparseCreateConstDnVec, A.cols(), x, data_type<T>);
  const auto output =
      own(check_sparse, cusparseDestroyDnVec, cusparseCreateDnVec, A.rows(), y, data_type<T>);

  const auto call = [=](auto routine, auto last_argument) {
    const T one = 1;
    const T zero = 0;
    check_sparse(routine(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), input.get(),
                         &zero, output.get(), data_type<T>, algorithm, last_argument));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  const auto workspace = std::make_shared<buffer<std::byte>>(q, bytes);
  call(cusparseSpMV_preprocess, workspace->data());
  return [=] { call(cusparseSpMV, workspace->data()); };
}

}  // namespace

template <scalar T>
std::vector<peer> cusparse_csr_products(queue& q, const csr<T>& A, const T* x, T* y) {
  return {{"cuSPARSE CSR_ALG1", csr_product(q, A, x, y, CUSPARSE_SPMV_CSR_ALG1)},
          {"cuSPARSE CSR_ALG2", csr_product(q, A, x, y, CUSPARSE_SPMV_CSR_ALG2)}};
}

template <scalar T>
peer cusparse_gather(queue& q, vector_view<const T> x, vector_view<std::int32_t> positions, T* y) {
  auto* const handle = handle_for(q);
  const auto source = own(check_sparse, cusparseDestroyDnVec, cusparseCreateConstDnVec, x.size(),
                          x.data(), data_type<T>);
  const auto target =
      own(check_sparse, cusparseDestroySpVec, cusparseCreateSpVec, x.size(), positions.size(),
          positions.data(), y, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, data_type<T>);
  return {"cusparseGather",
          [=] { check_sparse(cusparseGather(handle, source.get(), target.get())); }};
}

std::string cusparse_version() {
  return library_version(
      [](auto which, int* part) { check_sparse(cusparseGetProperty(which, part)); });
}

KRYLITE_INSTANTIATE(cusparse_csr_products);
KRYLITE_INSTANTIATE(cusparse_gather);

}  // namespace krylite::bench
