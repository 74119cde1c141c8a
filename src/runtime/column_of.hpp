#pragma once

#include <krylite/scalar.hpp>

#include "runtime/portable.hpp"

namespace krylite::detail {

/// A function of (i, j), as a function of i. One with `in_column` does a column's set-up once.
template <class F>
KRYLITE_DEVICE auto column_of(const F& f, index_t j) {
  if constexpr (requires { f.in_column(j); }) {
    return f.in_column(j);
  } else {
    return [&f, j](index_t i) -> decltype(auto) { return f(i, j); };
  }
}

}  // namespace krylite::detail
