#include <array>

#include "block/access.hpp"
#include "block/kernels.hpp"
#include "runtime/parallel.hpp"
#include "runtime/store.hpp"

namespace krylite::detail {

/// Neighbouring columns of one row. A thread moves such a piece, so a row-major block is read in
/// whole sectors, while neighbouring threads write neighbouring elements of a message.
template <class T>
using row_piece = std::array<T, sizeof(T) == 4 ? 8 : 4>;

/// The messages as a block of pieces, with a row for each entry of the lists.
template <class T>
struct message_pieces {
  using value_type = row_piece<T>;
  static constexpr int width = std::tuple_size_v<value_type>;

  struct place {
    T* first;
    index_t step;
    index_t count;

    KRYLITE_DEVICE const place& operator=(const value_type& piece) const {
      for (int n = 0; n < width; ++n) {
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
    const index_t j = piece * width;
    return {&messages[start * cols + j * rows + (k - start)], rows * messages.stride(), cols - j};
  }
};

template <scalar T, class Backend>
void pack_messages(Backend on, vector_view<const halo_entry> entries, const index_t* offsets,
                   selected_view<const T> x, vector_view<T> messages) {
  using pieces = message_pieces<native_t<T>>;
  const halo_entry* const list = entries.data();
  const auto read = [=, source = indexed_of(x)] KRYLITE_DEVICE(index_t k, index_t piece) {
    row_piece<native_t<T>> values{};
    const index_t row = list[k].row;
    for (int n = 0; n < pieces::width; ++n) {
      const index_t j = piece * pieces::width + n;
      if (j < source.cols()) values[n] = source(row, j);
    }
    return values;
  };
  transform<1>(on, {entries.size(), divide_up(x.cols(), pieces::width), layout::column_major},
               pieces{list, offsets, native(messages), x.cols()}, read);
}

KRYLITE_INSTANTIATE(pack_messages, backend);

}  // namespace krylite::detail
