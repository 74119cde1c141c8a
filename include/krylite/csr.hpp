// Compressed sparse rows. Row i holds entries offsets[i] to offsets[i + 1] - 1 of `columns` and
// `values`.
#pragma once

#include <cstdint>
#include <utility>

#include <krylite/sparse.hpp>

namespace krylite {

/// What a view and an owning matrix have in common. Functions take either as a `const csr<T>&`.
template <scalar T>
class csr : public sparse<T> {
 public:
  index_t nnz() const { return this->size(); }
  offset_pointer offsets() const& { return offsets_; }
  void offsets() const&& = delete;

  void apply(queue& q, block_view<const T> x, block_view<T> y,
             const epilogue<T>& steps) const final;
  void apply_transposed(queue& q, block_view<const T> x, block_view<T> y, const epilogue<T>& steps,
                        conjugation elements) const final;
  bool diagonal(queue& q, vector_view<T> d) const final;

 protected:
  csr() = default;
  csr(device where, index_t rows, index_t cols, index_t nnz, offset_pointer offsets,
      const std::int32_t* columns, const T* values);
  csr(const csr&) = default;
  csr& operator=(const csr&) = default;

 private:
  offset_pointer offsets_;
};

/// Borrows the caller's arrays. Nothing is analysed or cached, so their contents may change between
/// products. Products trust the indices: see `validate`. Those with vectors go from the first
/// offset to the last, so for them alone the arrays and `nnz` may be those of a larger matrix.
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

/// The memory that the three arrays take.
template <scalar T>
index_t csr_bytes(const csr<T>& A) {
  return A.nnz() * index_t{4 + sizeof(T)} + (A.rows() + 1) * (A.offsets().is_wide() ? 8 : 4);
}

/// Checks every offset and column index, and throws invalid_argument naming the first bad row.
/// Waits.
template <scalar T>
void validate(queue& q, const csr<T>& A);

}  // namespace krylite
