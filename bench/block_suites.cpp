#include "block_cases.hpp"
#include "suites.hpp"

namespace krylite::bench {
namespace {

constexpr int short_rows = 50'000;
constexpr int long_rows = 4'000'000;
constexpr int widest_skinny = 16;

template <scalar T, class Visit>
void for_each_shape(harness& run, const std::string& suite, const std::vector<int>& rows,
                    const std::vector<int>& cols, Visit visit) {
  const blas_handles<T> handles{run.q};
  for (const int n : rows) {
    for (const layout order : {layout::column_major, layout::row_major}) {
      for (const int k : cols) {
        block_case<T> c(run, suite, handles, n, k, order);
        visit(c);
      }
    }
  }
}

/// Short blocks measure latency, which does not depend on the type.
template <scalar T>
std::vector<int> row_counts() {
  return std::is_same_v<T, double> ? std::vector{short_rows, long_rows} : std::vector{long_rows};
}

}  // namespace

void block_suite(harness& run, const std::string& suite) {
  for_each_scalar([&]<scalar T>(T) {
    for_each_shape<T>(run, suite, row_counts<T>(), {1, 4, 16, 64}, [](block_case<T>& c) {
      time_updates(c);
      time_reductions(c);
      if (c.k <= widest_skinny) time_tall_skinny(c);
    });
  });
}

void block_wide_suite(harness& run, const std::string& suite) {
  for_each_scalar([&]<scalar T>(T) {
    for_each_shape<T>(run, suite, row_counts<T>(), {64}, time_tall_skinny<T>);
  });
}

void block_more_suite(harness& run, const std::string& suite) {
  for_each_shape<double>(run, suite, {1'001, 1'000'003}, {2, 7, 30}, [](block_case<double>& c) {
    time_updates(c);
    time_further_updates(c);
    time_reductions(c);
    time_tall_skinny(c);
  });
}

}  // namespace krylite::bench
