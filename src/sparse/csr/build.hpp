// For portable code that makes a CSR matrix.
#pragma once

#include <limits>

#include <krylite/csr.hpp>

#include "runtime/number.hpp"
#include "runtime/parallel.hpp"
#include "runtime/sort.hpp"

namespace krylite::detail {

/// f(0) to f(n - 1)
template <class Element, class Backend, class F>
buffer<Element> tabulate(Backend on, index_t n, F f) {
  buffer<Element> table(on.q, n);
  for_each(on, n, [=, element = table.data()] KRYLITE_DEVICE(index_t i) {
    element[i] = static_cast<Element>(f(i));
  });
  return table;
}

/// Element i, for i up to n, is the sum of count(k) over k < i.
template <class Backend, class Count>
buffer<index_t> prefix_sums(Backend on, index_t n, Count count) {
  buffer<index_t> sums = tabulate<index_t>(
      on, n + 1, [=] KRYLITE_DEVICE(index_t i) -> index_t { return i < n ? count(i) : 0; });
  exclusive_scan(on, sums.data(), n + 1);
  return sums;
}

/// The offsets start(0) to start(rows), in the narrowest type that holds nnz.
template <class Backend, class Start>
offset_buffer make_offsets(Backend on, index_t rows, index_t nnz, Start start) {
  if (nnz > std::numeric_limits<std::int32_t>::max()) {
    return tabulate<std::int64_t>(on, rows + 1, start);
  }
  return tabulate<std::int32_t>(on, rows + 1, start);
}

}  // namespace krylite::detail
