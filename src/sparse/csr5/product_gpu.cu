// The CSR5 product on the GPU.
//
// A warp is a worker, and takes its tiles in turn. Each lane sums its entries between the flags,
// and adds to its last segment what the next lanes have before their first flag. The sums pass
// through shared memory, so that neighbouring lanes finish neighbouring rows. Entries and
// descriptors cross the memory bus once; the offsets are read only if there are empty rows.
#include "runtime/launch.cuh"
#include "runtime/load.cuh"
#include "runtime/portable.hpp"
#include "runtime/shared_memory.cuh"
#include "sparse/csr5/shares.hpp"

namespace krylite::detail {
namespace {

static_assert(tile_lanes == warp_size);

// Tuned on an H100 with the suites formats and formats-more.
constexpr int warps = 4;
constexpr int threads = warps * warp_size;
/// With 8, registers spill, which loses 2%.
constexpr int blocks_per_multiprocessor = 7;
constexpr int longest_span = 2048;

template <class T>
constexpr int batch = sizeof(T) <= 8 ? 8 : 4;

/// Shared memory for the sums of a tile's segments. A tile with more than fit is summed again for
/// the next ones.
template <class T>
struct segment_window {
  /// Leaves most of the L1 cache to x.
  static constexpr int usual_capacity = 2048 / sizeof(T);

  pack<T, 1>* sums;
  int capacity;
};

/// Puts the sums of the segments from `first_kept` on into the window, and returns the number of
/// segments in the tile.
template <bool Aligned, class T>
__device__ int sum_segments(const csr_arrays<T>& A, const tile_descriptors& tiles, index_t tile,
                            vector_view<const T> x, int first_kept, segment_window<T> window) {
  const lane_descriptor own = tiles.lane(tile, lane());
  const index_t base = tile * tiles.order().tile_size() + lane();
  const std::int32_t* columns = A.columns + base;
  const T* values = A.values + base;

  const int leading_segment = lane() == 0 ? -1 : static_cast<int>(own.y_offset);
  int segment = leading_segment;
  T leading{};
  T sum{};
  const auto end_segment = [&] {
    const unsigned slot = segment - first_kept;
    if (segment == leading_segment) {
      leading = sum;
    } else if (slot < window.capacity) {
      window.sums[slot] = {sum};
    }
  };

  std::uint32_t flags = own.flags | (lane() == 0 ? lane_descriptor::flag(0) : 0);
#pragma unroll 1
  for (int left = tiles.sigma; left > 0; left -= batch<T>, flags <<= batch<T>) {
    int column[batch<T>];
    T value[batch<T>];
#pragma unroll
    for (int k = 0; k < batch<T>; ++k) {
      column[k] = k < left ? load_once(columns + k * warp_size) : 0;
      value[k] = k < left ? load_once<Aligned>(values + k * warp_size) : T{};
    }
    columns += batch<T> * warp_size;
    values += batch<T> * warp_size;
    // The window's last sums have been read. This also keeps loads of x behind those of values.
    __syncwarp();
    T gathered[batch<T>];
#pragma unroll
    for (int k = 0; k < batch<T>; ++k) {
      gathered[k] = k < left ? load_cached<Aligned>(&x[static_cast<unsigned>(column[k])]) : T{};
    }
#pragma unroll
    for (int k = 0; k < batch<T>; ++k) {
      if ((flags & lane_descriptor::flag(k)) != 0) {
        end_segment();
        ++segment;
        sum = {};
      }
      sum += value[k] * gathered[k];
    }
  }

  // A segmented sum over the lanes that follow, up to the first one with a flag.
  const bool has_flag = segment != leading_segment;
  T rest = shuffle(has_flag ? leading : sum, lane() + 1);
  if (lane() == warp_size - 1) rest = {};
  const std::uint64_t stops = std::uint64_t{1} << warp_size | __ballot_sync(whole_warp, has_flag);
  const int reach = __ffsll(stops >> (lane() + 1)) - 1;
#pragma unroll 1
  for (int distance = 1; __any_sync(whole_warp, distance <= reach); distance *= 2) {
    const T further = shuffle(rest, lane() + distance);
    if (distance <= reach) rest += further;
  }
  sum += rest;
  end_segment();
  __syncwarp();
  return shuffle(segment, warp_size - 1) + 1;
}

/// Calls end_row(row, sum) in one lane for each row that ends in the tiles, and returns the sum of
/// the entries after them.
template <class T, class EndRow>
__device__ T sum_tiles(const csr_arrays<T>& A, const tile_descriptors& tiles, interval own,
                       vector_view<const T> x, segment_window<T> window, EndRow end_row) {
  const bool aligned = is_aligned(A.values) && is_aligned(x.data());
  T carry{};
#pragma unroll 1
  for (int tile = own.first; tile < own.end; ++tile) {
    const int unfinished_row = tiles.first_row(tile + 1);
    T next_carry{};
    int segments = 1;
#pragma unroll 1
    for (int first = 0; first < segments; first += window.capacity) {
      segments = with_alignment<T>(aligned, [&](auto is_aligned) {
        return sum_segments<is_aligned>(A, tiles, tile, x, first, window);
      });
#pragma unroll 1
      for (int s = first + lane(); s < min(segments, first + window.capacity); s += warp_size) {
        const T sum = window.sums[s - first][0] + (s == 0 ? carry : T{});
        const int row = tiles.row_of_segment(tile, s);
        if (row == unfinished_row) {
          next_carry = sum;
        } else {
          end_row(row, sum);
        }
      }
    }
    carry = shuffle(next_carry, segments - 1);
  }
  return carry;
}

/// Ends those of the rows that are empty, and those that have entries in the last tile.
template <class T, class EndRow>
__device__ void sum_loose_rows(const csr_arrays<T>& A, index_t tail, interval rows,
                               vector_view<const T> x, EndRow end_row) {
#pragma unroll 1
  for (index_t row = rows.first + lane(); row - lane() < rows.end; row += warp_size) {
    const bool exists = row < rows.end;
    const index_t first = exists ? A.offsets[row] : 0;
    const index_t end = exists ? A.offsets[row + 1] : 0;
    const bool is_in_tail = first < end && end > tail;
    T sum{};
    for_lanes_where(is_in_tail, [&](int owner) {
      T part{};
      const index_t stop = shuffle(end, owner);
#pragma unroll 2
      for (index_t k = max(shuffle(first, owner), tail) + lane(); k < stop; k += warp_size) {
        part += A.values[k] * x[A.columns[k]];
      }
      part = warp_sum(part);
      if (lane() == owner) sum = part;
    });
    if (is_in_tail || (exists && first == end)) end_row(row, sum);
  }
}

template <bool Fused, class T>
__global__ __launch_bounds__(threads, blocks_per_multiprocessor) void product_kernel(
    gate start, csr_arrays<T> A, csr5_shares shares, vector_view<const T> x,
    block_epilogue<T> steps, leftovers<T> left, int capacity) {
  const int warp = threadIdx.x / warp_size;
  const int worker = blockIdx.x * warps + warp;
  if (!start.opens() || worker >= shares.workers()) return;

  const head_row head = shares.head(worker, A.offsets);
  if (lane() == 0) left.head_rows[worker] = head;
  pack_dots<T, 1> dots;
  const auto end_row = [&](int row, T sum) {
    left.template end_row<Fused>(steps, worker, head, row, sum, dots);
  };

  const tile_descriptors& tiles = shares.descriptors();
  const segment_window<T> window{dynamic_shared_memory<pack<T, 1>>() + warp * capacity, capacity};
  const T tail = sum_tiles(A, tiles, shares.tiles(worker), x, window, end_row);
  if (lane() == 0) left.tails(worker, 0) = tail;
#pragma unroll 1
  for (int part = 0; part < 2; ++part) {
    const interval rows = part == 0 ? shares.tail_rows(worker) : shares.rows_to_search(worker);
    sum_loose_rows(A, tiles.order().tail, rows, x, end_row);
  }

  if (Fused && steps.has_dots) {
    dots = warp_sum(dots);
    if (lane() == 0) left.leave_dots(worker, 0, dots);
  }
}

}  // namespace

template <class T, class Backend>
void csr5_product(Backend on, const csr_arrays<T>& A, const tile_descriptors& tiles,
                  const block_epilogue<T>& steps) {
  const index_t resident_warps =
      gpu_context_of(on.q).multiprocessors() * blocks_per_multiprocessor * warps;
  const index_t tiles_each = std::min<index_t>(tiles.full_tiles / resident_warps + 1,
                                               longest_span / tiles.order().tile_size());
  const csr5_shares shares(tiles, A.rows, tiles_each,
                           divide_up(A.rows - tiles.tail_tile_start, resident_warps));
  scratch frame(on.q);
  const leftovers<T> left(frame, shares.workers(), steps, row_sharing::possible);
  const index_t blocks = divide_up(shares.workers(), warps);
  const bool has_room = blocks <= 2 * gpu_context_of(on.q).multiprocessors();
  const int capacity = has_room ? tiles.order().tile_size() : segment_window<T>::usual_capacity;
  with_fusion(steps, [&](auto fused) {
    launch(on, product_kernel<fused, T>,
           {blocks, threads, sweep::forwards, warps * capacity * int{sizeof(T)}}, A, shares,
           steps.x.column(0), steps, left, capacity);
  });
  finish_leftovers(on, left, steps);
}

KRYLITE_INSTANTIATE_NATIVE(csr5_product, gpu_backend);

}  // namespace krylite::detail
