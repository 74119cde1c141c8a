// A GPU reaches pinned memory by itself. Anything else is staged: chunks pass through a ring of
// pinned slots, and while the GPU fills or empties some, the host's threads work on another.
#include "transfer/link.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "runtime/check.hpp"
#include "transfer/local_copy.hpp"
#include "transfer/ring.hpp"

namespace krylite::detail {
namespace {

/// Up to here, the driver's own staging of a contiguous copy is as fast.
constexpr index_t small_copy = 128 << 10;
/// Shorter runs of host memory fill too little of each packet on the link.
constexpr index_t shortest_direct_run = 256;
constexpr index_t smallest_chunk = 256 << 10;
constexpr index_t largest_chunk = 4 << 20;

using side_of_nest = copy_nest::side copy_nest::*;

side_of_nest host_side(direction way) {
  return way == direction::to_device ? &copy_nest::from : &copy_nest::to;
}

side_of_nest device_side(direction way) {
  return way == direction::to_device ? &copy_nest::to : &copy_nest::from;
}

/// The same copy, but one side is at `slot` and has no gaps.
copy_nest through(std::byte* slot, copy_nest nest, side_of_nest replaced) {
  nest.*replaced = nest.packed(slot);
  return nest;
}

bool is_pinned(queue& q, const copy_nest::side& host, const copy_nest::extents& counts) {
  return std::ranges::all_of(std::array{-1, 1}, [&](int sign) {
    copy_nest::extents end{};
    for (int axis = 0; axis < copy_nest::depth; ++axis) {
      if (host.steps[axis] * sign > 0) end[axis] = counts[axis] - 1;
    }
    return q.context().address_of_pinned(host.at(end)) != nullptr;
  });
}

/// Enqueues a copy whose host side is pinned or one run: for the copy engine, or else a kernel.
void enqueue(queue& q, const copy_nest& any, direction way) {
  copy_nest nest = any.following(host_side(way));
  if (nest.is_one_run()) return q.context().copy_bytes(nest.from.data, nest.to.data, nest.bytes());
  std::byte*& host = (nest.*host_side(way)).data;
  host = static_cast<std::byte*>(q.context().address_of_pinned(host));
  dispatch(q, [&]<class B>(B on) {
    if constexpr (std::is_same_v<B, gpu_backend>) copy_over_link(on, nest);
  });
}

/// `nest` follows the host's memory.
bool goes_directly(queue& q, const copy_nest& nest, direction way, completion mode) {
  if (nest.is_one_run() && nest.bytes() <= small_copy) return true;
  const copy_nest host_work = through(nullptr, nest, device_side(way)).following(host_side(way));
  const bool has_long_runs = host_work.counts[0] >= shortest_direct_run;
  return (has_long_runs || mode == completion::enqueue) &&
         is_pinned(q, nest.*host_side(way), nest.counts);
}

/// A chunk from each transfer in turn, which keeps every link busy.
std::vector<transfer> interleaved_chunks(std::span<const transfer> transfers, index_t chunk_bytes) {
  std::vector<std::pair<index_t, transfer>> numbered;
  for (const auto& [q, nest] : transfers) {
    const nest_pieces pieces(nest, chunk_bytes);
    for (index_t k = 0; k < pieces.count(); ++k) numbered.push_back({k, {q, pieces[k]}});
  }
  std::ranges::stable_sort(numbered, {}, &std::pair<index_t, transfer>::first);
  std::vector<transfer> chunks(numbered.size());
  std::ranges::transform(numbered, chunks.begin(), &std::pair<index_t, transfer>::second);
  return chunks;
}

void stage(std::span<const transfer> transfers, direction way) {
  index_t total = 0;
  for (const auto& [q, nest] : transfers) {
    if (q->context().capturing()) fail("a CUDA graph cannot capture a copy of pageable memory");
    total += nest.bytes();
  }
  const index_t slots = std::clamp<index_t>(2 * std::ssize(transfers), 4, 64);
  const index_t chunk_bytes = std::bit_floor<std::size_t>(std::min(
      std::clamp(total / 8, smallest_chunk, largest_chunk), staging_ring::capacity / slots));
  const std::vector<transfer> chunks = interleaved_chunks(transfers, chunk_bytes);
  const index_t count = std::ssize(chunks);
  staging_ring ring(*transfers.front().q, slots, chunk_bytes);

  const auto on_host = [&](index_t k) {
    const auto& [q, nest] = chunks[k];
    local_copy(cpu_backend{*q}, through(ring.await(k).data, nest, device_side(way)));
  };
  const auto on_device = [&](index_t k) {
    const auto& [q, nest] = chunks[k];
    staging_ring::slot& slot = ring.await(k);
    enqueue(*q, through(slot.data, nest, host_side(way)), way);
    slot.done = q->record();
  };

  if (way == direction::to_device) {
    for (const transfer& t : transfers) t.q->wait();  // earlier work may be writing the source
    for (index_t k = 0; k < count; ++k) {
      on_host(k);
      on_device(k);
    }
    for (index_t k = 0; k < slots; ++k) ring.await(k);
  } else {
    for (index_t k = 0; k < std::min(slots, count); ++k) on_device(k);
    for (index_t k = 0; k < count; ++k) {
      on_host(k);
      if (k + slots < count) on_device(k + slots);
    }
  }
}

}  // namespace

void cross_link(std::span<const transfer> transfers, direction way, completion mode) {
  std::vector<transfer> staged;
  for (const auto& [q, any] : transfers) {
    if (!q->location().is_gpu()) continue;
    const copy_nest nest = any.following(host_side(way));
    if (goes_directly(*q, nest, way, mode)) {
      enqueue(*q, nest, way);
    } else {
      staged.push_back({q, nest});
    }
  }
  for (const auto& [q, nest] : transfers) {
    if (!q->location().is_gpu()) local_copy(cpu_backend{*q}, nest);
  }
  if (!staged.empty()) stage(staged, way);
}

}  // namespace krylite::detail
