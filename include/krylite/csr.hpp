// Compressed sparse rows. Row i holds entries offsets[i] to offsets[i + 1] - 1 of `columns` and
// `values`. Indices start at 0. Columns may be unsorted, and duplicates count as their sum.
#pragma once

#include <cstdint>
#include <limits>
#include <utility>
#include <variant>

#include <krylite/memory.hpp>
#include <krylite/operator.hpp>

namespace krylite {

/// The most rows or columns of a sparse matrix, whose column indices have 32 bits.
inline constexpr index_t max_sparse_dimension = std::numeric_limits<std::int32_t>::max();

/// Borrows row offsets of either width.
class offset_pointer {
 public:
  constexpr offset_pointer() = default;
  constexpr offset_pointer(std::nullptr_t) {}
  constexpr offset_pointer(const std::int32_t* offsets) : data_(offsets) {}
  constexpr offset_pointer(const std::int64_t* offsets) : data_(offsets), is_wide_(true) {}

  constexpr const void* data() const { return data_; }
  /// Whether an offset has 64 bits.
  constexpr bool is_wide() const { return is_wide_; }

  /// Only for code that runs where the memory is.
  constexpr index_t operator[](index_t row) const {
    return is_wide_ ? static_cast<const std::int64_t*>(data_)[row]
                    : static_cast<const std::int32_t*>(data_)[row];
  }

 private:
  const void* data_ = nullptr;
  bool is_wide_ = false;
};

/// What a view and an owning matrix have in common. Functions take either as a `const csr<T>&`.
template <scalar T>
class csr : public linear_operator<T> {
 public:
  index_t rows() const final { return rows_; }
  index_t cols() const final { return cols_; }
  index_t nnz() const { return nnz_; }
  device location() const final { return location_; }

  offset_pointer offsets() const { return offsets_; }
  vector_view<const std::int32_t> columns() const& { return {location_, columns_, nnz_}; }
  vector_view<const T> values() const& { return {location_, values_, nnz_}; }
  void columns() const&& = delete;
  void values() const&& = delete;

  void apply(queue& q, block_view<const T> x, block_view<T> y,
             const epilogue<T>& steps) const final;
  bool diagonal(queue& q, vector_view<T> d) const final;
  bool capturable() const final { return true; }

 protected:
  csr() = default;
  csr(device where, index_t rows, index_t cols, index_t nnz, offset_pointer offsets,
      const std::int32_t* columns, const T* values);
  csr(const csr&) = default;
  csr& operator=(const csr&) = default;

 private:
  index_t rows_ = 0;
  index_t cols_ = 0;
  index_t nnz_ = 0;
  offset_pointer offsets_;
  const std::int32_t* columns_ = nullptr;
  const T* values_ = nullptr;
  device location_;
};

/// Borrows the caller's arrays. Nothing is analysed or cached, so their contents may change between
/// products. Products trust the indices: see `validate`.
template <scalar T>
class csr_view final : public csr<T> {
 public:
  csr_view() = default;
  /// With no entries, the three pointers may be null.
  csr_view(device where, index_t rows, index_t cols, index_t nnz, offset_pointer offsets,
           const std::int32_t* columns, const T* values)
      : csr<T>(where, rows, cols, nnz, offsets, columns, values) {}

  csr_view(const csr<T>& matrix) : csr<T>(matrix) {}
  csr_view(const csr<T>&&) = delete;
};

using offset_buffer = std::variant<buffer<std::int32_t>, buffer<std::int64_t>>;

/// Owns its arrays. Those that the library builds have 64-bit offsets only from 2^31 entries on.
template <scalar T>
class csr_matrix final : public csr<T> {
 public:
  csr_matrix() = default;
  /// Takes over three filled buffers on one device.
  csr_matrix(index_t rows, index_t cols, offset_buffer offsets, buffer<std::int32_t> columns,
             buffer<T> values);
  /// A copy on the queue's device of a matrix that is there or on the host.
  csr_matrix(queue& q, const csr<T>& other);

  csr_matrix(csr_matrix&& other) noexcept { *this = std::move(other); }
  csr_matrix& operator=(csr_matrix&& other) noexcept;

  using csr<T>::values;
  vector_view<T> values() & { return value_storage_.view(); }

 private:
  offset_buffer offset_storage_;
  buffer<std::int32_t> column_storage_;
  buffer<T> value_storage_;
};

namespace detail {
template <scalar T>
csr_matrix<T> download(queue& q, const csr<T>& A);
}

/// A copy of A on the host. Waits.
template <scalar T>
csr_matrix<T> to_host(queue& q, const csr<T>& A) {
  return detail::download(q, A);
}

/// Entry k is values[k] at (row_indices[k], column_indices[k]), in any order.
template <scalar T>
struct triplets {
  index_t rows = 0;
  index_t cols = 0;
  vector_view<const std::int32_t> row_indices;
  vector_view<const std::int32_t> column_indices;
  vector_view<const T> values;
};

/// Builds a matrix from triplets on the queue's device. Columns come out sorted, duplicates are
/// summed in the order given, and zeros are kept. Throws if an index is out of range. Waits.
template <scalar T>
csr_matrix<T> assemble(queue& q, const triplets<T>& entries);

/// Checks every offset and column index, and throws invalid_argument naming the first bad row.
/// Waits.
template <scalar T>
void validate(queue& q, const csr<T>& A);

}  // namespace krylite
