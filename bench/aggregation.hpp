#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include <krylite/krylite.hpp>

namespace krylite::bench {

/// The prolongation of aggregation multigrid, with one entry in each row. A node whose neighbours
/// are all free forms an aggregate with them, and each node left over joins that of a neighbour.
template <scalar T>
csr_matrix<T> aggregation(queue& q, const csr<T>& matrix) {
  constexpr int unassigned = -1;
  const csr_matrix<T> A = to_host(q, matrix);
  const auto neighbours = [&](int i) {
    return std::span(A.columns().data() + A.offsets()[i], A.columns().data() + A.offsets()[i + 1]);
  };
  const int nodes = static_cast<int>(A.rows());
  std::vector<std::int32_t> aggregate(nodes, unassigned);
  const auto is_free = [&](int j) { return aggregate[j] == unassigned; };

  int aggregates = 0;
  for (int i = 0; i < nodes; ++i) {
    if (!is_free(i) || !std::ranges::all_of(neighbours(i), is_free)) continue;
    for (const int j : neighbours(i)) aggregate[j] = aggregates;
    aggregate[i] = aggregates++;
  }
  std::vector<std::int32_t> columns = aggregate;
  for (int i = 0; i < nodes; ++i) {
    if (is_free(i)) columns[i] = aggregate[*std::ranges::find_if_not(neighbours(i), is_free)];
  }

  std::vector<std::int32_t> offsets(nodes + 1);
  std::iota(offsets.begin(), offsets.end(), 0);
  std::vector<T> values(nodes);
  queue host(device::cpu());
  fill_random(host, 3, vector_view<T>(values));
  return {q, csr_view(device::cpu(), nodes, aggregates, nodes, offsets.data(), columns.data(),
                      values.data())};
}

}  // namespace krylite::bench
