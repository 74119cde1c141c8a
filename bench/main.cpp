// krylite-bench: times the public interface beside the fastest peer, on the same data.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <fstream>

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "algebra_peers.hpp"
#include "sparse_peers.hpp"
#include "suites.hpp"

#if KRYLITE_HAS_CUDA
#include "cublas.hpp"
#include "cuda_tools.hpp"
#endif

namespace krylite::bench {
namespace {

using json = nlohmann::ordered_json;

struct suite {
  const char* name;
  device where;
  void (*run)(harness&, const std::string&);
};

constexpr std::array suites{
#if KRYLITE_HAS_CUDA
    suite{"csr", device::gpu(), csr_suite},
    suite{"csr-more", device::gpu(), csr_more_suite},
    suite{"formats", device::gpu(), formats_suite},
    suite{"formats-more", device::gpu(), formats_more_suite},
    suite{"spmm", device::gpu(), spmm_suite},
    suite{"spmm-more", device::gpu(), spmm_more_suite},
    suite{"fused", device::gpu(), fused_suite},
    suite{"chebyshev", device::gpu(), chebyshev_suite},
    suite{"spgemm", device::gpu(), spgemm_suite},
    suite{"spgemm-update", device::gpu(), spgemm_update_suite},
    suite{"spgemm-more", device::gpu(), spgemm_more_suite},
    suite{"add", device::gpu(), add_suite},
    suite{"add-more", device::gpu(), add_more_suite},
    suite{"transfer", device::gpu(), transfer_suite},
    suite{"pinned", device::gpu(), pinned_suite},
    suite{"transfer-more", device::gpu(), transfer_more_suite},
    suite{"block", device::gpu(), block_suite},
    suite{"block-wide", device::gpu(), block_wide_suite},
    suite{"block-more", device::gpu(), block_more_suite},
    suite{"level2", device::gpu(), level2_suite},
    suite{"band", device::gpu(), band_suite},
    suite{"level2-more", device::gpu(), level2_more_suite},
#if KRYLITE_HAS_INTERFACES
    suite{"interfaces", device::gpu(), interfaces_suite},
#endif
#endif
    suite{"cpu-csr", device::cpu(), cpu_csr_suite},
    suite{"cpu-spgemm", device::cpu(), cpu_spgemm_suite},
    suite{"cpu-add", device::cpu(), cpu_add_suite},
    suite{"cpu-spgemm-mkl", device::cpu(), cpu_spgemm_mkl_suite},
    suite{"cpu-dense", device::cpu(), cpu_dense_suite}};

json versions([[maybe_unused]] device where) {
#if KRYLITE_HAS_CUDA
  if (where.is_gpu()) {
    return {{"krylite", KRYLITE_VERSION},
            {"CUDA", cuda_version()},
            {"cuBLAS", cublas_version()},
            {"cuSPARSE", cusparse_version()}};
  }
#endif
  json all{
      {"krylite", KRYLITE_VERSION}, {"Eigen", eigen_version()}, {"OpenBLAS", openblas_version()}};
  if (const std::string mkl = mkl_version(); !mkl.empty()) all["MKL"] = mkl;
  return all;
}

json results_of(const harness& run) {
  const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
  json rows = json::array();
  for (const row& r : run.rows()) {
    rows.push_back({{"suite", r.suite},
                    {"case", r.name},
                    {"scalar", r.scalar},
                    {"ours_us", rounded(r.ours_us)},
                    {"peer", r.peer},
                    {"peer_us", r.peer_us ? json(rounded(*r.peer_us)) : json()},
                    {"limit_us", rounded(r.limit_us)}});
    for (const auto& [name, bytes] : r.bytes) rows.back()[name + "_bytes"] = bytes;
  }
  return {{"device", run.q.device_name()},
          {"versions", versions(run.q.location())},
          {"limits_gb_per_s",
           {{"read", rounded(run.limit.read / 1000)},
            {"copy", rounded(run.limit.copy / 1000)},
            {"host_link", rounded(run.limit.host_link / 1000)}}},
          {"rows", rows}};
}

/// The named suites, or all those of the preferred device that do not need MKL.
std::vector<suite> choose_suites(const std::vector<std::string>& names) {
  std::vector<suite> chosen;
  std::ranges::copy_if(suites, std::back_inserter(chosen), [&](const suite& s) {
    if (!names.empty()) return std::ranges::count(names, s.name) > 0;
    return s.where == device::preferred() && !std::string_view(s.name).ends_with("-mkl");
  });
  if (std::ranges::count(chosen, chosen.front().where, &suite::where) != std::ssize(chosen)) {
    throw std::runtime_error("a run measures one device: give the cpu- suites a run of their own");
  }
  return chosen;
}

int run_program(int argc, char** argv) {
  std::vector<std::string> known(suites.size());
  std::ranges::transform(suites, known.begin(), &suite::name);

  CLI::App app("Times krylite beside other libraries, and checks every result.", "krylite-bench");
  std::vector<std::string> names;
  std::string filter;
  std::string json_path;
  app.add_option("--suite", names,
                 "Suites to run; by default all for the GPU, or the CPU's without one")
      ->check(CLI::IsMember(known));
  app.add_option("--filter", filter, "Run the cases whose suite/case/scalar matches this regex");
  app.add_option("--json", json_path, "Write the results to this file");
  app.set_version_flag("--list", fmt::format("{}", fmt::join(known, "\n")), "List the suites");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& problem) {
    return app.exit(problem) == 0 ? 0 : 2;
  }

  const std::vector<suite> chosen = choose_suites(names);
  harness run(chosen.front().where, filter);
  fmt::print("{}: read {:.0f} GB/s, copy {:.0f} GB/s, host link {:.0f} GB/s\n", run.q.device_name(),
             run.limit.read / 1000, run.limit.copy / 1000, run.limit.host_link / 1000);
  for (const suite& s : chosen) s.run(run, s.name);
  if (run.rows().empty()) throw std::runtime_error("no case matches the filter");

  if (json_path.empty()) return 0;
  std::ofstream file(json_path);
  file << results_of(run).dump(1, ' ', false, json::error_handler_t::replace) << '\n';
  file.close();
  if (!file) throw std::runtime_error("cannot write " + json_path);
  return 0;
}

}  // namespace
}  // namespace krylite::bench

int main(int argc, char** argv) try {
  return krylite::bench::run_program(argc, argv);
} catch (const std::exception& problem) {
  std::fprintf(stderr, "krylite-bench: %s\n", problem.what());
  return 2;
}
