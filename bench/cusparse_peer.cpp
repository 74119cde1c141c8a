#include <memory>
#include <stdexcept>

#include <cusparse.h>
#include <fmt/core.h>

#include "runtime/portable.hpp"
#include "sparse_peers.hpp"

namespace krylite::bench {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

template <scalar T>
constexpr cudaDataType data_type = complex_scalar<T> ? (sizeof(T) == 8 ? CUDA_C_32F : CUDA_C_64F)
                                                     : (sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F);

/// Owns what `create` writes through its first argument.
template <class Object, class Destroy, class... Parameters, class... Arguments>
std::shared_ptr<Object> own(Destroy destroy, cusparseStatus_t (*create)(Object**, Parameters...),
                            Arguments... arguments) {
  Object* object = nullptr;
  check(create(&object, arguments...));
  return {object, destroy};
}

template <scalar T>
work csr_product(queue& q, const csr<T>& A, const T* x, T* y, cusparseSpMVAlg_t algorithm) {
  static const auto handle = own(cusparseDestroy, cusparseCreate);
  check(cusparseSetStream(handle.get(), q.stream()));
  const auto matrix =
      own(cusparseDestroySpMat, cusparseCreateConstCsr, A.rows(), A.cols(), A.nnz(),
          A.offsets().data(), A.columns().data(), A.values().data(), CUSPARSE_INDEX_32I,
          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, data_type<T>);
  const auto input = own(cusparseDestroyDnVec, cusparseCreateConstDnVec, A.cols(), x, data_type<T>);
  const auto output = own(cusparseDestroyDnVec, cusparseCreateDnVec, A.rows(), y, data_type<T>);

  const auto call = [=](auto routine, auto last_argument) {
    const T one = 1;
    const T zero = 0;
    check(routine(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), input.get(),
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

std::string cusparse_version() {
  const auto part = [](libraryPropertyType which) {
    int value = 0;
    check(cusparseGetProperty(which, &value));
    return value;
  };
  return fmt::format("{}.{}.{}", part(MAJOR_VERSION), part(MINOR_VERSION), part(PATCH_LEVEL));
}

KRYLITE_INSTANTIATE(cusparse_csr_products);

}  // namespace krylite::bench
