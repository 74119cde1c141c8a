#include "runtime/host.hpp"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <limits>
#include <string>

#include <omp.h>
#include <pthread.h>

namespace krylite::detail {
namespace {

std::atomic<bool> in_forked_child = false;

// Registered as the library loads: the parent may have started OpenMP without calling krylite.
[[maybe_unused]] const int fork_handler =
    pthread_atfork(nullptr, nullptr, [] { in_forked_child = true; });

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

std::size_t kernel_estimate() {
  std::ifstream file("/proc/meminfo");
  for (std::string word; file >> word;) {
    if (std::size_t kilobytes = 0; word == "MemAvailable:" && file >> kilobytes) {
      return kilobytes * 1024;
    }
  }
  return unlimited;
}

std::size_t container_limit() {
  std::size_t bytes = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> bytes ? bytes : unlimited;
}

}  // namespace

bool forked() { return in_forked_child; }

int host_threads() { return forked() ? 1 : omp_get_max_threads(); }

bool host_has_avx2() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

std::size_t available_host_memory() { return std::min(kernel_estimate(), container_limit()); }

}  // namespace krylite::detail
