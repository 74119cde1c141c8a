#include <krylite/sparse.hpp>

#include "runtime/portable.hpp"
#include "sparse/format.hpp"

namespace krylite {

void detail::check_dimensions(std::string_view call, index_t rows, index_t cols) {
  if (rows < 0 || cols < 0 || rows > max_sparse_dimension || cols > max_sparse_dimension) {
    fail("{}: the matrix is {}x{}, but each dimension must be from 0 to {}", call, rows, cols,
         max_sparse_dimension);
  }
}

void detail::check_offsets(std::string_view call, offset_pointer offsets, index_t size) {
  if (size > 0 && offsets.data() == nullptr) {
    fail("{}: the matrix has {} entries, but its offsets are null", call, size);
  }
  if (size > std::numeric_limits<std::int32_t>::max() && !offsets.is_wide()) {
    fail("{}: {} entries need 64-bit offsets", call, size);
  }
}

template <scalar T>
sparse<T>::sparse(device where, index_t rows, index_t cols, index_t size,
                  const std::int32_t* columns, const T* values)
    : rows_(rows), cols_(cols), size_(size), columns_(columns), values_(values), location_(where) {
  detail::check_dimensions("sparse matrix", rows, cols);
  if (size < 0 || (size > 0 && (rows == 0 || cols == 0))) {
    detail::fail("sparse matrix: a {}x{} matrix cannot have {} entries", rows, cols, size);
  }
  if (size > 0 && (columns == nullptr || values == nullptr)) {
    detail::fail("sparse matrix: there are {} entries, but an array is null", size);
  }
}

KRYLITE_INSTANTIATE_CLASS(sparse);

}  // namespace krylite
