#include <memory>

#include "cusparse.hpp"
#include "runtime/portable.hpp"
#include "sparse_peers.hpp"

namespace krylite::bench {
namespace {

/// `call` takes one of the three routines of a product, and its last argument.
template <class Call, class Size, class Prepare, class Run>
work prepared(queue& q, const Call& call, Size buffer_size, Prepare preprocess, Run product) {
  std::size_t bytes = 0;
  check_sparse(call(buffer_size, &bytes));
  const auto workspace = std::make_shared<buffer<std::byte>>(q, bytes);
  check_sparse(call(preprocess, workspace->data()));
  return [=] { check_sparse(call(product, workspace->data())); };
}

template <scalar T>
work vector_product(queue& q, const sparse<T>& A, const sparse_descriptor& matrix, operation op,
                    const T* x, T* y, cusparseSpMVAlg_t algorithm) {
  auto* const handle = handle_for(q);
  const bool is_plain = op == operation::none;
  const auto input = own(check_sparse, cusparseDestroyDnVec, cusparseCreateConstDnVec,
                         is_plain ? A.cols() : A.rows(), x, data_type<T>);
  const auto output = own(check_sparse, cusparseDestroyDnVec, cusparseCreateDnVec,
                          is_plain ? A.rows() : A.cols(), y, data_type<T>);
  const auto call = [=](auto routine, auto last_argument) {
    const T one = 1;
    const T zero = 0;
    return routine(
        handle, is_plain ? CUSPARSE_OPERATION_NON_TRANSPOSE : CUSPARSE_OPERATION_TRANSPOSE, &one,
        matrix.get(), input.get(), &zero, output.get(), data_type<T>, algorithm, last_argument);
  };
  return prepared(q, call, cusparseSpMV_bufferSize, cusparseSpMV_preprocess, cusparseSpMV);
}

}  // namespace

template <scalar T>
std::vector<peer> cusparse_csr_products(queue& q, const csr<T>& A, const T* x, T* y, operation op) {
  const auto by = [&](cusparseSpMVAlg_t algorithm) {
    return vector_product(q, A, csr_descriptor(A), op, x, y, algorithm);
  };
  return {{"cuSPARSE CSR_ALG1", by(CUSPARSE_SPMV_CSR_ALG1)},
          {"cuSPARSE CSR_ALG2", by(CUSPARSE_SPMV_CSR_ALG2)}};
}

template <scalar T>
peer cusparse_sell_product(queue& q, const padded<T>& A, index_t nnz, const T* x, T* y) {
  const auto matrix = own(
      check_sparse, cusparseDestroySpMat, cusparseCreateConstSlicedEll, A.rows(), A.cols(), nnz,
      A.size(), A.slices().height, A.slices().offsets.data(), A.columns().data(), A.values().data(),
      CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, data_type<T>);
  return {"cuSPARSE SELL",
          vector_product(q, A, matrix, operation::none, x, y, CUSPARSE_SPMV_SELL_ALG1)};
}

template <scalar T>
std::vector<peer> cusparse_block_products(queue& q, const csr<T>& A, const block<T>& X, block<T>& Y,
                                          T alpha, T beta) {
  auto* const handle = handle_for(q);
  const auto dense_descriptor = [](auto& x) {
    const bool by_rows = x.order() == layout::row_major;
    return own(check_sparse, cusparseDestroyDnMat, cusparseCreateDnMat, x.rows(), x.cols(),
               by_rows ? x.cols() : x.rows(), const_cast<T*>(x.data()), data_type<T>,
               by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
  };
  const auto rows = std::make_shared<buffer<std::int32_t>>(q, A.nnz());
  check_sparse(cusparseXcsr2coo(handle, static_cast<const int*>(A.offsets().data()), A.nnz(),
                                A.rows(), rows->data(), CUSPARSE_INDEX_BASE_ZERO));
  const auto coo_descriptor = [&] {
    return own(check_sparse, cusparseDestroySpMat, cusparseCreateConstCoo, A.rows(), A.cols(),
               A.nnz(), rows->data(), A.columns().data(), A.values().data(), CUSPARSE_INDEX_32I,
               CUSPARSE_INDEX_BASE_ZERO, data_type<T>);
  };

  std::vector<peer> peers;
  const auto add = [&](const char* name, const sparse_descriptor& matrix,
                       cusparseSpMMAlg_t algorithm) {
    const auto call = [=, kept = rows, input = dense_descriptor(X), output = dense_descriptor(Y)](
                          auto routine, auto last_argument) {
      constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
      return routine(handle, plain, plain, &alpha, matrix.get(), input.get(), &beta, output.get(),
                     data_type<T>, algorithm, last_argument);
    };
    std::size_t bytes = 0;
    if (call(cusparseSpMM_bufferSize, &bytes) == CUSPARSE_STATUS_NOT_SUPPORTED) return;
    peers.push_back(
        {std::string("cuSPARSE ") + name,
         prepared(q, call, cusparseSpMM_bufferSize, cusparseSpMM_preprocess, cusparseSpMM)});
  };
  add("CSR_ALG1", csr_descriptor(A), CUSPARSE_SPMM_CSR_ALG1);
  add("CSR_ALG2", csr_descriptor(A), CUSPARSE_SPMM_CSR_ALG2);
  add("CSR_ALG3", csr_descriptor(A), CUSPARSE_SPMM_CSR_ALG3);
  add("COO_ALG1", coo_descriptor(), CUSPARSE_SPMM_COO_ALG1);
  add("COO_ALG2", coo_descriptor(), CUSPARSE_SPMM_COO_ALG2);
  add("COO_ALG3", coo_descriptor(), CUSPARSE_SPMM_COO_ALG3);
  add("COO_ALG4", coo_descriptor(), CUSPARSE_SPMM_COO_ALG4);
  return peers;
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
KRYLITE_INSTANTIATE(cusparse_sell_product);
KRYLITE_INSTANTIATE(cusparse_block_products);
KRYLITE_INSTANTIATE(cusparse_gather);

}  // namespace krylite::bench
