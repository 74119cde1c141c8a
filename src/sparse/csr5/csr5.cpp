#include <krylite/csr5.hpp>

#include "runtime/portable.hpp"
#include "sparse/csr/copy.hpp"
#include "sparse/csr5/descriptors.hpp"
#include "sparse/format.hpp"

namespace krylite {
namespace {

using detail::fail;

/// As MAGMA chooses it.
int sigma_for(index_t mean_row) {
  return mean_row > 256 ? 6 : static_cast<int>(std::clamp<index_t>(mean_row, 4, 32));
}

template <scalar T>
csr5_tiles describe(std::string_view call, queue& q, const csr<T>& A,
                    detail::csr5_buffers& buffers) {
  const detail::checker check(call, q);
  check.on_device("A", A.location());
  if (A.nnz() == 0) return {};
  return detail::dispatch(q, [&](auto on) {
    return detail::describe_tiles(on, detail::pattern_of(A), sigma_for(A.nnz() / A.rows()),
                                  buffers);
  });
}

/// The offsets of A, with its entries moved from one order to another.
template <scalar T, template <class> class Format>
csr_matrix<T> reordered(queue& q, const Format<T>& A, const detail::tile_order& from,
                        const detail::tile_order& to) {
  auto [columns, values] =
      detail::dispatch(q, [&](auto on) { return detail::reorder_entries(on, A, from, to); });
  offset_buffer offsets = detail::copy_of_offsets(q, A, q);
  q.wait();
  return {A.rows(), A.cols(), std::move(offsets), std::move(columns), std::move(values)};
}

}  // namespace

template <scalar T>
csr5<T>::csr5(device where, index_t rows, index_t cols, index_t nnz, offset_pointer offsets,
              const csr5_tiles& tiles, const std::int32_t* columns, const T* values)
    : sparse<T>(where, rows, cols, nnz, columns, values), offsets_(offsets), tiles_(tiles) {
  detail::check_offsets("csr5", offsets, nnz);
  if (tiles.sigma < 1 || tiles.sigma > 32) {
    fail("csr5: sigma is {}, but must be from 1 to 32", tiles.sigma);
  }
  if (nnz == 0) return;
  if (!tiles.tile_ptr || !tiles.tile_desc || !tiles.tile_desc_offset_ptr) {
    fail("csr5: the matrix has {} entries, but an array of its tiles is null", nnz);
  }
  if (tiles.tail_tile_start < 0 || tiles.tail_tile_start >= rows) {
    fail("csr5: the last tile starts in row {} of {}", tiles.tail_tile_start, rows);
  }
}

template <scalar T>
void csr5<T>::apply(queue& q, block_view<const T> x, block_view<T> y,
                    const epilogue<T>& steps) const {
  detail::apply_sparse(q, *this, x, y, steps, [&](auto on, const auto& kernel_steps) {
    const auto A = detail::rows_of(*this);
    y.cols() == 1 ? detail::csr5_product(on, A, detail::descriptors_of(*this), kernel_steps)
                  : detail::csr_block_product(on, A, kernel_steps);
  });
}

template <scalar T>
void csr5<T>::apply_transposed(queue& q, block_view<const T> x, block_view<T> y,
                               const epilogue<T>& steps, conjugation elements) const {
  detail::apply_sparse_transposed(q, *this, detail::rows_of(*this), x, y, steps, elements);
}

template <scalar T>
bool csr5<T>::diagonal(queue& q, vector_view<T> d) const {
  return detail::sparse_diagonal(q, *this, detail::rows_of(*this), d);
}

template <scalar T>
csr5_matrix<T>::csr5_matrix(queue& q, const csr<T>& A) {
  const csr5_tiles tiles = describe("csr5_matrix", q, A, descriptors_);
  entries_ = reordered(q, A, {}, detail::tile_descriptors(tiles, A.nnz()).order());
  csr5<T>::operator=(csr5_view<T>(q.location(), A.rows(), A.cols(), A.nnz(), entries_.offsets(),
                                  tiles, entries_.columns().data(), entries_.values().data()));
}

template <scalar T>
csr5_matrix<T>& csr5_matrix<T>::operator=(csr5_matrix&& other) noexcept {
  if (this == &other) return *this;
  csr5<T>::operator=(other);
  other.csr5<T>::operator=(csr5_matrix());
  entries_ = std::move(other.entries_);
  descriptors_ = std::move(other.descriptors_);
  return *this;
}

template <scalar T>
index_t csr5_bytes(queue& q, const csr<T>& A) {
  detail::csr5_buffers arrays;
  describe("csr5_bytes", q, A, arrays);
  return csr_bytes(A) + 4 * (arrays.tile_ptr.size() + arrays.tile_desc.size() +
                             arrays.tile_desc_offset_ptr.size() + arrays.tile_desc_offset.size());
}

template <scalar T>
csr_matrix<T> to_csr(queue& q, const csr5<T>& A) {
  detail::checker("to_csr", q).on_device("A", A.location());
  return reordered(q, A, detail::descriptors_of(A).order(), {});
}

template <scalar T>
void validate(queue& q, const csr5<T>& A) {
  const detail::checker check("validate", q);
  check.on_device("A", A.location());
  const detail::tile_descriptors given = detail::descriptors_of(A);
  detail::check_pattern(q, {"validate"}, detail::pattern_of(A), given.order());
  if (A.nnz() == 0) return;
  detail::dispatch(q, [&](auto on) {
    detail::csr5_buffers buffers;
    const csr5_tiles wanted =
        detail::describe_tiles(on, detail::pattern_of(A), given.sigma, buffers);
    const index_t tile = detail::find_wrong_tile(on, given, {wanted, A.nnz()});
    check.require(tile < 0, "the descriptors of tile {} do not match the offsets", tile);
  });
}

template <scalar T>
using from_csr5 = csr_matrix<T>(queue&, const csr5<T>&);
template <scalar T>
using check_of_csr5 = void(queue&, const csr5<T>&);

KRYLITE_INSTANTIATE_CLASS(csr5);
KRYLITE_INSTANTIATE_CLASS(csr5_matrix);
KRYLITE_INSTANTIATE(csr5_bytes);
KRYLITE_INSTANTIATE_OVERLOAD(to_csr, from_csr5);
KRYLITE_INSTANTIATE_OVERLOAD(validate, check_of_csr5);

}  // namespace krylite
