#include <algorithm>
#include <array>

#include "block/access.hpp"
#include "block/kernels.hpp"
#include "runtime/parallel.hpp"
#include "runtime/store.hpp"

namespace krylite::detail {

/// The messages as a block with a row for each entry of the lists. Its elements are pieces of that
/// row, `Width` columns wide. Neighbouring threads write neighbouring elements of a message.
template <class T, int Width>
struct message_pieces {
  using value_type = std::array<T, Width>;

  struct place {
    T* first;
    index_t step;
    index_t count;

    KRYLITE_DEVICE const place& operator=(const value_type& piece) const {
      for (int n = 0; n < Width; ++n) {
        if (n < count) store(first[n * step], piece[n]);
      }
      return *this;
    }
  };

  const halo_entry* entries;
  const index_t* offsets;
  vector_view<T> messages;
  index_t cols;

  constexpr place operator()(index_t k, index_t piece) const {
    const index_t start = offsets[entries[k].peer];
    const index_t rows = offsets[entries[k].peer + 1] - start;
    const index_t j = piece * Width;
    return {&messages[start * cols + j * rows + (k - start)], rows * messages.stride(), cols - j};
  }
};

template <int Width, class Input, class T>
void gather_pieces(backend on, vector_view<const halo_entry> entries, const index_t* offsets,
                   vector_view<const std::int32_t> permutation, Input x, vector_view<T> messages) {
  const halo_entry* const list = entries.data();
  const auto read = [=] KRYLITE_DEVICE(index_t k, index_t piece) {
    const std::int32_t row = permutation.size() > 0 ? permutation[list[k].row] : list[k].row;
    std::array<T, Width> values;
    for (int n = 0; n < Width; ++n) {
      values[n] = x(row, std::min(piece * Width + n, x.cols() - 1));
    }
    return values;
  };
  transform<1>(on, {entries.size(), divide_up(x.cols(), Width), layout::column_major},
               message_pieces<T, Width>{list, offsets, messages, x.cols()}, read);
}

template <scalar T, class Backend>
void pack_messages(Backend on, vector_view<const halo_entry> entries, const index_t* offsets,
                   vector_view<const std::int32_t> permutation, selected_view<const T> x,
                   vector_view<T> messages) {
  // A thread reads a whole sector of a row. Where rows are not contiguous, more threads do better.
  constexpr int sector = 32 / sizeof(T);
  const auto gather = [&](auto rows) {
    if (indexed_of(x).is_row_major()) {
      gather_pieces<sector>(on, entries, offsets, permutation, rows, native(messages));
    } else {
      gather_pieces<2>(on, entries, offsets, permutation, rows, native(messages));
    }
  };
  with_accessors(gather, x);
}

KRYLITE_INSTANTIATE(pack_messages, backend);

}  // namespace krylite::detail
