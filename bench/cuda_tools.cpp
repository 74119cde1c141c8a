#include "cuda_tools.hpp"

#include <memory>
#include <stdexcept>

#include <fmt/core.h>

namespace krylite::bench {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

double gpu_elapsed_us(queue& q, const work& calls) {
  const auto make_event = [] {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event));
    return std::shared_ptr<CUevent_st>(event, cudaEventDestroy);
  };
  const auto start = make_event();
  const auto stop = make_event();
  q.wait();
  check(cudaEventRecord(start.get(), q.stream()));
  calls();
  check(cudaEventRecord(stop.get(), q.stream()));
  check(cudaEventSynchronize(stop.get()));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
  return 1000.0 * milliseconds;
}

std::string cuda_version() {
  return fmt::format("{}.{}", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
}

}  // namespace krylite::bench
