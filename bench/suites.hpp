#pragma once

#include <string>

#include "harness.hpp"

namespace krylite::bench {

/// The CSR product on the nine generated matrices at 60 M entries, in all four types.
void csr_suite(harness& run, const std::string& suite);
/// The same at 0.3 M and 5 M entries, awkward shapes, and the first folder of KRYLITE_MATRICES.
void csr_more_suite(harness& run, const std::string& suite);
/// The CPU's CSR product at 5 M and 60 M entries.
void cpu_csr_suite(harness& run, const std::string& suite);

/// CSR5 and the ELL family at 60 M entries, where they pad by under 30%.
void formats_suite(harness& run, const std::string& suite);
/// The same on smaller and real matrices, and the transposed product.
void formats_more_suite(harness& run, const std::string& suite);
/// CSR at 60 M entries times several vectors, in both layouts.
void spmm_suite(harness& run, const std::string& suite);
/// Other widths, formats and matrices.
void spmm_more_suite(harness& run, const std::string& suite);
/// Products with their three dots, beside the same without.
void fused_suite(harness& run, const std::string& suite);
/// A complex block Chebyshev step with its dots.
void chebyshev_suite(harness& run, const std::string& suite);

/// A A and A P, with P an aggregation, on grids, meshes and a graph.
void spgemm_suite(harness& run, const std::string& suite);
/// Their updates, beside the first product.
void spgemm_update_suite(harness& run, const std::string& suite);
/// Multigrid's other products, awkward shapes, and small and real matrices.
void spgemm_more_suite(harness& run, const std::string& suite);
/// Sums at 60 M entries, of equal and of different patterns.
void add_suite(harness& run, const std::string& suite);
/// The same on smaller and real matrices.
void add_more_suite(harness& run, const std::string& suite);
/// The products of `spgemm` up to 5 M entries on the CPU, beside Eigen and beside MKL.
void cpu_spgemm_suite(harness& run, const std::string& suite);
void cpu_spgemm_mkl_suite(harness& run, const std::string& suite);
/// The CPU's sums at 5 M entries.
void cpu_add_suite(harness& run, const std::string& suite);

/// Pageable, strided and block-cyclic copies of 1 MB to 1 GB, each way.
void transfer_suite(harness& run, const std::string& suite);
/// Contiguous copies of pinned memory.
void pinned_suite(harness& run, const std::string& suite);
/// Small copies, and further shapes.
void transfer_more_suite(harness& run, const std::string& suite);

/// Every block-vector operation, but for the tall-skinny products of the next suite.
void block_suite(harness& run, const std::string& suite);
/// The tall-skinny products at 64 columns.
void block_wide_suite(harness& run, const std::string& suite);
/// Odd and tiny sizes, coefficients on the host, and selected views.
void block_more_suite(harness& run, const std::string& suite);

/// The full and packed routines.
void level2_suite(harness& run, const std::string& suite);
/// The band routines.
void band_suite(harness& run, const std::string& suite);
/// Tall, wide, odd and unaligned operands, and other bands.
void level2_more_suite(harness& run, const std::string& suite);

/// The MAGMA, GHOST and LAMA interfaces, beside the native calls.
void interfaces_suite(harness& run, const std::string& suite);

/// Level 2 and block vectors on the CPU.
void cpu_dense_suite(harness& run, const std::string& suite);
std::string openblas_version();

}  // namespace krylite::bench
