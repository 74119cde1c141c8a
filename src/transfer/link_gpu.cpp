// A GPU reaches pinned memory by itself. Anything else is staged: chunks pass through a ring of
// pinned slots, and while the GPU fills or empties some, the host's threads work on another.
#include "transfer/link.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <vector>

#include "runtime/check.hpp"
#include "runtime/pool_gpu.hpp"
#include "transfer/local_copy.hpp"
#include "transfer/ring.hpp"

namespace krylite::detail {
namespace {

/// Up to here, the driver's own staging of a contiguous copy is as fast.
constexpr index_t small_upload = 512 << 10;
constexpr index_t small_download = 64 << 10;
/// Shorter runs of host memory fill too little of each packet on the link.
constexpr index_t shortest_direct_run = 64;
/// The copy engine takes 2 ns for a run, so this many are quicker than a launch.
constexpr index_t few_runs = 1024;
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

/// Where the current GPU's kernels find a byte of host memory. Null unless it is pinned.
std::byte* address_on_gpu(const std::byte* host) {
  cudaPointerAttributes memory{};
  check_cuda(cudaPointerGetAttributes(&memory, host), "examining host memory");
  return memory.type == cudaMemoryTypeHost ? static_cast<std::byte*>(memory.devicePointer)
                                           : nullptr;
}

/// Looks at both ends, since a program can pin part of an array.
bool is_pinned(const copy_nest::side& host, const copy_nest::extents& counts) {
  return std::ranges::all_of(std::array{-1, 1}, [&](int sign) {
    copy_nest::extents end{};
    for (int axis = 0; axis < copy_nest::depth; ++axis) {
      if (host.steps[axis] * sign > 0) end[axis] = counts[axis] - 1;
    }
    return address_on_gpu(host.at(end)) != nullptr;
  });
}

/// The copy engine takes one axis of runs, at pitches that fit 31 bits.
bool suits_copy_engine(const copy_nest& nest) {
  const auto is_pitch = [&](index_t step) { return step >= nest.counts[0] && step <= INT_MAX; };
  return nest.counts[2] == 1 &&
         (nest.counts[0] >= shortest_direct_run || nest.counts[1] <= few_runs) &&
         is_pitch(nest.from.steps[1]) && is_pitch(nest.to.steps[1]);
}

/// Enqueues a copy whose host side is pinned or one run. The queue's GPU is current.
void enqueue(queue& q, const copy_nest& any, direction way) {
  copy_nest nest = any.following(host_side(way));
  const auto kind = way == direction::to_device ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  if (nest.is_one_run()) {
    check_cuda(cudaMemcpyAsync(nest.to.data, nest.from.data, nest.bytes(), kind, q.stream()),
               "copying");
  } else if (suits_copy_engine(nest)) {
    check_cuda(cudaMemcpy2DAsync(nest.to.data, nest.to.steps[1], nest.from.data, nest.from.steps[1],
                                 nest.counts[0], nest.counts[1], kind, q.stream()),
               "copying");
  } else {
    std::byte*& host = (nest.*host_side(way)).data;
    host = address_on_gpu(host);
    copy_over_link(gpu_backend{q}, nest);
  }
}

/// `nest` follows the host's memory.
bool goes_directly(queue& q, const copy_nest& nest, direction way, completion mode) {
  const index_t small_copy = way == direction::to_device ? small_upload : small_download;
  const bool is_captured = mode == completion::enqueue && is_capturing(q.stream());
  if (nest.is_one_run() && nest.bytes() <= small_copy && !is_captured) return true;
  const copy_nest host_work = through(nullptr, nest, device_side(way)).following(host_side(way));
  const bool has_long_runs = host_work.counts[0] >= shortest_direct_run;
  return (has_long_runs || mode == completion::enqueue) &&
         is_pinned(nest.*host_side(way), nest.counts);
}

/// A chunk from each transfer in turn, which keeps every link busy.
std::vector<transfer> interleaved_chunks(std::span<const transfer> transfers, index_t chunk_bytes) {
  std::vector<transfer> chunks;
  for (index_t k = 0, found = 1; found > 0; ++k) {
    found = 0;
    for (const auto& [q, nest] : transfers) {
      const nest_pieces pieces(nest, chunk_bytes);
      if (k >= pieces.count()) continue;
      chunks.push_back({q, pieces[k]});
      ++found;
    }
  }
  return chunks;
}

void stage(std::span<const transfer> transfers, direction way) {
  index_t total = 0;
  for (const auto& [q, nest] : transfers) {
    if (is_capturing(q->stream())) fail("a CUDA graph cannot capture a copy of pageable memory");
    if (way == direction::to_device) q->wait();  // earlier work may be writing the source
    total += nest.bytes();
  }
  const index_t least_slots = std::clamp<index_t>(2 * std::ssize(transfers), 4, 64);
  const index_t chunk_bytes = std::bit_floor<std::size_t>(std::min(
      std::clamp(total / 8, smallest_chunk, largest_chunk), staging_ring::capacity / least_slots));
  const std::vector<transfer> chunks = interleaved_chunks(transfers, chunk_bytes);
  const index_t count = std::ssize(chunks);
  const index_t slots = std::min(count, staging_ring::capacity / chunk_bytes);
  staging_ring ring(*transfers.front().q, way, slots, chunk_bytes);

  const auto on_host = [&](index_t k) {
    host_copy(through(ring.await(k).data, chunks[k].nest, device_side(way)), caching_for(total));
  };
  const auto on_device = [&](index_t k) {
    const auto& [q, nest] = chunks[k];
    const current_gpu selected(q->location());
    staging_ring::slot& slot = ring.await(k);
    enqueue(*q, through(slot.data, nest, host_side(way)), way);
    slot.done = q->record();
  };

  if (way == direction::to_device) {
    for (index_t k = 0; k < count; ++k) {
      on_host(k);
      on_device(k);
    }
    for (index_t k = 0; k < slots; ++k) ring.await(k);
  } else {
    for (index_t k = 0; k < slots; ++k) on_device(k);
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
    const current_gpu selected(q->location());
    const copy_nest nest = any.following(host_side(way));
    if (goes_directly(*q, nest, way, mode)) {
      enqueue(*q, nest, way);
    } else {
      staged.push_back({q, nest});
    }
  }
  if (!staged.empty()) stage(staged, way);
}

}  // namespace krylite::detail
