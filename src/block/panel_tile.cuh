// Some rows of a panel in shared memory, and how a block moves them in and out.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <cuda_pipeline.h>

#include "block/access.hpp"
#include "runtime/launch.cuh"
#include "runtime/shared_memory.cuh"

namespace krylite::detail {

inline constexpr int log_tile_threads = 8;
inline constexpr int tile_threads = 1 << log_tile_threads;
inline constexpr int tile_warps = tile_threads / warp_size;

/// A tile consists of lines that follow the panel's own memory: pieces of columns, or whole rows.
template <class T>
class panel_tile {
 public:
  using number = std::remove_const_t<T>;

  index_t rows;
  int cols;
  int height;
  /// In elements of shared memory.
  int size, row_step, col_step;

  /// A tile of `tile_rows` rows with room for `width` columns.
  panel_tile(indexed<T> x, int tile_rows, int width)
      : rows(x.rows()),
        cols(x.cols()),
        height(tile_rows),
        data_(x.data),
        lines_are_rows_(x.is_row_major()),
        along_(lines_are_rows_ ? x.across : x.down),
        between_(lines_are_rows_ ? x.down : x.across) {
    // An odd multiple of 4 puts a fragment, of 4 by 8 or 8 by 4 elements, in distinct banks.
    pitch_ = ((lines_are_rows_ ? width : height) + 3) / 8 * 8 + 4;
    size = pitch_ * (lines_are_rows_ ? height : width);
    row_step = lines_are_rows_ ? pitch_ : 1;
    col_step = lines_are_rows_ ? 1 : pitch_;

    const bool one_line = between_.count == 1 && between_.list == nullptr;
    has_packs_ = along_.list == nullptr && along_.stride == 1 &&
                 reinterpret_cast<std::uintptr_t>(data_) % pack_bytes == 0 &&
                 (between_.stride % pack_size == 0 || one_line);
    const unsigned moves = divide_up(lines_are_rows_ ? cols : height, has_packs_ ? pack_size : 1);
    log_team_ = std::min<int>(std::bit_width(moves - 1), log_tile_threads);
  }

  __device__ int rows_from(index_t first) const { return min(rows - first, index_t{height}); }

  /// Starts to fetch the rows from `first` on.
  __device__ void load(index_t first, number* tile) const {
    for_each_move(
        first, tile, [](T* pack, number* slot) { __pipeline_memcpy_async(slot, pack, pack_bytes); },
        [](T* element, number* slot) { fetch_async(element, slot); });
  }

  __device__ void store(index_t first, number* tile) const {
    for_each_move(
        first, tile,
        [](T* pack, number* slot) {
          *reinterpret_cast<uint4*>(pack) = *reinterpret_cast<uint4*>(slot);
        },
        [](T* element, number* slot) { *element = *slot; });
  }

  /// These zero the rows from `first` on, or the spare columns, up to a multiple of `unit`.
  __device__ void pad_rows(number* tile, int first, int unit) const {
    pad(tile, first, unit, row_step, cols, col_step);
  }
  __device__ void pad_columns(number* tile, int unit) const {
    pad(tile, cols, unit, col_step, height, row_step);
  }

 private:
  using axis = typename indexed<T>::axis;
  static constexpr int pack_bytes = 16;
  static constexpr int pack_size = pack_bytes / sizeof(T);

  __device__ static void pad(number* tile, int first, int unit, int step, int count,
                             int other_step) {
#pragma unroll 1
    for (int k = first; k % unit != 0; ++k) {
#pragma unroll 1
      for (int n = threadIdx.x; n < count; n += tile_threads)
        tile[k * step + n * other_step] = number{};
    }
  }

  /// Threads form teams as wide as a line, and each keeps its place from line to line.
  template <class MovePack, class MoveElement>
  __device__ void for_each_move(index_t first, number* tile, MovePack move_pack,
                                MoveElement move_element) const {
    const int length = lines_are_rows_ ? cols : rows_from(first);
    const index_t start = lines_are_rows_ ? 0 : first;
    const int packed = has_packs_ ? length & -pack_size : 0;
    const int team = 1 << log_team_;
    const int member = threadIdx.x & (team - 1);
#pragma unroll 1
    for (int k = member * pack_size; k < packed; k += team * pack_size) {
      walk_lines(first, data_ + start + k, tile + k, move_pack);
    }
#pragma unroll 1
    for (int k = packed + member; k < length; k += team) {
      walk_lines(first, data_ + along_.offset(start + k), tile + k, move_element);
    }
  }

  template <class Move>
  __device__ void walk_lines(index_t first, T* place, number* slot, Move move) const {
    const int log_teams = log_tile_threads - log_team_;
    const int own = threadIdx.x >> log_team_;
    const int lines = lines_are_rows_ ? rows_from(first) : cols;
    const int count = ((lines - own - 1) >> log_teams) + 1;
    const index_t line = (lines_are_rows_ ? first : 0) + own;
    slot += own * pitch_;
    if (between_.list != nullptr) {
#pragma unroll 1
      for (int n = 0; n < count; ++n, slot += pitch_ << log_teams) {
        move(place + between_.offset(line + (n << log_teams)), slot);
      }
      return;
    }
    place += line * between_.stride;
#pragma unroll 2
    for (int n = 0; n < count; ++n, slot += pitch_ << log_teams) {
      move(place, slot);
      place += between_.stride << log_teams;
    }
  }

  T* data_;
  bool lines_are_rows_;
  axis along_;
  axis between_;
  int pitch_;
  /// Whether the lines are contiguous and aligned, so that a thread can move a pack at a time.
  bool has_packs_;
  int log_team_;
};

}  // namespace krylite::detail
