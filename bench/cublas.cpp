#include "cublas.hpp"

#include <stdexcept>

#include "cuda_tools.hpp"

namespace krylite::bench {

void check_blas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

std::string cublas_version() {
  return library_version([](auto which, int* part) { check_blas(cublasGetProperty(which, part)); });
}

std::shared_ptr<cublasContext> make_cublas_handle(queue& q, cublasPointerMode_t scalars) {
  auto handle = own(check_blas, cublasDestroy, cublasCreate);
  check_blas(cublasSetStream(handle.get(), q.stream()));
  check_blas(cublasSetPointerMode(handle.get(), scalars));
  check_blas(cublasSetAtomicsMode(handle.get(), CUBLAS_ATOMICS_ALLOWED));
  return handle;
}

}  // namespace krylite::bench
