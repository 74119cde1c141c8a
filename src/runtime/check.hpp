// Argument checks. Each throws invalid_argument with the call, the operand's name and its values.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include <krylite/coefficient.hpp>
#include <krylite/error.hpp>
#include <krylite/queue.hpp>
#include <krylite/transfer.hpp>

namespace krylite::detail {

template <class Error = invalid_argument, class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> message, Values&&... values) {
  throw Error(fmt::format(message, std::forward<Values>(values)...));
}

/// Such as "1.5 GB".
std::string format_bytes(double bytes);

/// Whether two blocks may share a byte. Exact for parts of one array, such as its odd and even
/// columns; blocks that interleave with unrelated strides count as overlapping.
bool overlap(const raw_block& a, const raw_block& b);

/// An argument and the name that messages give it.
struct operand {
  std::string_view name;
  raw_block block;

  operand(std::string_view label, const raw_block& memory) : name(label), block(memory) {}
  template <class T>
  operand(std::string_view label, vector_view<T> x) : name(label), block(block_view<T>(x)) {}

  index_t rows() const { return block.first_bytes.rows(); }
  index_t cols() const { return block.first_bytes.cols(); }
  bool empty() const { return block.first_bytes.empty(); }
  device location() const { return block.first_bytes.location(); }
};

/// The checks of one call.
class checker {
 public:
  checker(std::string_view call, const queue& q) : call_(call), device_(q.location()) {}

  template <class... Values>
  void require(bool condition, fmt::format_string<Values...> message, Values&&... values) const {
    if (!condition) fail("{}: {}", call_, fmt::format(message, std::forward<Values>(values)...));
  }

  void on_device(std::string_view name, device where) const;
  void on_device_or_host(const operand& x) const;
  /// On the queue's device.
  void input(const operand& x) const;
  /// On the queue's device, with distinct elements.
  void output(const operand& y) const;
  void distinct_elements(const operand& y) const;
  void same_shape(const operand& a, const operand& b) const;
  void disjoint(const operand& a, const operand& b) const;
  void same_or_disjoint(const operand& a, const operand& b) const;
  /// An output with one element for each column of x.
  void result_per_column(const operand& result, const operand& x) const;

  /// A coefficient that suits the output y, and that y does not overwrite.
  template <class T>
  void factor(std::string_view name, const coefficient<T>& a, const operand& y) const {
    if (a.is_array()) factor_array({name, a.values()}, y);
  }

 private:
  void factor_array(const operand& a, const operand& y) const;

  std::string_view call_;
  device device_;
};

}  // namespace krylite::detail
