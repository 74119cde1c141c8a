#pragma once

#include "runtime/parallel.hpp"

namespace krylite::detail {

/// A contiguous copy, which lies in `frame`.
template <class T>
vector_view<const T> copied(backend on, scratch& frame, vector_view<const T> x) {
  const vector_view<T> copy = frame.take<T>(x.size());
  transform(on, {x.size(), 1, layout::column_major}, block_view<T>(copy), block_view<const T>(x));
  return copy;
}

}  // namespace krylite::detail
