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

}  // namespace krylite::bench
