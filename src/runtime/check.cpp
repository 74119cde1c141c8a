#include "runtime/check.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <numeric>

#include <krylite/dense.hpp>

namespace krylite::detail {
namespace {

/// The bytes of a block, without regard to the order of its elements.
struct footprint {
  struct axis {
    index_t count;
    index_t step;  // zero if the count is one

    index_t reach() const { return (count - 1) * step; }
  };

  index_t start;
  index_t element_size;
  axis inner{};
  axis outer{};

  explicit footprint(const raw_block& block)
      : start(reinterpret_cast<std::intptr_t>(block.first_bytes.data())),
        element_size(block.element_size) {
    const auto make_axis = [&](index_t count, index_t stride) {
      start += std::min<index_t>(0, (count - 1) * stride);
      return axis{count, count == 1 ? 0 : std::abs(stride)};
    };
    inner = make_axis(block.first_bytes.rows(), block.first_bytes.row_stride());
    outer = make_axis(block.first_bytes.cols(), block.first_bytes.col_stride());
    if (inner.step > outer.step) std::swap(inner, outer);
  }

  index_t end() const { return start + inner.reach() + outer.reach() + element_size; }

  /// The length of the range that the addresses cover, modulo `period`.
  index_t width(index_t period) const {
    const auto reach = [&](axis a) { return a.step % period == 0 ? 0 : a.reach(); };
    return reach(inner) + reach(outer) + element_size;
  }
};

bool apart_modulo(index_t period, const footprint& a, const footprint& b) {
  if (period == 0) return false;
  const index_t gap = ((b.start - a.start) % period + period) % period;
  return a.width(period) <= gap && gap + b.width(period) <= period;
}

}  // namespace

std::string format_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

bool overlap(const raw_block& a, const raw_block& b) {
  if (a.first_bytes.empty() || b.first_bytes.empty()) return false;
  const footprint f(a);
  const footprint g(b);
  if (f.end() <= g.start || g.end() <= f.start) return false;
  const index_t outer = std::gcd(f.outer.step, g.outer.step);
  const index_t inner = std::gcd(f.inner.step, g.inner.step);
  return std::ranges::none_of(
      std::array{f.outer.step, g.outer.step, outer, inner, std::gcd(inner, outer)},
      [&](index_t period) { return apart_modulo(period, f, g); });
}

void check_extents(const void* data, index_t rows, index_t cols) {
  if (rows < 0 || cols < 0) fail("view: the size {}x{} is negative", rows, cols);
  if (data == nullptr && rows > 0 && cols > 0) fail("view: the data of {}x{} is null", rows, cols);
}

void check_part(const char* call, index_t first, index_t count, index_t extent) {
  if (first < 0 || count < 0 || first > extent - count) {
    fail("{}: cannot take {} from position {} of {}", call, count, first, extent);
  }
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
  if (y.empty()) return;
  const footprint f(y.block);
  const auto clears = [](footprint::axis a, index_t width) {
    return a.count == 1 || a.step >= width;
  };
  const index_t size = f.element_size;
  require(clears(f.inner, size) && clears(f.outer, f.inner.reach() + size),
          "the elements of {} overlap: it is {}x{} with strides {} and {}", y.name, y.rows(),
          y.cols(), y.block.first_bytes.row_stride() / size,
          y.block.first_bytes.col_stride() / size);
}

void checker::same_shape(const operand& a, const operand& b) const {
  require(a.rows() == b.rows() && a.cols() == b.cols(), "{} is {}x{} but {} is {}x{}", a.name,
          a.rows(), a.cols(), b.name, b.rows(), b.cols());
}

void checker::disjoint(const operand& a, const operand& b) const {
  require(!overlap(a.block, b.block), "{} overlaps {}", a.name, b.name);
}

void checker::same_or_disjoint(const operand& a, const operand& b) const {
  const auto x = a.block.first_bytes;
  const auto y = b.block.first_bytes;
  const bool same = x.data() == y.data() && (x.rows() == 1 || x.row_stride() == y.row_stride()) &&
                    (x.cols() == 1 || x.col_stride() == y.col_stride());
  if (!same) disjoint(a, b);
}

void checker::result_per_column(const operand& result, const operand& x) const {
  require(result.rows() == x.cols(), "{} has {} elements but {} has {} columns", result.name,
          result.rows(), x.name, x.cols());
  output(result);
  disjoint(result, x);
}

void checker::factor_array(const operand& a, const operand& y) const {
  require(a.rows() == 1 || a.rows() == y.cols(), "{} has {} elements but {} has {} columns", a.name,
          a.rows(), y.name, y.cols());
  on_device_or_host(a);
  disjoint(a, y);
}

}  // namespace krylite::detail
