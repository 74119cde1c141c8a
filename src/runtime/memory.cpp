#include <krylite/memory.hpp>

#include <algorithm>
#include <bit>

#include "runtime/check.hpp"
#include "runtime/context.hpp"
#include "runtime/host.hpp"

namespace krylite {
namespace {

constexpr std::size_t scratch_alignment = 256;
constexpr std::size_t smallest_scratch_chunk = std::size_t{1} << 20;

std::size_t byte_count(index_t count, std::size_t element_size) {
  if (count < 0) detail::fail("cannot allocate {} elements", count);
  index_t bytes = 0;
  if (__builtin_mul_overflow(count, element_size, &bytes)) {
    detail::fail<out_of_memory>("cannot allocate {} elements of {} bytes", count, element_size);
  }
  return static_cast<std::size_t>(bytes);
}

}  // namespace

detail::allocation detail::allocate(queue& q, index_t count, std::size_t element_size,
                                    memory kind) {
  const device where = kind == memory::pinned ? device::cpu() : q.location();
  const std::size_t bytes = byte_count(count, element_size);
  if (bytes == 0) return {nullptr, {nullptr, where}};
  if (allocation memory = q.context().allocate(bytes, kind)) return memory;
  const std::size_t available = where.is_gpu() ? q.available_memory() : available_host_memory();
  fail<out_of_memory>("cannot allocate {} on {}, which has {} available",
                      format_bytes(static_cast<double>(bytes)), to_string(where),
                      format_bytes(static_cast<double>(available)));
}

scratch::scratch(queue& q) : queue_(q), start_(q.context().scratch_top) {}

scratch::~scratch() { queue_.context().scratch_top = start_; }

void* scratch::take_bytes(index_t count, std::size_t element_size) {
  const std::size_t bytes =
      (byte_count(count, element_size) + scratch_alignment - 1) & ~(scratch_alignment - 1);
  if (bytes == 0) return nullptr;

  auto& chunks = queue_.context().scratch_chunks;
  const auto capacity = [&](std::size_t c) { return static_cast<std::size_t>(chunks[c].size()); };
  auto [chunk, used] = queue_.context().scratch_top;
  for (; chunk < chunks.size() && used + bytes > capacity(chunk); used = 0) ++chunk;

  // Sizes grow in four steps to a doubling, so that ever larger requests leave behind a bounded
  // multiple of what they use.
  if (chunk == chunks.size()) {
    const std::size_t step = std::max(std::bit_floor(bytes) / 4, smallest_scratch_chunk);
    chunks.emplace_back(queue_, static_cast<index_t>((bytes + step - 1) / step * step));
  }
  queue_.context().scratch_top = {chunk, used + bytes};
  return chunks[chunk].data() + used;
}

}  // namespace krylite
