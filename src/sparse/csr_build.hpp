// For portable code that makes a CSR matrix.
#pragma once

#include <limits>

#include <krylite/csr.hpp>

#include "runtime/parallel.hpp"

namespace krylite::detail {

template <class Offset, class Backend, class Start>
buffer<Offset> tabulate_offsets(Backend on, index_t rows, Start start) {
  buffer<Offset> offsets(on.q, rows + 1);
  for_each(on, rows + 1, [=, offset = offsets.data()] KRYLITE_DEVICE(index_t i) {
    offset[i] = static_cast<Offset>(start(i));
  });
  return offsets;
}

/// The offsets start(0) to start(rows), in the narrowest type that holds nnz.
template <class Backend, class Start>
offset_buffer make_offsets(Backend on, index_t rows, index_t nnz, Start start) {
  if (nnz > std::numeric_limits<std::int32_t>::max()) {
    return tabulate_offsets<std::int64_t>(on, rows, start);
  }
  return tabulate_offsets<std::int32_t>(on, rows, start);
}

}  // namespace krylite::detail
