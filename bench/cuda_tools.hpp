// The benchmarks' own use of the CUDA runtime.
#pragma once

#include <memory>
#include <string>

#include <cuda_runtime_api.h>
#include <library_types.h>

#include "harness.hpp"

namespace krylite::bench {

void check(cudaError_t status);

/// Owns the handle that `create` writes through its first argument.
template <class Status, class Object, class Destroy, class... Parameters, class... Arguments>
std::shared_ptr<Object> own(void (*check_status)(Status), Destroy destroy,
                            Status (*create)(Object**, Parameters...), Arguments... arguments) {
  Object* object = nullptr;
  check_status(create(&object, arguments...));
  return {object, destroy};
}

double gpu_elapsed_us(queue& q, const work& calls);

std::string cuda_version();
std::string library_version(void (*get_property)(libraryPropertyType, int*));

}  // namespace krylite::bench
