#include "runtime/sort.hpp"
#include "sparse/csr/build.hpp"
#include "sparse/padded/rows.hpp"

namespace krylite::detail {

/// The first row that the row order leaves out, or -1.
template <class Backend>
index_t find_missing_row(Backend on, const padded_pattern& A) {
  buffer<std::uint64_t> keys = tabulate<std::uint64_t>(on, A.rows, [=] KRYLITE_DEVICE(index_t i) {
    return static_cast<std::uint32_t>(A.row_of(i));
  });
  sort_keys(on, keys, 32);
  return find_first(on, A.rows, [=, key = keys.data()] KRYLITE_DEVICE(index_t i) {
    return count_below(key, A.rows, i) == count_below(key, A.rows, i + 1);
  });
}

template <class Backend>
padded_fault find_fault(Backend on, const padded_pattern& A) {
  using kind = padded_fault::kind;
  if (const offset_pointer offsets = A.slices.offsets; offsets.data() != nullptr) {
    if (read_back(on.q, offsets, 0) != 0 || read_back(on.q, offsets, A.slice_count()) != A.size) {
      return {kind::offset_range};
    }
    const index_t slice = find_first(on, A.slice_count(), [=] KRYLITE_DEVICE(index_t s) {
      const index_t size = offsets[s + 1] - offsets[s];
      return size < 0 || size % A.slices.height != 0;
    });
    if (slice >= 0) return {kind::slice_size, slice};
  }
  const index_t missing = A.slices.row_order != nullptr ? find_missing_row(on, A) : -1;
  if (missing >= 0) return {kind::row_order, missing};

  const auto row_at = [&](index_t i) -> index_t {
    return A.slices.row_order != nullptr ? read_back(on.q, A.slices.row_order + i) : i;
  };
  const index_t too_long = find_first(on, A.rows, [=] KRYLITE_DEVICE(index_t i) {
    if (A.slices.row_lengths == nullptr) return false;
    const row_extent own = A.extent(i);
    return own.end < own.first || own.end - own.step >= A.slice_start(i / own.step + 1);
  });
  if (too_long >= 0) return {kind::row_length, row_at(too_long)};

  const index_t stray = find_first(on, A.rows, [=] KRYLITE_DEVICE(index_t i) {
    const row_extent own = A.extent(i);
    bool strays = false;
    for (index_t k = own.first; k < own.end; k += own.step) strays |= A.columns[k] >= A.cols;
    return strays;
  });
  return stray >= 0 ? padded_fault{kind::column, row_at(stray)} : padded_fault{};
}

template padded_fault find_fault(backend, const padded_pattern&);

}  // namespace krylite::detail
