// Coefficients as kernels see them.
#pragma once

#include <krylite/coefficient.hpp>

#include "runtime/number.hpp"

namespace krylite::detail {

/// One column's coefficient: a number, or its address on the GPU.
template <class T>
struct factor {
  T value;
  const T* address;

  constexpr T operator*() const { return address != nullptr ? *address : value; }
};

template <scalar T>
factor<native_t<T>> factor_of(const coefficient<T>& a, index_t column) {
  if (!a.is_array()) return {native(a.value()), nullptr};
  const T* element = &a.values()[a.values().size() == 1 ? 0 : column];
  if (a.values().location().is_gpu()) return {{}, native(element)};
  return {native(*element), nullptr};
}

/// The coefficients of all columns.
template <class T>
struct column_factors {
  T value;
  /// On the kernel's device. Null if `value` serves every column.
  const T* array = nullptr;
  index_t stride = 0;

  constexpr T operator[](index_t j) const { return array != nullptr ? array[j * stride] : value; }
  constexpr auto in_column(index_t j) const {
    return [a = (*this)[j]](index_t) { return a; };
  }
  constexpr bool is_zero() const { return array == nullptr && value == T{}; }

  column_factors from_column(index_t j) const {
    return {value, array != nullptr ? array + j * stride : nullptr, stride};
  }
};

/// b y, which does not read y if b is zero. Only the load is conditional, so a batch of these has
/// no branches between its loads.
template <class T>
constexpr T scaled_or_zero(T b, const T& y) {
  return b * (b == T{} ? T{} : y);
}

}  // namespace krylite::detail
