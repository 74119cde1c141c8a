#include "runtime/check.hpp"

#include <array>
#include <limits>

#include <krylite/dense.hpp>

namespace krylite::detail {

std::string format_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

void refuse_extents(index_t rows, index_t cols) {
  if (rows < 0 || cols < 0) fail("view: the size {}x{} is negative", rows, cols);
  fail("view: the data of {}x{} is null", rows, cols);
}

void refuse_part(const char* call, index_t first, index_t count, index_t extent) {
  fail("{}: cannot take {} from position {} of {}", call, count, first, extent);
}

index_t element_count(index_t rows, index_t cols) {
  if (rows < 0 || cols < 0) fail("block: the size {}x{} is negative", rows, cols);
  if (cols > 0 && rows > std::numeric_limits<index_t>::max() / cols) {
    fail<out_of_memory>("block: {}x{} is more than 2^63 elements", rows, cols);
  }
  return rows * cols;
}

void checker::refuse(fmt::string_view message, fmt::format_args values) const {
  fail("{}: {}", call_, fmt::vformat(message, values));
}

void checker::refuse_device(std::string_view name, device where) const {
  fail("{}: {} is on {} but the queue is on {}", call_, name, to_string(where), to_string(device_));
}

void checker::refuse_strides(const operand& y) const {
  const auto x = y.block.first_bytes;
  fail("{}: the elements of {} overlap: it is {}x{} with {}-byte elements, {} and {} bytes apart",
       call_, y.name, x.rows(), x.cols(), y.block.element_size, x.row_stride(), x.col_stride());
}

void checker::refuse_shapes(const operand& a, const operand& b) const {
  fail("{}: {} is {}x{} but {} is {}x{}", call_, a.name, a.rows(), a.cols(), b.name, b.rows(),
       b.cols());
}

void checker::result_per_column(const operand& result, const operand& x) const {
  require(result.rows() == x.cols(), "{} has {} elements but {} has {} columns", result.name,
          result.rows(), x.name, x.cols());
  output(result);
  disjoint(result, x);
}

void checker::factor_array(const operand& a, const operand& columns, const operand& y) const {
  require(a.rows() == 1 || a.rows() == columns.cols(), "{} has {} elements but {} has {} columns",
          a.name, a.rows(), columns.name, columns.cols());
  on_device_or_host(a);
  disjoint(a, y);
}

}  // namespace krylite::detail
