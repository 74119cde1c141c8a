#include <algorithm>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "runtime/parallel_cpu.hpp"
#include "transfer/local_copy.hpp"

namespace krylite::detail {
namespace {

constexpr index_t task_bytes = 32 << 10;
/// Waking the other threads would cost more than they save.
constexpr index_t largest_serial_copy = 64 << 10;

/// Shorter runs have too few whole cache lines to stream.
constexpr index_t shortest_streamed_run = 256;

template <std::size_t Bytes>
void copy_word(std::byte* to, const std::byte* from, index_t /*bytes*/) {
  std::memcpy(to, from, Bytes);
}

/// Writes whole cache lines straight to memory, which spares reading them first.
void stream_run(std::byte* to, const std::byte* from, index_t bytes) {
  index_t done = 0;
#ifdef __SSE2__
  done = -reinterpret_cast<std::uintptr_t>(to) % 64;
  std::memcpy(to, from, done);
  for (const index_t end = bytes - (bytes - done) % 64; done < end; done += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done)));
  }
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

template <auto CopyRun>
void copy_runs(const copy_nest& nest) {
  const index_t run = nest.counts[0];
  const index_t count = nest.counts[1];
  const index_t from_step = nest.from.steps[1];
  const index_t to_step = nest.to.steps[1];
  for (index_t k = 0; k < nest.counts[3]; ++k) {
    for (index_t j = 0; j < nest.counts[2]; ++j) {
      const std::byte* const from = nest.from.at({0, 0, j, k});
      std::byte* const to = nest.to.at({0, 0, j, k});
      for (index_t i = 0; i < count; ++i) CopyRun(to + i * to_step, from + i * from_step, run);
    }
  }
}

void copy_piece(const copy_nest& piece, caching destination) {
  const index_t run = piece.counts[0];
  if (run == 4) return copy_runs<copy_word<4>>(piece);
  if (run == 8) return copy_runs<copy_word<8>>(piece);
  if (run == 16) return copy_runs<copy_word<16>>(piece);
  if (destination == caching::keep || run < shortest_streamed_run) {
    return copy_runs<std::memcpy>(piece);
  }
  copy_runs<stream_run>(piece);
#ifdef __SSE2__
  _mm_sfence();
#endif
}

/// A transposition goes by tiles, so that both sides use whole cache lines.
nest_pieces tasks_of(const copy_nest& nest) {
  const index_t runs = task_bytes / nest.counts[0];
  if (!nest.transposes() || runs < 256) return {nest, task_bytes};
  const index_t along_target =
      std::min(nest.counts[1], runs / std::min<index_t>(nest.counts[2], 64));
  return {nest, {nest.counts[0], along_target, runs / along_target, 1}};
}

}  // namespace

void host_copy(const copy_nest& nest, caching destination) {
  const copy_nest ordered = nest.following(&copy_nest::to);
  if (nest.bytes() <= largest_serial_copy) return copy_piece(ordered, destination);
  const nest_pieces tasks = tasks_of(ordered);
  run_tasks(tasks.count(), [&](index_t t) { copy_piece(tasks[t], destination); });
}

void local_copy(cpu_backend /*on*/, const copy_nest& nest) {
  host_copy(nest, caching_for(nest.bytes()));
}

}  // namespace krylite::detail
