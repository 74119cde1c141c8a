#include <krylite/block_cyclic.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "runtime/check.hpp"
#include "transfer/link.hpp"
#include "transfer/local_copy.hpp"

namespace krylite {

index_t block_cyclic::local_count(index_t total, index_t part, index_t parts) const {
  if (block_size < 1) detail::fail("block_cyclic: the block size is {}", block_size);
  if (part < 0 || part >= parts)
    detail::fail("block_cyclic: there is no part {} of {}", part, parts);
  if (total < 0) detail::fail("block_cyclic: the size {} is negative", total);
  const index_t full_blocks = total / block_size;
  const index_t next = full_blocks % parts;
  const index_t rest = part < next ? block_size : part == next ? total % block_size : 0;
  return full_blocks / parts * block_size + rest;
}

namespace detail {
namespace {

void check_parts(const char* call, std::span<queue* const> queues, block_cyclic dealing,
                 const operand& A, std::span<const raw_block> blocks, direction way) {
  const index_t count = std::ssize(blocks);
  if (count == 0 || std::ssize(queues) != count) {
    fail("{}: there are {} queues and {} parts", call, queues.size(), count);
  }
  const bool by_rows = dealing.by == split::rows;
  for (index_t g = 0; g < count; ++g) {
    const checker check(call, *queues[g]);
    const std::string name = fmt::format("part {}", g);
    const operand part(name, blocks[g]);
    const index_t share = dealing.local_count(by_rows ? A.rows() : A.cols(), g, count);
    const auto [rows, cols] = by_rows ? std::pair(share, A.cols()) : std::pair(A.rows(), share);
    check.require(part.rows() == rows && part.cols() == cols,
                  "{} is {}x{} but its share of A is {}x{}", name, part.rows(), part.cols(), rows,
                  cols);
    check.require(A.empty() || !A.location().is_gpu(), "A is not on the host");
    check.input(part);
    check.disjoint(part, A);
    check.distinct_elements(A);
    check.distinct_elements(part);
    for (index_t h = 0; h < g && way == direction::to_device; ++h) {
      check.require(!overlap(part, {"", blocks[h]}), "{} overlaps part {}", name, h);
    }
  }
}

/// The copies from A to part g, when columns are dealt: its full blocks, and a short last one.
std::array<copy_nest, 2> nests_of_part(const raw_block& A, const raw_block& part, index_t g,
                                       index_t parts, index_t block_size) {
  const auto blocks = [&](index_t first, index_t count, index_t width) {
    copy_nest nest = copy_nest::between(A, part);
    nest.counts[2] = width;
    nest.counts[3] = count;
    if (nest.bytes() == 0) return nest;
    nest.from.data = nest.from.at({0, 0, (first * parts + g) * block_size, 0});
    nest.to.data = nest.to.at({0, 0, first * block_size, 0});
    if (count == 1) return nest;
    nest.from.steps[3] = nest.from.steps[2] * block_size * parts;
    nest.to.steps[3] = nest.to.steps[2] * block_size;
    return nest;
  };
  const index_t share = part.first_bytes.cols();
  return {blocks(0, share / block_size, block_size),
          blocks(share / block_size, 1, share % block_size)};
}

}  // namespace

void copy_block_cyclic(std::span<queue* const> queues, block_cyclic dealing, const raw_block& whole,
                       std::span<const raw_block> parts, direction way, completion mode) {
  check_parts(way == direction::to_device ? "scatter" : "gather", queues, dealing, {"A", whole},
              parts, way);

  const auto dealt_by_columns = [&](raw_block x) {
    if (dealing.by == split::rows) x.first_bytes = x.first_bytes.transposed();
    return x;
  };
  std::vector<transfer> transfers, on_host;
  for (index_t g = 0; g < std::ssize(parts); ++g) {
    for (copy_nest nest : nests_of_part(dealt_by_columns(whole), dealt_by_columns(parts[g]), g,
                                        std::ssize(parts), dealing.block_size)) {
      if (way == direction::to_host) std::swap(nest.from, nest.to);
      if (nest.bytes() > 0)
        (queues[g]->location().is_gpu() ? transfers : on_host).push_back({queues[g], nest});
    }
  }
  cross_link(transfers, way, mode);
  for (const auto& [q, nest] : on_host) local_copy(cpu_backend{*q}, nest);
  if (mode == completion::enqueue) return;
  for (queue* q : queues) q->wait();
}

}  // namespace detail
}  // namespace krylite
