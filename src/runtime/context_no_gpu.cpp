// Takes the place of context_gpu.cpp in a build without CUDA.
#include "runtime/check.hpp"
#include "runtime/context.hpp"

namespace krylite {

int gpu_count() { return 0; }

std::unique_ptr<detail::context> detail::make_gpu_context(device gpu,
                                                          std::optional<cuda_stream> /*stream*/) {
  fail<device_error>("queue: {} is not available: krylite was built without CUDA", to_string(gpu));
}

}  // namespace krylite
