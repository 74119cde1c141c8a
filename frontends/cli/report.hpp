// What the commands print.
#pragma once

#include <chrono>
#include <string_view>

#include <nlohmann/json.hpp>

#include <krylite/csr.hpp>

namespace krylite::cli {

using report = nlohmann::ordered_json;

/// The fields with which every report starts.
template <scalar T>
report describe(const queue& q, std::string_view name, const csr<T>& A) {
  return {{"matrix", name},
          {"rows", A.rows()},
          {"cols", A.cols()},
          {"nnz", A.nnz()},
          {"device", q.location().is_gpu() ? "gpu" : "cpu"},
          {"device_name", q.device_name()}};
}

/// To standard output, as one JSON object.
void print_json(const report& fields);
/// To standard output, a field on each line.
void print_table(const report& fields);

class stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(clock::now() - start_).count(); }

 private:
  using clock = std::chrono::steady_clock;
  clock::time_point start_ = clock::now();
};

/// One line on standard error that rewrites itself and then vanishes. Only a terminal gets it.
class status_line {
 public:
  status_line() = default;
  status_line(const status_line&) = delete;
  status_line& operator=(const status_line&) = delete;
  ~status_line();

  /// Redraws at most ten times a second.
  void show(std::string_view text);

 private:
  bool visible_ = false;
  stopwatch since_drawn_;
};

}  // namespace krylite::cli
