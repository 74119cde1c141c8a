#include "io/recipe.hpp"
#include "io/topologies.hpp"
#include "runtime/parallel.hpp"
#include "runtime/sort.hpp"
#include "sparse/csr/build.hpp"

namespace krylite::detail {

/// A dense b x b block for each edge.
template <class Backend, class Graph>
csr_pattern block_pattern(Backend on, Graph graph, index_t nodes, int b) {
  const buffer<index_t> starts = prefix_sums(on, nodes, [=] KRYLITE_DEVICE(index_t node) {
    index_t count = 0;
    graph.neighbours(static_cast<int>(node), [&](int) { ++count; });
    return count * b * b;
  });
  const index_t* const start = starts.data();
  const index_t nnz = read_back(on.q, start + nodes);

  buffer<std::int32_t> columns(on.q, nnz);
  for_each(on, nodes, [=, column = columns.data()] KRYLITE_DEVICE(index_t node) {
    const index_t length = (start[node + 1] - start[node]) / b;
    index_t k = start[node];
    graph.neighbours(static_cast<int>(node), [&](int other) {
      for (int c = 0; c < b; ++c, ++k) {
        for (int r = 0; r < b; ++r) column[k + r * length] = other * b + c;
      }
    });
  });

  offset_buffer offsets = make_offsets(on, nodes * b, nnz, [=] KRYLITE_DEVICE(index_t row) {
    const index_t node = row / b;
    return start[node] + (row % b == 0 ? 0 : row % b * (start[node + 1] - start[node]) / b);
  });
  return {nodes * b, std::move(offsets), std::move(columns)};
}

template <class Backend>
csr_pattern mesh_pattern(Backend on, int side, int block_size) {
  const mesh_graph space(side);
  const index_t n = cube{side}.cells();
  const index_t cells = space.grid.cells();

  buffer<std::uint64_t> keys(on.q, n);
  for_each(on, n, [=, key = keys.data()] KRYLITE_DEVICE(index_t k) {
    key[k] = space.grid.number(space.cell_of(space.random_point(k)));
  });
  const buffer<index_t> order = sort_keys(on, keys, index_bits(cells));

  buffer<point> points(on.q, n);
  for_each(on, n, [=, sorted = points.data(), drawn = order.data()] KRYLITE_DEVICE(index_t k) {
    sorted[k] = space.random_point(drawn[k]);
  });
  const auto cell_starts = tabulate<int>(
      on, cells + 1,
      [=, key = keys.data()] KRYLITE_DEVICE(index_t c) { return count_below(key, n, c); });

  mesh_graph graph = space;
  graph.points = points.data();
  graph.cell_starts = cell_starts.data();
  return block_pattern(on, graph, n, block_size);
}

template <class Backend>
csr_pattern rmat_pattern(Backend on, index_t nodes) {
  const rmat_edges edges{nodes, index_bits(nodes)};
  const position_code code{index_bits(nodes)};
  buffer<std::uint64_t> keys(on.q, nodes * rmat_edges::per_node);
  for_each(on, keys.size(), [=, key = keys.data()] KRYLITE_DEVICE(index_t k) {
    const auto [from, to] = edges[k];
    key[k] = code.key(from, to);
  });
  return sort_positions(on, std::move(keys), nodes, code).pattern;
}

template <class Backend>
csr_pattern generate_pattern(Backend on, topology graph, index_t size, int block_size) {
  const int n = static_cast<int>(size);
  if (graph == topology::rmat) return rmat_pattern(on, size);
  if (graph == topology::mesh) return mesh_pattern(on, n, block_size);
  if (graph == topology::circuit) return block_pattern(on, circuit_graph{n}, size, block_size);
  const stencil_graph stencil{cube{n}, graph == topology::box_stencil};
  return block_pattern(on, stencil, stencil.grid.cells(), block_size);
}

template csr_pattern generate_pattern(backend, topology, index_t, int);

}  // namespace krylite::detail
