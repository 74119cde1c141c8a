#include <algorithm>
#include <cstring>
#include <type_traits>

#include "runtime/parallel_cpu.hpp"
#include "transfer/local_copy.hpp"

namespace krylite::detail {
namespace {

constexpr index_t task_bytes = 32 << 10;
/// Waking the other threads would cost more than they save.
constexpr index_t largest_serial_copy = 64 << 10;

/// `run` is counts[0]. As a constant, it turns each memcpy into a load and a store.
template <class Length>
void copy_runs(const copy_nest& nest, Length run) {
  const index_t count = nest.counts[1];
  const index_t from_step = nest.from.steps[1];
  const index_t to_step = nest.to.steps[1];
  for (index_t k = 0; k < nest.counts[3]; ++k) {
    for (index_t j = 0; j < nest.counts[2]; ++j) {
      const std::byte* const from = nest.from.at({0, 0, j, k});
      std::byte* const to = nest.to.at({0, 0, j, k});
      for (index_t i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, run);
    }
  }
}

void copy_piece(const copy_nest& piece) {
  switch (piece.counts[0]) {
    case 4:
      return copy_runs(piece, std::integral_constant<index_t, 4>());
    case 8:
      return copy_runs(piece, std::integral_constant<index_t, 8>());
    case 16:
      return copy_runs(piece, std::integral_constant<index_t, 16>());
    default:
      return copy_runs(piece, piece.counts[0]);
  }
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

void local_copy(cpu_backend /*on*/, const copy_nest& nest) {
  const copy_nest ordered = nest.following(&copy_nest::to);
  if (nest.bytes() <= largest_serial_copy) return copy_piece(ordered);
  const nest_pieces tasks = tasks_of(ordered);
  run_tasks(tasks.count(), [&](index_t t) { copy_piece(tasks[t]); });
}

}  // namespace krylite::detail
