// Block-cyclic transfers.
#include <vector>

#include <krylite/block_cyclic.hpp>

#include "magma/precision/precision.hpp"

namespace krylite::magma {
namespace {

/// A matrix on the host, and its parts. `Whole` or `Part` is const, whichever is read.
template <class Whole, class Part>
void transfer(const char* call, split by, index_t ngpu, index_t m, index_t n, index_t nb, Whole* hA,
              index_t lda, Part* const* dA, index_t ldda, const magma_queue_t* handles) {
  guard_aloud(call, [&] {
    require(ngpu >= 1, "ngpu is {}", ngpu);
    require(lda >= m, "lda is {} but there are {} rows", lda, m);
    const block_view whole(device::cpu(), hA, m, n, 1, lda);
    const block_cyclic dealing{by, nb};

    std::vector<std::reference_wrapper<queue>> queues;
    std::vector<block_view<Part>> parts;
    for (index_t g = 0; g < ngpu; ++g) {
      queue& q = queues.emplace_back(queue_for(non_null(handles, "queues")[g]));
      const index_t rows = by == split::rows ? dealing.local_count(m, g, ngpu) : m;
      const index_t cols = by == split::rows ? n : dealing.local_count(n, g, ngpu);
      require(ldda >= rows, "ldda is {} but part {} has {} rows", ldda, g, rows);
      parts.emplace_back(q.location(), non_null(dA, "dA")[g], rows, cols, 1, ldda);
    }
    if constexpr (std::is_const_v<Part>) {
      gather(queues, dealing, parts, whole);
    } else {
      scatter(queues, dealing, whole, parts);
    }
  });
}

}  // namespace
}  // namespace krylite::magma

using namespace krylite::magma;
using krylite::split;

void MAGMA(getmatrix_1D_col_bcyclic)(magma_int_t ngpu, magma_int_t m, magma_int_t n, magma_int_t nb,
                                     const number* const* dA, magma_int_t ldda, number* hA,
                                     magma_int_t lda, magma_queue_t queues[]) {
  transfer(__func__, split::columns, ngpu, m, n, nb, hA, lda, dA, ldda, queues);
}

void MAGMA(getmatrix_1D_row_bcyclic)(magma_int_t ngpu, magma_int_t m, magma_int_t n, magma_int_t nb,
                                     const number* const* dA, magma_int_t ldda, number* hA,
                                     magma_int_t lda, magma_queue_t queues[]) {
  transfer(__func__, split::rows, ngpu, m, n, nb, hA, lda, dA, ldda, queues);
}

void MAGMA(setmatrix_1D_col_bcyclic)(magma_int_t ngpu, magma_int_t m, magma_int_t n, magma_int_t nb,
                                     const number* hA, magma_int_t lda, number* const* dA,
                                     magma_int_t ldda, magma_queue_t queues[]) {
  transfer(__func__, split::columns, ngpu, m, n, nb, hA, lda, dA, ldda, queues);
}

void MAGMA(setmatrix_1D_row_bcyclic)(magma_int_t ngpu, magma_int_t m, magma_int_t n, magma_int_t nb,
                                     const number* hA, magma_int_t lda, number* const* dA,
                                     magma_int_t ldda, magma_queue_t queues[]) {
  transfer(__func__, split::rows, ngpu, m, n, nb, hA, lda, dA, ldda, queues);
}
