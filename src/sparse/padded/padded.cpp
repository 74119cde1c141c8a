#include <krylite/padded.hpp>

#include "runtime/portable.hpp"
#include "sparse/format.hpp"
#include "sparse/padded/rows.hpp"

namespace krylite {
namespace {

using detail::fail;
using family = padded_format::family;

void check_parameter(std::string_view call, std::string_view name, index_t value, index_t most) {
  if (value < 1 || value > most) {
    fail("{}: the {} is {}, but must be from 1 to {}", call, name, value, most);
  }
}

template <scalar T>
detail::padded_shape checked_shape(std::string_view call, queue& q, const csr<T>& A,
                                   const padded_format& format) {
  const detail::checker check(call, q);
  check.on_device("A", A.location());
  check_parameter(call, "height", format.height, padded_format::max_parameter);
  check_parameter(call, "alignment", format.alignment, padded_format::max_parameter);
  check_parameter(call, "sort window", format.sort_window, std::numeric_limits<index_t>::max());
  check.require(format.kind == family::sell || format.sort_window == 1, "only SELL sorts its rows");
  return detail::dispatch(
      q, [&](auto on) { return detail::shape_rows(on, detail::pattern_of(A), format); });
}

index_t length_count(index_t rows, const padded_format& format) {
  return format.kind == family::ellrt ? rows : 0;
}

template <scalar T>
double bytes_of(const detail::padded_shape& shape, index_t rows, const padded_format& format) {
  const index_t offset_bytes = std::visit(
      [](const auto& offsets) -> index_t { return offsets.size() * sizeof(*offsets.data()); },
      shape.offsets);
  const index_t row_bytes = 4 * (shape.row_order.size() + length_count(rows, format));
  return static_cast<double>(shape.size) * (4 + sizeof(T)) +
         static_cast<double>(offset_bytes + row_bytes);
}

}  // namespace

slice_map detail::ellrt_slices(index_t rows, index_t width, index_t alignment,
                               const std::int32_t* row_lengths) {
  check_parameter("ellrt_view", "alignment", alignment, padded_format::max_parameter);
  if (padded_size(rows, width) > 0 && row_lengths == nullptr)
    fail("ellrt_view: the row lengths are null");
  return {.width = round_up(width, alignment), .row_lengths = row_lengths};
}

index_t detail::padded_size(index_t rows, index_t width) {
  check_dimensions("padded matrix", rows, 0);
  if (width < 0 || width > max_sparse_dimension) {
    fail("padded matrix: the width is {}, but must be from 0 to {}", width, max_sparse_dimension);
  }
  return rows * width;
}

template <scalar T>
padded<T>::padded(device where, index_t rows, index_t cols, index_t size, const slice_map& slices,
                  const std::int32_t* columns, const T* values)
    : sparse<T>(where, rows, cols, size, columns, values), slices_(slices) {
  check_parameter("padded matrix", "height", slices.height, max_sparse_dimension);
  if (slices.offsets.data() != nullptr || slices.width == 0) {
    detail::check_offsets("padded matrix", slices.offsets, size);
    return;
  }
  const index_t stored_rows = detail::round_up(rows, slices.height);
  if (slices.width < 0 || size % slices.width != 0 || size / slices.width != stored_rows) {
    fail("padded matrix: {} rows of width {} do not make {} elements", stored_rows, slices.width,
         size);
  }
}

template <scalar T>
void padded<T>::apply(queue& q, block_view<const T> x, block_view<T> y,
                      const epilogue<T>& steps) const {
  detail::apply_sparse(q, *this, x, y, steps, [&](auto on, const auto& kernel_steps) {
    detail::padded_product(on, detail::rows_of(*this), kernel_steps);
  });
}

template <scalar T>
void padded<T>::apply_transposed(queue& q, block_view<const T> x, block_view<T> y,
                                 const epilogue<T>& steps, conjugation elements) const {
  detail::apply_sparse_transposed(q, *this, detail::rows_of(*this), x, y, steps, elements);
}

template <scalar T>
bool padded<T>::diagonal(queue& q, vector_view<T> d) const {
  return detail::sparse_diagonal(q, *this, detail::rows_of(*this), d);
}

template <scalar T>
padded_matrix<T>::padded_matrix(queue& q, const csr<T>& A, const padded_format& format) {
  detail::padded_shape shape = checked_shape("padded_matrix", q, A, format);
  const double needed = bytes_of<T>(shape, A.rows(), format);
  if (const auto available = static_cast<double>(q.available_memory()); needed > available) {
    fail<out_of_memory>(
        "padded_matrix: padding makes {} elements of {} entries, which need {}, but {} has {} "
        "available",
        shape.size, A.nnz(), detail::format_bytes(needed), to_string(q.location()),
        detail::format_bytes(available));
  }

  storage_ = {std::move(shape.offsets), buffer<std::int32_t>(q, length_count(A.rows(), format)),
              std::move(shape.row_order), buffer<std::int32_t>(q, shape.size),
              buffer<T>(q, shape.size)};
  const slice_map slices{shape.height, detail::pointer_to(storage_.offsets), shape.width,
                         storage_.row_lengths.data(), storage_.row_order.data()};
  padded<T>::operator=(padded_view<T>(q.location(), A.rows(), A.cols(), shape.size, slices,
                                      storage_.columns.data(), storage_.values.data()));
  detail::dispatch(q, [&](auto on) { detail::pad_rows(on, A, detail::rows_of(*this), storage_); });
  q.wait();
}

template <scalar T>
padded_matrix<T>& padded_matrix<T>::operator=(padded_matrix&& other) noexcept {
  if (this == &other) return *this;
  padded<T>::operator=(other);
  other.padded<T>::operator=(padded_matrix());
  storage_ = std::move(other.storage_);
  return *this;
}

template <scalar T>
double padded_bytes(queue& q, const csr<T>& A, const padded_format& format) {
  return bytes_of<T>(checked_shape("padded_bytes", q, A, format), A.rows(), format);
}

template <scalar T>
csr_matrix<T> to_csr(queue& q, const padded<T>& A) {
  detail::checker("to_csr", q).on_device("A", A.location());
  return detail::dispatch(q, [&](auto on) { return detail::drop_padding(on, A); });
}

template <scalar T>
void validate(queue& q, const padded<T>& A) {
  detail::checker("validate", q).on_device("A", A.location());
  const auto [what, place] =
      detail::dispatch(q, [&](auto on) { return detail::find_fault(on, detail::rows_of(A)); });
  switch (what) {
    using kind = detail::padded_fault::kind;
    case kind::none:
      return;
    case kind::offset_range:
      fail("validate: the offsets of the slices do not go from 0 to {}", A.size());
    case kind::slice_size:
      fail("validate: slice {} does not hold {} rows of one length", place, A.slices().height);
    case kind::row_order:
      fail("validate: the row order leaves out row {}", place);
    case kind::row_length:
      fail("validate: the length of row {} is negative or more than its width", place);
    case kind::column:
      fail("validate: row {} refers to a column beyond the {} that there are", place, A.cols());
  }
}

template <scalar T>
using from_padded = csr_matrix<T>(queue&, const padded<T>&);
template <scalar T>
using check_of_padded = void(queue&, const padded<T>&);

KRYLITE_INSTANTIATE_CLASS(padded);
KRYLITE_INSTANTIATE_CLASS(padded_matrix);
KRYLITE_INSTANTIATE(padded_bytes);
KRYLITE_INSTANTIATE_OVERLOAD(to_csr, from_padded);
KRYLITE_INSTANTIATE_OVERLOAD(validate, check_of_padded);

}  // namespace krylite
