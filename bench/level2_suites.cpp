#include "cublas.hpp"
#include "level2_cases.hpp"
#include "suites.hpp"

namespace krylite::bench {
namespace {

template <scalar T>
void time_shapes(harness& run, const std::string& suite, const std::vector<level2_shape>& shapes) {
  const cublas<T> blas(run.q);
  for (const level2_shape& shape : shapes) time_level2<T>(run, suite, blas, shape);
}

level2_shape band(const char* label, int n, int k) { return {label, n, n, k}; }

}  // namespace

void level2_suite(harness& run, const std::string& suite) {
  for_each_scalar([&]<scalar T>(T) {
    if (std::is_same_v<T, double>) time_shapes<T>(run, suite, {{"512", 512}, {"4000", 4000}});
    time_shapes<T>(run, suite, {{"16001", 16'001}});
  });
}

void band_suite(harness& run, const std::string& suite) {
  for_each_scalar([&]<scalar T>(T) {
    time_shapes<T>(
        run, suite,
        {band("k 2", 1'000'000, 2), band("k 32", 500'000, 32), band("k 512", 100'000, 512)});
  });
}

void level2_more_suite(harness& run, const std::string& suite) {
  time_shapes<double>(
      run, suite,
      {{"4000000x3", 4'000'000, 3},
       {"3x4000000", 3, 4'000'000},
       {"1000003x17", 1'000'003, 17},
       {"17x1000003", 17, 1'000'003},
       {"100001x300", 100'001, 300},
       {"300x100001", 300, 100'001},
       {"37", 37},
       {"1501", 1501},
       {.label = "7777 unaligned", .rows = 7777, .offset = 1},
       {.label = "3000 strided", .rows = 3000, .increment = 3},
       band("3000 k 5", 3000, 5),
       band("50000 k 12", 50'000, 12),
       band("50000 k 100", 50'000, 100),
       {.label = "50000 k 2 not dominant", .rows = 50'000, .k = 2, .is_dominant = false}});
}

}  // namespace krylite::bench
