#include "harness.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>

#include <fmt/core.h>

#if KRYLITE_HAS_CUDA
#include "cuda_tools.hpp"
#endif

namespace krylite::bench {
namespace {

double elapsed_us([[maybe_unused]] queue& q, const work& calls) {
#if KRYLITE_HAS_CUDA
  if (q.location().is_gpu()) return gpu_elapsed_us(q, calls);
#endif
  const auto start = std::chrono::steady_clock::now();
  calls();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

limits measure_limits(queue& q) {
#if KRYLITE_HAS_CUDA
  if (q.location().is_gpu()) return measure_gpu_limits(q);
#endif
  return measure_cpu_limits(q);
}

}  // namespace

double time_us(queue& q, const work& call) {
  constexpr double sample_us = 1000;
  constexpr double total_us = 20'000;
  constexpr double very_slow_us = 200'000;
  const double once = std::max(elapsed_us(q, call), 1.0);
  if (once > very_slow_us) return once;
  const int calls = std::max(static_cast<int>(sample_us / once), 1);

  std::vector<double> samples(std::clamp(static_cast<int>(total_us / once) | 1, 3, 9));
  for (double& sample : samples) {
    sample = elapsed_us(q, [&] {
      for (int k = 0; k < calls; ++k) call();
    });
  }
  std::ranges::sort(samples);
  return samples[samples.size() / 2] / calls;
}

harness::harness(device where, const std::string& filter)
    : q(where), limit(measure_limits(q)), filter_(filter) {}

bool harness::wants(const row& label) const {
  return std::regex_search(fmt::format("{}/{}/{}", label.suite, label.name, label.scalar), filter_);
}

void harness::compare(row label, const work& ours, const std::vector<peer>& peers,
                      const work& reset, const std::function<bool()>& check) {
  const auto checked_time = [&](const std::string& who, const work& call) {
    reset();
    call();
    if (!check()) {
      throw std::runtime_error(fmt::format("{}/{}/{}: {} gave a wrong result", label.suite,
                                           label.name, label.scalar, who));
    }
    return time_us(q, call);
  };

  label.ours_us = checked_time("krylite", ours);
  for (const auto& [name, call] : peers) {
    const double us = checked_time(name, call);
    if (label.peer_us && *label.peer_us <= us) continue;
    label.peer = name;
    label.peer_us = us;
  }

  const std::string against =
      label.peer_us ? fmt::format("{:5.2f}x {} ({:.1f} us)", *label.peer_us / label.ours_us,
                                  label.peer, *label.peer_us)
                    : "the peer refuses it";
  fmt::print("{:<10} {:<44} {:<4} {:>9.1f} us {:>4.0f}% of the limit  {}\n", label.suite,
             label.name, label.scalar, label.ours_us, 100 * label.limit_us / label.ours_us,
             against);
  std::fflush(stdout);
  rows_.push_back(std::move(label));
}

}  // namespace krylite::bench
