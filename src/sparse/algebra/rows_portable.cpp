// What can be learnt about a result from its operands' rows alone.
#include "sparse/algebra/accumulate.hpp"
#include "sparse/csr/build.hpp"

namespace krylite::detail {

template <class Backend>
buffer<std::uint8_t> find_repeats(Backend on, const product_terms<void>& terms) {
  const csr_arrays<void> B = terms.B;
  if (terms.mean_length() <= short_term || B.rows > std::min(terms.A.nnz, worker_memory / 4)) {
    return {};
  }
  constexpr index_t longest = 1024;  // so that no thread has a long row to itself
  return tabulate<std::uint8_t>(on, B.rows, [=] KRYLITE_DEVICE(index_t j) {
    const interval row = entries_of(B, j);
    const index_t length = row.size();
    if (j == 0 || length == 0 || length > longest || entries_of(B, j - 1).size() != length)
      return false;
    const std::int32_t* const columns = B.columns + row.first;
    if (columns[0] != columns[-length]) return false;
    int differences = 0;
    for (int p = 1; p < length; ++p) differences |= columns[p] ^ columns[p - length];
    return differences == 0;
  });
}

template <class Backend>
index_t longest_row(Backend on, const csr_arrays<void>& B) {
  const auto length = [=] KRYLITE_DEVICE(index_t j) { return maximum{entries_of(B, j).size()}; };
  return reduce_to_host<maximum>(on, B.rows, length).value;
}

template <class Backend>
index_t least_entries(Backend on, const product_terms<void>& terms, offset_pointer distinct) {
  constexpr index_t most_terms = 1 << 16;  // a row has only one thread
  return reduce_to_host<index_t>(on, terms.rows(), [=] KRYLITE_DEVICE(index_t i) {
    const interval row = terms.of_row(i).piece(0, index_t{most_terms});
    index_t longest = 0;
    for (index_t k = row.first; k < row.end; ++k) {
      const index_t j = terms.row_of_b(k);
      longest = std::max(longest, distinct[j + 1] - distinct[j]);
    }
    return std::min(longest, terms.cols());
  });
}

template <class Backend>
offset_buffer offsets_of_empty(Backend on, index_t rows) {
  return make_offsets(on, rows, 0, [] KRYLITE_DEVICE(index_t) { return 0; });
}

template offset_buffer offsets_of_empty(backend, index_t);
template buffer<std::uint8_t> find_repeats(backend, const product_terms<void>&);
template index_t longest_row(backend, const csr_arrays<void>&);
template index_t least_entries(backend, const product_terms<void>&, offset_pointer);

}  // namespace krylite::detail
