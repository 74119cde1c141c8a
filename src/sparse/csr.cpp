#include <krylite/csr.hpp>

#include <krylite/transfer.hpp>

#include "runtime/check.hpp"
#include "runtime/portable.hpp"
#include "sparse/csr_arrays.hpp"

namespace krylite {
namespace {

using detail::fail;

void check_dimensions(std::string_view call, index_t rows, index_t cols) {
  if (rows < 0 || cols < 0 || rows > max_sparse_dimension || cols > max_sparse_dimension) {
    fail("{}: the matrix is {}x{}, but each dimension must be from 0 to {}", call, rows, cols,
         max_sparse_dimension);
  }
}

/// A copy of A on the device of `owner`, made by a queue that reaches both.
template <scalar T>
csr_matrix<T> copy_of(queue& q, const csr<T>& A, queue& owner) {
  const auto array = [&]<class U>(const U* data, index_t size) {
    buffer<U> result(owner, data == nullptr ? 0 : size);
    copy(q, vector_view(A.location(), data, result.size()), result.view());
    return result;
  };
  const void* data = A.offsets().data();
  offset_buffer offsets;
  if (A.offsets().is_wide()) {
    offsets = array(static_cast<const std::int64_t*>(data), A.rows() + 1);
  } else {
    offsets = array(static_cast<const std::int32_t*>(data), A.rows() + 1);
  }
  return {A.rows(), A.cols(), std::move(offsets), array(A.columns().data(), A.nnz()),
          array(A.values().data(), A.nnz())};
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
    : rows_(rows),
      cols_(cols),
      nnz_(nnz),
      offsets_(offsets),
      columns_(columns),
      values_(values),
      location_(where) {
  check_dimensions("csr", rows, cols);
  if (nnz < 0 || (nnz > 0 && (rows == 0 || cols == 0))) {
    fail("csr: a {}x{} matrix cannot have {} entries", rows, cols, nnz);
  }
  if (nnz > 0 && (offsets.data() == nullptr || columns == nullptr || values == nullptr)) {
    fail("csr: the matrix has {} entries, but one of its arrays is null", nnz);
  }
  if (nnz > std::numeric_limits<std::int32_t>::max() && !offsets.is_wide()) {
    fail("csr: {} entries need 64-bit offsets", nnz);
  }
}

template <scalar T>
void csr<T>::apply(queue& q, block_view<const T> x, block_view<T> y,
                   const epilogue<T>& steps) const {
  const detail::checker check("multiply", q);
  check.disjoint({"y", y}, {"the values of A", values()});
  check.disjoint({"z", steps.z}, {"the values of A", values()});
  detail::dispatch(q, [&](auto on) {
    for (index_t j = 0; j < y.cols(); ++j) {
      const auto column = detail::epilogue_of_column(j, x, y, steps);
      if (nnz_ > 0) {
        detail::csr_product(on.unless(steps.skip), *this, column);
      } else {
        detail::finish_column<T>(on.unless(steps.skip), {}, column);
      }
    }
  });
}

template <scalar T>
bool csr<T>::diagonal(queue& q, vector_view<T> d) const {
  const detail::checker check("diagonal", q);
  check.require(d.size() == rows_, "A is {}x{} but d has {} elements", rows_, cols_, d.size());
  check.on_device("A", location_);
  check.output({"d", d});
  check.disjoint({"d", d}, {"the values of A", values()});
  detail::dispatch(q, [&](auto on) { detail::csr_diagonal(on, *this, d); });
  return true;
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

template <scalar T>
csr_matrix<T> assemble(queue& q, const triplets<T>& entries) {
  const auto& [rows, cols, i, j, values] = entries;
  check_dimensions("assemble", rows, cols);
  const detail::checker check("assemble", q);
  check.require(i.size() == values.size() && j.size() == values.size(),
                "there are {} row indices, {} column indices and {} values", i.size(), j.size(),
                values.size());
  check.input({"row_indices", i});
  check.input({"column_indices", j});
  check.input({"values", values});

  const index_t k = detail::dispatch(q, [&](auto on) {
    return detail::find_stray_triplet(on, entries.rows, entries.cols, entries.row_indices,
                                      entries.column_indices);
  });
  if (k >= 0) {
    fail("assemble: triplet {} is at ({}, {}), outside the {}x{} matrix", k,
         detail::read_back(q, &i[k]), detail::read_back(q, &j[k]), rows, cols);
  }
  return detail::dispatch(q, [&](auto on) { return detail::assemble_csr(on, entries); });
}

template <scalar T>
void validate(queue& q, const csr<T>& A) {
  detail::checker("validate", q).on_device("A", A.location());
  if (A.offsets().data() == nullptr) return;

  const detail::csr_arrays<void> pattern{A.rows(),    A.cols(),           A.nnz(),
                                         A.offsets(), A.columns().data(), nullptr};
  const auto [what, row, value] =
      detail::dispatch(q, [&](auto on) { return detail::find_csr_fault(on, pattern); });
  switch (what) {
    using kind = detail::csr_fault::kind;
    case kind::none:
      return;
    case kind::first_offset:
      fail("validate: row 0 starts at offset {}, not 0", value);
    case kind::row_order:
      fail("validate: row {} ends at offset {}, before its start or past the {} entries", row,
           value, A.nnz());
    case kind::last_offset:
      fail("validate: row {}, the last, ends at offset {} but there are {} entries", row, value,
           A.nnz());
    case kind::column:
      fail("validate: row {} refers to column {} of a {}x{} matrix", row, value, A.rows(),
           A.cols());
  }
}

KRYLITE_INSTANTIATE_CLASS(csr);
KRYLITE_INSTANTIATE_CLASS(csr_matrix);
KRYLITE_INSTANTIATE(assemble);
KRYLITE_INSTANTIATE(validate);
KRYLITE_INSTANTIATE(detail::download);

}  // namespace krylite
