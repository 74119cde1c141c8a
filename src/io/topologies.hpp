// The graphs behind the test matrices. neighbours(node, visit) calls visit for each neighbour of a
// node, and for the node itself, in ascending order. All arithmetic is on integers, so that every
// device makes the same graph.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <krylite/scalar.hpp>

#include "runtime/random.hpp"

namespace krylite::detail {

using point = std::array<int, 3>;

/// side^3 cells, numbered along x first.
struct cube {
  int side;

  constexpr index_t cells() const { return index_t{side} * side * side; }
  constexpr int number(point p) const { return p[0] + side * (p[1] + side * p[2]); }
  constexpr point position(int n) const { return {n % side, n / side % side, n / side / side}; }

  /// Calls visit(first, last, steps) for each line of cells along x in the 3x3x3 box around p.
  /// `steps` is the line's distance from p in y plus that in z.
  template <class Visit>
  constexpr void lines_around(point p, Visit visit) const {
    const auto below = [](int c) { return std::max(c - 1, 0); };
    const auto above = [&](int c) { return std::min(c + 1, side - 1); };
    for (int z = below(p[2]); z <= above(p[2]); ++z) {
      for (int y = below(p[1]); y <= above(p[1]); ++y) {
        visit(number({below(p[0]), y, z}), number({above(p[0]), y, z}), (y != p[1]) + (z != p[2]));
      }
    }
  }
};

struct stencil_graph {
  cube grid;
  /// 27 points rather than 7.
  bool has_diagonals;

  template <class Visit>
  constexpr void neighbours(int node, Visit visit) const {
    const point p = grid.position(node);
    grid.lines_around(p, [&](int first, int last, int steps) {
      if (has_diagonals || steps == 0) {
        for (int other = first; other <= last; ++other) visit(other);
      } else if (steps == 1) {
        visit(p[0] == 0 ? first : first + 1);
      }
    });
  }
};

/// Random points joined within a radius, and numbered by the cell that holds them.
struct mesh_graph {
  /// There is one point to a cube of this side, so a ball of this radius holds 16.
  static constexpr int spacing = 1024;
  static constexpr int radius = 1601;

  int extent;
  /// Cells no smaller than the radius.
  cube grid;
  const point* points = nullptr;
  const int* cell_starts = nullptr;

  constexpr explicit mesh_graph(int side)
      : extent(side * spacing), grid{std::max(extent / radius, 1)} {}

  constexpr point random_point(index_t k) const {
    const auto coordinate = [&](int axis) {
      return static_cast<int>(random_bits(1, 3 * k + axis) % extent);
    };
    return {coordinate(0), coordinate(1), coordinate(2)};
  }

  constexpr point cell_of(point p) const {
    const auto cell = [&](int axis) {
      return static_cast<int>(index_t{p[axis]} * grid.side / extent);
    };
    return {cell(0), cell(1), cell(2)};
  }

  template <class Visit>
  constexpr void neighbours(int node, Visit visit) const {
    const point p = points[node];
    grid.lines_around(cell_of(p), [&](int first, int last, int /*steps*/) {
      for (int other = cell_starts[first], end = cell_starts[last + 1]; other < end; ++other) {
        const auto squared = [&](int axis) {
          return (points[other][axis] - p[axis]) * (points[other][axis] - p[axis]);
        };
        if (squared(0) + squared(1) + squared(2) <= radius * radius) visit(other);
      }
    });
  }
};

/// Short rows, mostly near the diagonal, and four hubs that each meet a sixteenth of the nodes.
struct circuit_graph {
  static constexpr int hubs = 4;
  static constexpr int hub_period = 16;
  static constexpr int reach = 100;

  int nodes;

  constexpr int hub(int h) const {
    return static_cast<int>((2 * h + 1) * index_t{nodes} / (2 * hubs));
  }

  template <class Visit>
  constexpr void neighbours(int node, Visit visit) const {
    for (int h = 0; h < hubs; ++h) {
      if (node != hub(h)) continue;
      for (index_t other = h; other < node; other += hub_period) visit(static_cast<int>(other));
      visit(node);
      for (index_t other = h; other < nodes; other += hub_period) {
        if (other > node) visit(static_cast<int>(other));
      }
      return;
    }

    const std::uint64_t seed = random_bits(2, node);
    const int length = 3 + static_cast<int>(seed % 6);
    std::array<int, 8> row{node};
    for (int k = 1; k < length; ++k) {
      const std::uint64_t bits = random_bits(seed, k);
      const auto draw = static_cast<index_t>(bits >> 16);
      const index_t near = std::clamp<index_t>(node + draw % (2 * reach + 1) - reach, 0, nodes - 1);
      row[k] = static_cast<int>((bits & 0xffff) % 10 == 0 ? draw % nodes : near);
    }
    if (node % hub_period < hubs) row[length - 1] = hub(node % hub_period);

    for (int previous = -1;;) {
      int next = nodes;
      for (int k = 0; k < length; ++k) next = row[k] > previous ? std::min(next, row[k]) : next;
      if (next == nodes) return;
      visit(previous = next);
    }
  }
};

/// Edges drawn by R-MAT (Chakrabarti, Zhan and Faloutsos, 2004) with the probabilities 0.57, 0.19,
/// 0.19 and 0.05, between shuffled vertices.
struct rmat_edges {
  static constexpr int per_node = 16;

  index_t nodes;
  /// 2^levels is at least `nodes`.
  int levels;

  constexpr std::array<std::int32_t, 2> operator[](index_t edge) const {
    constexpr auto percent = [](unsigned p) { return p * 0x10000 / 100; };
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    std::uint64_t bits = 0;
    for (int level = 0; level < levels; ++level, bits >>= 16) {
      if (level % 4 == 0) bits = random_bits(3, edge * 8 + level / 4);
      const unsigned draw = bits & 0xffff;
      const bool lower = draw >= percent(76);
      from = 2 * from + lower;
      to = 2 * to + ((draw >= percent(57)) ^ lower ^ (draw >= percent(95)));
    }
    return {shuffled(from), shuffled(to)};
  }

  /// Each step is a bijection on `levels` bits. The last line folds them onto the nodes.
  constexpr std::int32_t shuffled(std::uint64_t vertex) const {
    const std::uint64_t mask = (std::uint64_t{1} << levels) - 1;
    for (int round = 0; round < 3; ++round) {
      vertex = (vertex * 0x9e3779b1 + 0x7f4a7c15) & mask;
      vertex ^= vertex >> (levels / 2 + 1);
    }
    return static_cast<std::int32_t>(vertex * nodes >> levels);
  }
};

}  // namespace krylite::detail
