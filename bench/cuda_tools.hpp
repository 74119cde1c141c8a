// The benchmarks' own use of the CUDA runtime.
#pragma once

#include <string>

#include <cuda_runtime_api.h>

#include "harness.hpp"

namespace krylite::bench {

void check(cudaError_t status);

double gpu_elapsed_us(queue& q, const work& calls);

std::string cuda_version();

}  // namespace krylite::bench
