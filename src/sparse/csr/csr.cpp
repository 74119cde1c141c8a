#include <krylite/csr.hpp>

#include "runtime/check.hpp"
#include "runtime/portable.hpp"
#include "sparse/csr/arrays.hpp"
#include "sparse/csr/copy.hpp"
#include "sparse/format.hpp"

namespace krylite {
namespace {

using detail::fail;

/// A copy of A on the device of `owner`, made by a queue that reaches both.
template <scalar T>
csr_matrix<T> copy_of(queue& q, const csr<T>& A, queue& owner) {
  return {A.rows(), A.cols(), detail::copy_of_offsets(q, A, owner),
          detail::copy_of_array(q, A.columns(), owner),
          detail::copy_of_array(q, A.values(), owner)};
}

/// The offsets in a buffer, once the three buffers are known to make a matrix.
template <scalar T>
offset_pointer checked_offsets(index_t rows, const offset_buffer& storage,
                               const buffer<std::int32_t>& columns, const buffer<T>& values) {
  const auto check = [&](const auto& offsets) -> offset_pointer {
    const bool absent = offsets.size() == 0 && values.size() == 0;
    if ((offsets.size() != rows + 1 && !absent) || columns.size() != values.size()) {
      fail("csr_matrix: {} offsets, {} columns and {} values do not make {} rows", offsets.size(),
           columns.size(), values.size(), rows);
    }
    if (!absent &&
        (offsets.location() != values.location() || columns.location() != values.location())) {
      fail("csr_matrix: the offsets are on {}, the columns on {} and the values on {}",
           to_string(offsets.location()), to_string(columns.location()),
           to_string(values.location()));
    }
    return offsets.data();
  };
  return std::visit(check, storage);
}

}  // namespace

template <scalar T>
csr<T>::csr(device where, index_t rows, index_t cols, index_t nnz, offset_pointer offsets,
            const std::int32_t* columns, const T* values)
    : sparse<T>(where, rows, cols, nnz, columns, values), offsets_(offsets) {
  detail::check_offsets("csr", offsets, nnz);
}

template <scalar T>
void csr<T>::apply(queue& q, block_view<const T> x, block_view<T> y,
                   const epilogue<T>& steps) const {
  detail::apply_sparse(q, *this, x, y, steps, [&](auto on, const auto& kernel_steps) {
    y.cols() == 1 ? detail::csr_product(on, detail::rows_of(*this), kernel_steps)
                  : detail::csr_block_product(on, detail::rows_of(*this), kernel_steps);
  });
}

template <scalar T>
void csr<T>::apply_transposed(queue& q, block_view<const T> x, block_view<T> y,
                              const epilogue<T>& steps, conjugation elements) const {
  detail::apply_sparse_transposed(q, *this, detail::rows_of(*this), x, y, steps, elements);
}

template <scalar T>
bool csr<T>::diagonal(queue& q, vector_view<T> d) const {
  return detail::sparse_diagonal(q, *this, detail::rows_of(*this), d);
}

template <scalar T>
csr_matrix<T>::csr_matrix(index_t rows, index_t cols, offset_buffer offsets,
                          buffer<std::int32_t> columns, buffer<T> values)
    : csr<T>(values.location(), rows, cols, values.size(),
             checked_offsets(rows, offsets, columns, values), columns.data(), values.data()),
      offset_storage_(std::move(offsets)),
      column_storage_(std::move(columns)),
      value_storage_(std::move(values)) {}

template <scalar T>
csr_matrix<T>::csr_matrix(queue& q, const csr<T>& other) : csr_matrix(copy_of(q, other, q)) {}

template <scalar T>
csr_matrix<T>& csr_matrix<T>::operator=(csr_matrix&& other) noexcept {
  if (this == &other) return *this;
  csr<T>::operator=(other);
  other.csr<T>::operator=(csr_matrix());
  offset_storage_ = std::move(other.offset_storage_);
  column_storage_ = std::move(other.column_storage_);
  value_storage_ = std::move(other.value_storage_);
  return *this;
}

template <scalar T>
csr_matrix<T> detail::download(queue& q, const csr<T>& A) {
  queue host(device::cpu());
  csr_matrix<T> result = copy_of(q, A, host);
  q.wait();
  return result;
}

void detail::check_pattern(queue& q, const pattern_names& names, const csr_arrays<void>& A,
                           const tile_order& order) {
  if (A.offsets.data() == nullptr) return;
  const auto [what, row, value] = dispatch(q, [&](auto on) { return find_fault(on, A, order); });
  const std::string place = fmt::format("{}: {} {}", names.call, names.row, row);
  switch (what) {
    using kind = csr_fault::kind;
    case kind::none:
      return;
    case kind::first_offset:
      fail("{} starts at offset {}, not 0", place, value);
    case kind::row_order:
      fail("{} ends at offset {}, before its start or past the {} entries", place, value, A.nnz);
    case kind::last_offset:
      fail("{}, the last, ends at offset {} but there are {} entries", place, value, A.nnz);
    case kind::column:
      fail("{} refers to {} {}, but there are {}", place, names.column, value, A.cols);
  }
}

template <scalar T>
void validate(queue& q, const csr<T>& A) {
  detail::checker("validate", q).on_device("A", A.location());
  detail::check_pattern(q, {"validate"}, detail::pattern_of(A));
}

KRYLITE_INSTANTIATE_CLASS(csr);
KRYLITE_INSTANTIATE_CLASS(csr_matrix);
KRYLITE_INSTANTIATE(validate);
KRYLITE_INSTANTIATE(detail::download);

}  // namespace krylite
