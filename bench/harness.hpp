// Timing and reporting, shared by all suites.
#pragma once

#include <complex>
#include <functional>
#include <map>
#include <optional>
#include <regex>
#include <string>
#include <vector>

#include <krylite/queue.hpp>
#include <krylite/scalar.hpp>

namespace krylite::bench {

using work = std::function<void()>;

/// The median time of one call in microseconds, after a warm-up. A sample spans enough calls, back
/// to back, to last about a millisecond; a GPU times it with events. A very slow call runs once.
double time_us(queue& q, const work& call);

/// In bytes per microsecond.
struct limits {
  double read = 0;
  /// Counting the bytes read and those written.
  double copy = 0;
  /// To or from pinned memory, whichever is faster. Zero on the CPU.
  double host_link = 0;
};

limits measure_cpu_limits(queue& q);
limits measure_gpu_limits(queue& q);

/// One way in which another library does the job, ready to run.
struct peer {
  std::string name;
  work call;
};

struct row {
  std::string suite;
  std::string name;
  std::string scalar;
  double ours_us = 0;
  std::string peer{};
  /// Absent if the peer refuses the case.
  std::optional<double> peer_us{};
  double limit_us = 0;
  /// Amounts of memory, by name.
  std::map<std::string, index_t> bytes{};
};

template <scalar T>
std::string scalar_name() {
  if (complex_scalar<T>) return sizeof(T) == 8 ? "c64" : "c128";
  return sizeof(T) == 4 ? "f32" : "f64";
}

template <class Visit>
void for_each_scalar(Visit visit) {
  visit(double{});
  visit(float{});
  visit(std::complex<float>{});
  visit(std::complex<double>{});
}

/// One run of the program on one device.
class harness {
 public:
  harness(device where, const std::string& filter);

  /// Whether the filter matches "suite/name/scalar".
  bool wants(const row& label) const;

  /// Times our call and each peer, and records the fastest peer. Before each, `reset` runs; after
  /// one call of it, `check` must find the result right. Each side gets at least `rounds` turns.
  row& compare(row label, const work& ours, const std::vector<peer>& peers, const work& reset,
               const std::function<bool()>& check, int rounds = 3);

  const std::vector<row>& rows() const { return rows_; }

  queue q;
  const limits limit;

 private:
  std::regex filter_;
  std::vector<row> rows_;
};

}  // namespace krylite::bench
