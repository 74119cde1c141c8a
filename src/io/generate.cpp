#include <krylite/generate.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "io/recipe.hpp"
#include "runtime/backend.hpp"
#include "runtime/check.hpp"
#include "runtime/portable.hpp"

namespace krylite {
namespace {

using detail::fail;
using enum detail::topology;
using enum detail::value_rule;

struct generator {
  std::string_view name;
  std::string_view description;
  detail::recipe recipe;
  int edges_per_node;
};

constexpr std::array<generator, 9> table{{
    {"poisson3d",
     "7-point stencil on N^3 nodes, constant coefficients",
     {star_stencil, 1, poisson},
     7},
    {"diffusion3d",
     "27-point stencil, a coefficient for each edge",
     {box_stencil, 1, hermitian},
     27},
    {"convection3d", "7-point stencil, varying and unsymmetric", {star_stencil, 1, general}, 7},
    {"elasticity3d", "27-point stencil of dense 3x3 blocks", {box_stencil, 3, hermitian}, 27},
    {"mesh3d", "N^3 random points, each joined to about 16 near it", {mesh, 1, hermitian}, 17},
    {"fem3d", "those points with 3x3 blocks, symmetric to rounding", {mesh, 3, assembled}, 17},
    {"flow3d", "those points with 4x4 blocks, unsymmetric", {mesh, 4, general}, 17},
    {"graph", "R-MAT graph of N shuffled vertices, 16 edges each", {rmat, 1, ones}, 16},
    {"circuit", "N rows of 3 to 8 entries, and 4 dense rows and columns", {circuit, 1, general}, 6},
}};

void check_size(queue& q, const generator& g, index_t size, std::size_t value_bytes) {
  if (size < 1) fail("generate: the size of {} must be positive, not {}", g.name, size);
  const auto [graph, block_size, values] = g.recipe;
  const double nodes = std::pow(size, graph == rmat || graph == circuit ? 1 : 3);
  const double rows = nodes * block_size;
  if (rows > max_sparse_dimension) {
    fail("generate: {}:{} would have {:.0f} rows, but the most is {}", g.name, size, rows,
         max_sparse_dimension);
  }
  // The graph's edges are sorted, which takes more room than the result.
  const auto entry_bytes = static_cast<double>(graph == rmat ? 32 : 4 + value_bytes);
  const double bytes = rows * (8 + g.edges_per_node * block_size * entry_bytes);
  if (const auto available = static_cast<double>(q.available_memory()); bytes > available) {
    fail<out_of_memory>("generate: {}:{} needs about {} on {}, which has {} available", g.name,
                        size, detail::format_bytes(bytes), to_string(q.location()),
                        detail::format_bytes(available));
  }
}

}  // namespace

std::span<const generator_info> generators() {
  static constexpr auto infos = [] {
    std::array<generator_info, table.size()> result{};
    std::ranges::transform(table, result.begin(), [](const generator& g) {
      const bool definite = g.recipe.values != general && g.recipe.values != ones;
      return generator_info{g.name, g.description, definite};
    });
    return result;
  }();
  return infos;
}

template <scalar T>
csr_matrix<T> generate(queue& q, std::string_view name, index_t size) {
  const auto* const g = std::ranges::find(table, name, &generator::name);
  if (g == table.end()) {
    std::array<std::string_view, table.size()> names;
    std::ranges::transform(table, names.begin(), &generator::name);
    fail("generate: there is no matrix \"{}\"; the names are {}", name, fmt::join(names, ", "));
  }
  check_size(q, *g, size, sizeof(T));
  return detail::dispatch(q, [&](auto on) {
    auto pattern = detail::generate_pattern(on, g->recipe.graph, size, g->recipe.block_size);
    return detail::generate_values<T>(on, std::move(pattern), g->recipe.values);
  });
}

KRYLITE_INSTANTIATE(generate);

}  // namespace krylite
