#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "runtime/parallel.hpp"
#include "runtime/sort.hpp"

namespace krylite::detail {
namespace {

/// Calls a CUB algorithm twice: for the size of its workspace, then with it. The workspace grows
/// with the input, so it is a buffer; scratch would stay with the queue.
template <class Algorithm>
void run_cub(gpu_backend on, const char* what, Algorithm algorithm) {
  std::size_t bytes = 0;
  check_cuda(algorithm(nullptr, bytes), what);
  buffer<std::byte> workspace(on.q, static_cast<index_t>(bytes));
  check_cuda(algorithm(workspace.data(), bytes), what);
}

}  // namespace

void exclusive_scan(gpu_backend on, index_t* values, index_t n) {
  if (n == 0) return;
  run_cub(on, "scanning", [&](void* workspace, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(workspace, bytes, values, n, on.q.stream());
  });
}

buffer<index_t> sort_keys(gpu_backend on, buffer<std::uint64_t>& keys, int bits) {
  const index_t n = keys.size();
  buffer<index_t> positions(on.q, n);
  for_each(on, n, [position = positions.data()] __device__(index_t k) { position[k] = k; });
  if (n == 0 || bits == 0) return positions;

  buffer<std::uint64_t> other_keys(on.q, n);
  buffer<index_t> other_positions(on.q, n);
  cub::DoubleBuffer key_pair(keys.data(), other_keys.data());
  cub::DoubleBuffer position_pair(positions.data(), other_positions.data());
  run_cub(on, "sorting", [&](void* workspace, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(workspace, bytes, key_pair, position_pair, n, 0, bits,
                                           on.q.stream());
  });
  if (key_pair.selector == 1) keys = std::move(other_keys);
  return std::move(position_pair.selector == 1 ? other_positions : positions);
}

}  // namespace krylite::detail
