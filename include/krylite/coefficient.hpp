// Scalars that may live on the host or on the device.
#pragma once

#include <concepts>

#include <krylite/view.hpp>

namespace krylite {

/// A factor such as alpha: a number, or an array with one element or one for each column of the
/// operands. A host array is read during the call. An array on the queue's GPU is read when the
/// work runs, so earlier work on the queue may still be computing it.
template <scalar T>
class coefficient {
 public:
  template <std::convertible_to<T> Number>
  coefficient(Number value) : value_(static_cast<T>(value)) {}

  template <std::convertible_to<vector_view<const T>> Array>
  coefficient(Array&& values)  // NOLINT(bugprone-forwarding-reference-overload): constrained
      : values_(values), is_array_(true) {}

  bool is_array() const { return is_array_; }
  /// The number, unless is_array().
  T value() const { return value_; }
  vector_view<const T> values() const { return values_; }

  /// Whether this is the number 0. An array never is, whatever it holds.
  bool is_zero() const { return !is_array_ && value_ == T{}; }

 private:
  T value_{};
  vector_view<const T> values_;
  bool is_array_ = false;
};

template <class T>
using in_coefficient = std::type_identity_t<coefficient<T>>;

/// output = alpha product + beta output. Where beta is zero, the output is not read.
template <scalar T>
struct scaling {
  coefficient<T> alpha = 1;
  coefficient<T> beta = 0;
};

template <class T>
using in_scaling = std::type_identity_t<scaling<T>>;

}  // namespace krylite
