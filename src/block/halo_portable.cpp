#include <array>

#include "block/access.hpp"
#include "block/kernels.hpp"
#include "runtime/parallel.hpp"

namespace krylite::detail {

// An item is a few neighbouring columns of one row. A row-major x is thus read in whole sectors,
// while neighbouring items write neighbouring elements of a message.
template <scalar T, class Backend>
void pack_messages(Backend on, vector_view<const halo_entry> entries, const index_t* offsets,
                   selected_view<const T> x, vector_view<T> messages) {
  constexpr int width = sizeof(T) == 4 ? 8 : 4;
  const auto source = indexed_of(x);
  const auto target = native(messages);
  const index_t count = entries.size();
  const index_t cols = x.cols();
  for_each(on, count * divide_up(cols, width), [=] KRYLITE_DEVICE(index_t item) {
    const index_t k = item % count;
    const index_t first_column = item / count * width;
    const halo_entry entry = entries[k];
    const index_t start = offsets[entry.peer];
    const index_t rows = offsets[entry.peer + 1] - start;

    std::array<native_t<T>, width> values{};
    for (int j = 0; j < width; ++j) {
      if (first_column + j < cols) values[j] = source(entry.row, first_column + j);
    }
    const index_t first = start * cols + first_column * rows + (k - start);
    for (int j = 0; j < width; ++j) {
      if (first_column + j < cols) target[first + j * rows] = values[j];
    }
  });
}

KRYLITE_INSTANTIATE(pack_messages, backend);

}  // namespace krylite::detail
