#include <cstdlib>
#include <cstring>

#include <sys/mman.h>

#include "runtime/check.hpp"
#include "runtime/context.hpp"
#include "runtime/host.hpp"

namespace krylite::detail {
namespace {

/// Large arrays sit on huge pages, which saves most page faults and TLB misses.
constexpr std::size_t huge_page = std::size_t{2} << 20;

class cpu_context final : public context {
 public:
  cpu_context() : context(device::cpu()) {}

  std::string device_name() const override {
    return fmt::format("CPU, {} thread{}", host_threads(), host_threads() == 1 ? "" : "s");
  }

  cuda_stream stream() const override { return nullptr; }
  std::size_t available_memory() const override { return available_host_memory(); }

  allocation allocate(std::size_t bytes, memory /*kind*/) override {
    // Linux would grant more than it has and kill the process later, so ask it first.
    const bool large = bytes >= 2 * huge_page;
    const bool fits = !large || bytes <= available_memory();
    void* data = nullptr;
    if (!fits || posix_memalign(&data, large ? huge_page : 256, bytes) != 0) return {};
    if (large) madvise(data, bytes, MADV_HUGEPAGE);
    return {data, {[](void* p, device) noexcept { std::free(p); }, location}};
  }

  void copy_bytes(const void* from, void* to, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  bool done() const override { return true; }
  void wait() override {}
  std::shared_ptr<const marker> record() override { return nullptr; }
  void run_after(const marker& earlier) override { earlier.wait(); }
};

}  // namespace

std::unique_ptr<context> make_cpu_context() { return std::make_unique<cpu_context>(); }

}  // namespace krylite::detail
