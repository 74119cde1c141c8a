// For tests that use the CUDA runtime themselves.
#pragma once

#include <chrono>
#include <thread>

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

namespace krylite::test {

#define ASSERT_CUDA(call) ASSERT_EQ(call, cudaSuccess)

/// Holds up a stream, so that work behind it is certain to be pending.
inline void delay(cudaStream_t stream) {
  const auto sleep = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(100)); };
  ASSERT_CUDA(cudaLaunchHostFunc(stream, sleep, nullptr));
}

}  // namespace krylite::test
