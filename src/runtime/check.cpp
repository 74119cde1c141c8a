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

void checker::on_device(std::string_view name, device where) const {
  if (where == device_) return;
  fail("{}: {} is on {} but the queue is on {}", call_, name, to_string(where), to_string(device_));
}

void checker::on_device_or_host(const operand& x) const {
  if (x.location().is_gpu()) input(x);
}

void checker::input(const operand& x) const {
  if (!x.empty()) on_device(x.name, x.location());
}

void checker::output(const operand& y) const {
  input(y);
  distinct_elements(y);
}

void checker::distinct_elements(const operand& y) const {
  const auto x = y.block.first_bytes;
  require(has_distinct_elements(y.block),
          "the elements of {} overlap: it is {}x{} with {}-byte elements, {} and {} bytes apart",
          y.name, x.rows(), x.cols(), y.block.element_size, x.row_stride(), x.col_stride());
}

void checker::same_shape(const operand& a, const operand& b) const {
  require(a.rows() == b.rows() && a.cols() == b.cols(), "{} is {}x{} but {} is {}x{}", a.name,
          a.rows(), a.cols(), b.name, b.rows(), b.cols());
}

void checker::disjoint(const operand& a, const operand& b) const {
  require(!overlap(a, b), "{} overlaps {}", a.name, b.name);
}

void checker::same_or_disjoint(const operand& a, const operand& b) const {
  if (!coincide(a, b)) disjoint(a, b);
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
