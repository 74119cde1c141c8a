// CSR5 (Liu and Vinter, 2015), in MAGMA's layout. The entries of a CSR matrix are cut into tiles of
// 32 sigma, each stored so that 32 lanes read it side by side, and descriptors tell the lanes where
// rows start. docs/formats.md gives the layout.
#pragma once

#include <cstdint>
#include <utility>

#include <krylite/csr.hpp>

namespace krylite {

/// What CSR5 adds to CSR, under MAGMA's names.
struct csr5_tiles {
  /// The entries of a lane, from 1 to 32.
  int sigma = 4;
  const std::uint32_t* tile_ptr = nullptr;
  const std::uint32_t* tile_desc = nullptr;
  const std::int32_t* tile_desc_offset_ptr = nullptr;
  /// May be null if it has no elements.
  const std::int32_t* tile_desc_offset = nullptr;
  /// The row in which the last tile starts.
  index_t tail_tile_start = 0;
};

/// What a view and an owning matrix have in common. Functions take either as a `const csr5<T>&`.
template <scalar T>
class csr5 : public sparse<T> {
 public:
  index_t nnz() const { return this->size(); }
  offset_pointer offsets() const& { return offsets_; }
  const csr5_tiles& tiles() const& { return tiles_; }
  void offsets() const&& = delete;
  void tiles() const&& = delete;

  void apply(queue& q, block_view<const T> x, block_view<T> y,
             const epilogue<T>& steps) const final;
  void apply_transposed(queue& q, block_view<const T> x, block_view<T> y, const epilogue<T>& steps,
                        conjugation elements) const final;
  bool diagonal(queue& q, vector_view<T> d) const final;

 protected:
  csr5() = default;
  csr5(device where, index_t rows, index_t cols, index_t nnz, offset_pointer offsets,
       const csr5_tiles& tiles, const std::int32_t* columns, const T* values);
  csr5(const csr5&) = default;
  csr5& operator=(const csr5&) = default;

 private:
  offset_pointer offsets_;
  csr5_tiles tiles_;
};

/// Borrows the caller's arrays, as csr_view does. Products keep their partial sums in the queue, so
/// there is no calibrator.
template <scalar T>
class csr5_view final : public csr5<T> {
 public:
  csr5_view() = default;
  /// With no entries, all pointers may be null.
  csr5_view(device where, index_t rows, index_t cols, index_t nnz, offset_pointer offsets,
            const csr5_tiles& tiles, const std::int32_t* columns, const T* values)
      : csr5<T>(where, rows, cols, nnz, offsets, tiles, columns, values) {}

  csr5_view(const csr5<T>& matrix) : csr5<T>(matrix) {}
  csr5_view(const csr5<T>&&) = delete;
};

namespace detail {

/// Those of csr5_tiles.
struct csr5_buffers {
  buffer<std::uint32_t> tile_ptr;
  buffer<std::uint32_t> tile_desc;
  buffer<std::int32_t> tile_desc_offset_ptr;
  buffer<std::int32_t> tile_desc_offset;
};

}  // namespace detail

/// Owns its arrays.
template <scalar T>
class csr5_matrix final : public csr5<T> {
 public:
  csr5_matrix() = default;
  /// Converts a matrix on the queue's device, with the sigma that suits its mean row. Waits.
  csr5_matrix(queue& q, const csr<T>& A);

  csr5_matrix(csr5_matrix&& other) noexcept { *this = std::move(other); }
  csr5_matrix& operator=(csr5_matrix&& other) noexcept;

  using csr5<T>::values;
  vector_view<T> values() & { return entries_.values(); }

 private:
  /// With columns and values in the order of the tiles.
  csr_matrix<T> entries_;
  detail::csr5_buffers descriptors_;
};

/// The memory that A would take as CSR5. Waits.
template <scalar T>
index_t csr5_bytes(queue& q, const csr<T>& A);

/// The matrix from which A was made. Waits.
template <scalar T>
csr_matrix<T> to_csr(queue& q, const csr5<T>& A);

/// Checks the offsets, the columns and every descriptor, and throws invalid_argument naming the
/// first bad row or tile. Waits.
template <scalar T>
void validate(queue& q, const csr5<T>& A);

}  // namespace krylite
