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

constexpr double sample_us = 1000;
constexpr double very_slow_us = 100'000;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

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
  const double once = std::max(elapsed_us(q, call), 1.0);
  if (once > very_slow_us) return once;
  const int calls = std::max(static_cast<int>(sample_us / once), 1);
  std::vector<double> samples(once > 5 * sample_us ? 1 : 3);
  for (double& sample : samples) {
    sample = elapsed_us(q, [&] {
      for (int k = 0; k < calls; ++k) call();
    });
  }
  return median(samples) / calls;
}

harness::harness(device where, const std::string& filter)
    : q(where), limit(measure_limits(q)), filter_(filter) {}

bool harness::wants(const row& label) const {
  return std::regex_search(fmt::format("{}/{}/{}", label.suite, label.name, label.scalar), filter_);
}

row& harness::compare(row label, const work& ours, const std::vector<peer>& peers,
                      const work& reset, const std::function<bool()>& check, int rounds) {
  const auto checked_time = [&](const std::string& who, const work& call) {
    reset();
    call();
    if (!check()) {
      throw std::runtime_error(fmt::format("{}/{}/{}: {} gave a wrong result", label.suite,
                                           label.name, label.scalar, who));
    }
    return time_us(q, call);
  };

  std::vector<double> our_times{checked_time("krylite", ours)};
  const peer* rival = nullptr;
  std::vector<double> their_times;
  for (const peer& p : peers) {
    const double us = checked_time(p.name, p.call);
    if (rival != nullptr && their_times.front() <= us) continue;
    rival = &p;
    their_times = {us};
  }

  // Krylite and the fastest peer then take turns, so that a drift of the machine falls on both.
  const bool rival_repeats = rival != nullptr && their_times.front() < very_slow_us;
  const int turns = std::max(rounds, our_times.front() < 50 ? 9 : 1);
  for (int round = 1; round < turns; ++round) {
    our_times.push_back(time_us(q, ours));
    if (rival_repeats && (round < rounds || their_times.front() < sample_us))
      their_times.push_back(time_us(q, rival->call));
  }
  label.ours_us = median(our_times);
  if (rival != nullptr) {
    label.peer = rival->name;
    label.peer_us = median(their_times);
  }

  const std::string against =
      label.peer_us ? fmt::format("{:5.2f}x {} ({:.1f} us)", *label.peer_us / label.ours_us,
                                  label.peer, *label.peer_us)
                    : "the peer refuses it";
  fmt::print("{:<10} {:<44} {:<4} {:>9.1f} us {:>4.0f}% of the limit  {}\n", label.suite,
             label.name, label.scalar, label.ours_us, 100 * label.limit_us / label.ours_us,
             against);
  std::fflush(stdout);
  return rows_.emplace_back(std::move(label));
}

}  // namespace krylite::bench
