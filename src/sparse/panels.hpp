// Brings the vectors of a product into a form that a kernel can gather from.
//
// A gather is cheapest when each row of x is one aligned run. x in another form is first copied to
// that, which costs less than gathering its columns one by one.
#pragma once

#include <algorithm>
#include <utility>

#include "runtime/parallel.hpp"
#include "runtime/sort.hpp"
#include "sparse/epilogue.hpp"

namespace krylite::detail {

/// A block whose rows consist of aligned packs.
template <class T, int N>
class panel {
 public:
  using element = pack<T, N>;

  /// One pack of every row.
  struct strip {
    const std::byte* data;
    std::uint32_t pitch;

    constexpr const element& operator[](std::uint32_t i) const {
      return *reinterpret_cast<const element*>(data + std::uint64_t{i} * pitch);
    }
  };

  static bool can_view(block_view<const T> x) {
    return (N == 1 || x.col_stride() == 1) && x.cols() % N == 0 && x.row_stride() % N == 0 &&
           std::in_range<std::uint32_t>(x.row_stride() * index_t{sizeof(T)}) &&
           is_aligned_for<element>(x.data());
  }

  explicit panel(block_view<const T> x)
      : width(static_cast<int>(divide_up(x.cols(), N))),
        pitch_(x.row_stride() * sizeof(T)),
        step_(x.col_stride()),
        data_(reinterpret_cast<const element*>(x.data())) {}

  constexpr strip operator[](index_t p) const {
    return {reinterpret_cast<const std::byte*>(data_ + p * step_), pitch_};
  }

  /// The packs of a row.
  const int width;

 private:
  /// In bytes and 32 bits, so that an address takes one instruction.
  std::uint32_t pitch_;
  /// From one pack of a row to the next.
  index_t step_;
  const element* data_;
};

/// A copy of x whose rows are runs of packs. Zeros fill up the last one.
template <int N, class Backend, class T>
block_view<const T> packed_copy(Backend on, scratch& frame, block_view<const T> x) {
  const index_t width = divide_up(x.cols(), N);
  pack<T, N>* const packs = frame.take<pack<T, N>>(x.rows() * width).data();
  transform(on, shape{x.rows(), width, layout::row_major},
            block_view(x.location(), packs, x.rows(), width, layout::row_major),
            [=] KRYLITE_DEVICE(index_t i, index_t p) { return load_elements<N>(x, i, p * N); });
  return {x.location(), reinterpret_cast<const T*>(packs), x.rows(), x.cols(), width * N, 1};
}

enum class panel_source { in_place, copy };

/// Calls run(fusion, panel, epilogue) on runs of columns. A copy has 16 at a time, or more if they
/// are short enough to stay in the cache.
template <int N, class Backend, class T, class Run>
void for_each_panel_of(Backend on, const block_epilogue<T>& steps, panel_source source, Run run) {
  constexpr index_t cached_bytes = 16 << 20;
  const index_t column_bytes = std::max(steps.x.rows(), steps.y.rows()) * sizeof(T);
  const index_t step = std::max<index_t>(cached_bytes / column_bytes / 16 * 16,
                                         source == panel_source::copy ? 16 : 256);
  for (index_t first = 0; first < steps.y.cols(); first += step) {
    scratch frame(on.q);
    block_epilogue<T> part = steps.column_range(first, std::min(step, steps.y.cols() - first));
    if (source == panel_source::copy) part.x = packed_copy<N>(on, frame, part.x);
    with_fusion(part, [&](auto fused) { run(fused, panel<T, N>(part.x), part); });
  }
}

/// The same for a matrix of `size` elements. A pack is a GPU's widest load or a CPU's cache line,
/// or else two elements or one.
template <class Backend, class T, class Run>
void for_each_panel(Backend on, index_t size, const block_epilogue<T>& steps, Run run) {
  using enum panel_source;
  constexpr int wide = (Backend::is_gpu ? widest_access : 64) / sizeof(T);
  constexpr int narrow = std::min(wide, 2);
  const block_view<const T> x = steps.x;
  const bool has_runs = x.col_stride() == 1;
  const bool is_narrow = x.cols() < 8;
  if (has_runs && panel<T, wide>::can_view(x)) {
    return for_each_panel_of<wide>(on, steps, in_place, run);
  }
  if (has_runs && is_narrow && panel<T, narrow>::can_view(x)) {
    return for_each_panel_of<narrow>(on, steps, in_place, run);
  }
  // A copy does not pay for a few adjacent columns, for rows of x that are hardly used, or for a
  // product so small that a launch counts.
  const bool is_small = Backend::is_gpu && size < (4 << 20) / x.cols();
  if (x.cols() == 1 || (has_runs && is_narrow) || size < 2 * x.rows() || is_small) {
    return for_each_panel_of<1>(on, steps, panel<T, 1>::can_view(x) ? in_place : copy, run);
  }
  x.cols() <= wide / 2 ? for_each_panel_of<narrow>(on, steps, copy, run)
                       : for_each_panel_of<wide>(on, steps, copy, run);
}

/// log2 of the threads of a GPU that take the packs of one row side by side. They cover 256 bytes,
/// or 128 where wider ones would scatter the writes to y, or overflow the L2 cache with the rows of
/// x that are in use (an H100, suite spmm). They never cover less than 16 columns.
template <class T, int N>
int team_bits_for(const panel<T, N>& x, block_view<T> y) {
  const bool is_narrow = y.col_stride() != 1 || y.rows() > 5'000'000;
  const index_t bytes = std::max<index_t>(is_narrow ? 128 : 256, 16 * sizeof(T));
  return index_bits(std::min({index_t{x.width}, bytes / index_t{N * sizeof(T)}, index_t{32}}));
}

}  // namespace krylite::detail
