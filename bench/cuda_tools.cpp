#include "cuda_tools.hpp"

#include <memory>
#include <stdexcept>

#include <fmt/core.h>

namespace krylite::bench {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

double gpu_elapsed_us(queue& q, const work& calls) {
  const auto start = own(check, cudaEventDestroy, cudaEventCreateWithFlags, cudaEventDefault);
  const auto stop = own(check, cudaEventDestroy, cudaEventCreateWithFlags, cudaEventDefault);
  q.wait();
  check(cudaEventRecord(start.get(), q.stream()));
  calls();
  check(cudaEventRecord(stop.get(), q.stream()));
  check(cudaEventSynchronize(stop.get()));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
  return 1000.0 * milliseconds;
}

std::string library_version(void (*get_property)(libraryPropertyType, int*)) {
  const auto part = [&](libraryPropertyType which) {
    int value = 0;
    get_property(which, &value);
    return value;
  };
  return fmt::format("{}.{}.{}", part(MAJOR_VERSION), part(MINOR_VERSION), part(PATCH_LEVEL));
}

std::string cuda_version() {
  return fmt::format("{}.{}", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
}

}  // namespace krylite::bench
