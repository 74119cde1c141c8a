// Argument checks. Each throws invalid_argument with the call, the operand's name and its values.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include <krylite/coefficient.hpp>
#include <krylite/error.hpp>
#include <krylite/queue.hpp>

#include "runtime/operand.hpp"

namespace krylite::detail {

template <class Error = invalid_argument, class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> message, Values&&... values) {
  throw Error(fmt::format(message, std::forward<Values>(values)...));
}

/// Such as "1.5 GB".
std::string format_bytes(double bytes);

/// The checks of one call. The common ones are inline: beside the launch of a small kernel, they
/// would otherwise take a tenth of the time.
class checker {
 public:
  checker(std::string_view call, const queue& q) : call_(call), device_(q.location()) {}

  template <class... Values>
  void require(bool condition, fmt::format_string<const Values&...> message,
               const Values&... values) const {
    if (!condition) refuse(message, fmt::make_format_args(values...));
  }

  void on_device(std::string_view name, device where) const {
    if (where != device_) refuse_device(name, where);
  }

  void on_device_or_host(const operand& x) const {
    if (x.location().is_gpu()) input(x);
  }

  /// On the queue's device.
  void input(const operand& x) const {
    if (!x.empty()) on_device(x.name, x.location());
  }

  /// On the queue's device, with distinct elements.
  void output(const operand& y) const {
    input(y);
    distinct_elements(y);
  }

  void distinct_elements(const operand& y) const {
    if (!has_distinct_elements(y.block)) refuse_strides(y);
  }

  void same_shape(const operand& a, const operand& b) const {
    if (a.rows() != b.rows() || a.cols() != b.cols()) refuse_shapes(a, b);
  }

  void disjoint(const operand& a, const operand& b) const {
    require(!overlap(a, b), "{} overlaps {}", a.name, b.name);
  }

  void same_or_disjoint(const operand& a, const operand& b) const {
    if (!coincide(a, b)) disjoint(a, b);
  }

  /// An output with one element for each column of x.
  void result_per_column(const operand& result, const operand& x) const;

  /// A coefficient that suits the output y, and that y does not overwrite.
  template <class T>
  void factor(std::string_view name, const coefficient<T>& a, const operand& y) const {
    factor(name, a, y, y);
  }

  /// The same, where another operand gives the number of columns.
  template <class T>
  void factor(std::string_view name, const coefficient<T>& a, const operand& columns,
              const operand& y) const {
    if (a.is_array()) factor_array({name, a.values()}, columns, y);
  }

 private:
  [[noreturn]] void refuse(fmt::string_view message, fmt::format_args values) const;
  [[noreturn]] void refuse_device(std::string_view name, device where) const;
  [[noreturn]] void refuse_strides(const operand& y) const;
  [[noreturn]] void refuse_shapes(const operand& a, const operand& b) const;
  void factor_array(const operand& a, const operand& columns, const operand& y) const;

  std::string_view call_;
  device device_;
};

}  // namespace krylite::detail
