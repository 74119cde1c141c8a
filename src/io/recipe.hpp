// How a test matrix is made: a graph of nodes, a dense block for each edge, and a rule for values.
#pragma once

#include <krylite/csr.hpp>

#include "sparse/csr/pattern.hpp"

namespace krylite::detail {

enum class topology { star_stencil, box_stencil, mesh, circuit, rmat };

enum class value_rule {
  /// -1 off the diagonal and 6 on it.
  poisson,
  /// Random, with a diagonal that is barely dominant.
  general,
  hermitian,
  /// Hermitian, but each entry is a sum of three terms in an order of its own.
  assembled,
  ones,
};

struct recipe {
  topology graph;
  int block_size;
  value_rule values;
};

/// `size` is the number of nodes, or for the three topologies in space its cube root.
template <class Backend>
csr_pattern generate_pattern(Backend on, topology graph, index_t size, int block_size);

template <scalar T, class Backend>
csr_matrix<T> generate_values(Backend on, csr_pattern pattern, value_rule rule);

}  // namespace krylite::detail
