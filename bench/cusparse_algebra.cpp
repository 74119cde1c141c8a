// cuSPARSE takes its memory from CUDA's default pool, which is told to keep all that is freed. A
// repeated call thus does not pay for mapping tens of gigabytes.
#include <array>
#include <bit>
#include <limits>

#include "algebra_peers.hpp"
#include "cusparse.hpp"
#include "pool_meter.hpp"
#include "runtime/portable.hpp"

namespace krylite::bench {
namespace {

using memory_block = std::shared_ptr<void>;

memory_block allocate(queue& q, std::size_t bytes) {
  void* data = nullptr;
  if (cudaMallocAsync(&data, bytes, q.stream()) != cudaSuccess) {
    throw refusal(cudaGetErrorString(cudaGetLastError()));
  }
  return {data, [stream = q.stream()](void* p) { cudaFreeAsync(p, stream); }};
}

void keep_freed_memory() {
  std::uint64_t all = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(default_pool(), cudaMemPoolAttrReleaseThreshold, &all));
}

void check_accepted(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES) throw refusal("insufficient resources");
  check_sparse(status);
}

template <scalar T>
struct result_arrays {
  memory_block offset_block, column_block, value_block;

  result_arrays(queue& q, index_t rows) : offset_block(allocate(q, (rows + 1) * sizeof(int))) {}

  void allocate_entries(queue& q, index_t nnz) {
    column_block = allocate(q, nnz * sizeof(int));
    value_block = allocate(q, nnz * sizeof(T));
  }

  int* offsets() const { return static_cast<int*>(offset_block.get()); }
  int* columns() const { return static_cast<int*>(column_block.get()); }
  T* values() const { return static_cast<T*>(value_block.get()); }

  new_matrix<T> as_matrix(queue& q, index_t rows, index_t cols, index_t nnz) const {
    return {{q.location(), rows, cols, nnz, offsets(), columns(), values()},
            std::make_shared<result_arrays>(*this)};
  }
};

/// `chunk` is the share of the products that ALG3 holds at once.
template <scalar T>
new_matrix<T> spgemm(queue& q, const csr<T>& A, const csr<T>& B, cusparseSpGEMMAlg_t algorithm,
                     float chunk) {
  auto* const handle = handle_for(q);
  result_arrays<T> C(q, A.rows());
  const auto left = csr_descriptor(A);
  const auto right = csr_descriptor(B);
  const auto result = own(check_sparse, cusparseDestroySpMat, cusparseCreateCsr, A.rows(), B.cols(),
                          0, C.offsets(), nullptr, nullptr, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, data_type<T>);
  const auto state = own(check_sparse, cusparseSpGEMM_destroyDescr, cusparseSpGEMM_createDescr);
  const auto call = [&](auto routine, auto... last_arguments) {
    constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    const T one = 1;
    const T zero = 0;
    check_accepted(routine(handle, plain, plain, &one, left.get(), right.get(), &zero, result.get(),
                           data_type<T>, algorithm, state.get(), last_arguments...));
  };

  std::size_t analysis_bytes = 0;
  call(cusparseSpGEMM_workEstimation, &analysis_bytes, nullptr);
  const memory_block analysis = allocate(q, analysis_bytes);
  call(cusparseSpGEMM_workEstimation, &analysis_bytes, analysis.get());

  std::size_t work_bytes = 0;
  if (algorithm == CUSPARSE_SPGEMM_ALG1) {
    call(cusparseSpGEMM_compute, &work_bytes, nullptr);
  } else {
    std::size_t bytes = 0;
    call(cusparseSpGEMM_estimateMemory, chunk, &bytes, nullptr, nullptr);
    call(cusparseSpGEMM_estimateMemory, chunk, &bytes, allocate(q, bytes).get(), &work_bytes);
  }
  const memory_block workspace = allocate(q, work_bytes);
  call(cusparseSpGEMM_compute, &work_bytes, workspace.get());

  index_t rows = 0, cols = 0, nnz = 0;
  check_sparse(cusparseSpMatGetSize(result.get(), &rows, &cols, &nnz));
  C.allocate_entries(q, nnz);
  check_sparse(cusparseCsrSetPointers(result.get(), C.offsets(), C.columns(), C.values()));
  call(cusparseSpGEMM_copy);
  return C.as_matrix(q, rows, cols, nnz);
}

/// `Number` is cuSPARSE's name for T.
template <class Number, scalar T, class Size, class Sum>
new_matrix<T> csrgeam2(queue& q, T alpha, const csr<T>& A, T beta, const csr<T>& B,
                       Size buffer_size, Sum sum) {
  auto* const handle = handle_for(q);
  static const auto general = own(check_sparse, cusparseDestroyMatDescr, cusparseCreateMatDescr);
  const auto offsets = [](const csr<T>& X) { return static_cast<const int*>(X.offsets().data()); };
  const auto numbers = [](const T* x) { return reinterpret_cast<Number*>(const_cast<T*>(x)); };
  const auto factors = std::bit_cast<std::array<Number, 2>>(std::array{alpha, beta});
  result_arrays<T> C(q, A.rows());
  const auto call = [&](auto routine, auto last_argument) {
    check_sparse(routine(handle, A.rows(), A.cols(), &factors[0], general.get(), A.nnz(),
                         numbers(A.values().data()), offsets(A), A.columns().data(), &factors[1],
                         general.get(), B.nnz(), numbers(B.values().data()), offsets(B),
                         B.columns().data(), general.get(), numbers(C.values()), C.offsets(),
                         C.columns(), last_argument));
  };

  std::size_t bytes = 0;
  call(buffer_size, &bytes);
  const memory_block workspace = allocate(q, bytes);
  int nnz = 0;
  check_sparse(cusparseXcsrgeam2Nnz(handle, A.rows(), A.cols(), general.get(), A.nnz(), offsets(A),
                                    A.columns().data(), general.get(), B.nnz(), offsets(B),
                                    B.columns().data(), general.get(), C.offsets(), &nnz,
                                    workspace.get()));
  C.allocate_entries(q, nnz);
  call(sum, workspace.get());
  return C.as_matrix(q, A.rows(), A.cols(), nnz);
}

}  // namespace

template <scalar T>
std::vector<matrix_maker<T>> cusparse_sparse_products(queue& q, const csr<T>& A, const csr<T>& B) {
  keep_freed_memory();
  const auto by = [&](cusparseSpGEMMAlg_t algorithm, float chunk) {
    return [=, &q, &A, &B] { return spgemm(q, A, B, algorithm, chunk); };
  };
  return {{"cuSPARSE ALG1", by(CUSPARSE_SPGEMM_ALG1, 1)},
          {"cuSPARSE ALG2", by(CUSPARSE_SPGEMM_ALG2, 1)},
          {"cuSPARSE ALG3", by(CUSPARSE_SPGEMM_ALG3, 0.2F)}};
}

template <scalar T>
matrix_maker<T> cusparse_sum(queue& q, T alpha, const csr<T>& A, T beta, const csr<T>& B) {
  keep_freed_memory();
  const auto make = [=, &q, &A, &B] {
    const auto by = [&]<class Number>(Number, auto buffer_size, auto sum) {
      return csrgeam2<Number>(q, alpha, A, beta, B, buffer_size, sum);
    };
    if constexpr (std::is_same_v<T, float>) {
      return by(T{}, cusparseScsrgeam2_bufferSizeExt, cusparseScsrgeam2);
    } else if constexpr (std::is_same_v<T, double>) {
      return by(T{}, cusparseDcsrgeam2_bufferSizeExt, cusparseDcsrgeam2);
    } else if constexpr (sizeof(T) == sizeof(cuComplex)) {
      return by(cuComplex{}, cusparseCcsrgeam2_bufferSizeExt, cusparseCcsrgeam2);
    } else {
      return by(cuDoubleComplex{}, cusparseZcsrgeam2_bufferSizeExt, cusparseZcsrgeam2);
    }
  };
  return {"cuSPARSE csrgeam2", make};
}

KRYLITE_INSTANTIATE(cusparse_sparse_products);
KRYLITE_INSTANTIATE(cusparse_sum);

}  // namespace krylite::bench
