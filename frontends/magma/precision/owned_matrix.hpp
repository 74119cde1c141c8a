// Who owns the arrays of a matrix struct.
#pragma once

#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "common/allocations.hpp"
#include "magma/precision/views.hpp"

namespace krylite::magma {
inline namespace MAGMA_PRECISION {

template <class Visit>
void for_each_array(matrix& A, Visit visit) {
  std::apply([&](auto*&... arrays) { (visit(arrays), ...); },
             std::tie(A.val, A.row, A.col, A.tile_ptr, A.tile_desc, A.tile_desc_offset_ptr,
                      A.tile_desc_offset, A.calibrator));
}

inline void forget_arrays(matrix& A) {
  for_each_array(A, [](auto*& array) { array = nullptr; });
  A.ownership = MagmaFalse;
}

/// Frees the arrays that A owns, and forgets all. False if one was not allocated here.
inline bool release(matrix& A) {
  bool known = true;
  for_each_array(A, [&](void* array) {
    if (A.ownership != MagmaTrue || array == nullptr) return;
    known &= (A.memory_location == Magma_CPU ? magma_free_cpu : magma_free)(array) == MAGMA_SUCCESS;
  });
  forget_arrays(A);
  return known;
}

/// A result while it is being made. If that fails, the caller's output stays as it was.
class owned_matrix : public matrix {
 public:
  /// Takes all but the arrays from `shape`. The queue is that of the location.
  owned_matrix(queue& q, magma_location_t location, const matrix& shape) : matrix(shape), q_(q) {
    forget_arrays(*this);
    memory_location = location;
    ownership = MagmaTrue;
  }

  owned_matrix(const owned_matrix&) = delete;
  owned_matrix& operator=(const owned_matrix&) = delete;
  ~owned_matrix() { release(*this); }

  /// Uninitialised.
  template <class U>
  vector_view<U> allocate(U*& member, index_t length) {
    require(length >= 0, "an array cannot have {} elements", length);
    const std::size_t bytes =
        length > PTRDIFF_MAX / index_t{sizeof(U)} ? SIZE_MAX : length * sizeof(U);
    member = static_cast<U*>(memory_location == Magma_CPU
                                 ? allocate_on_host(bytes)
                                 : frontend::allocations::all().allocate(q_, bytes, memory::local));
    return {q_.location(), member, length};
  }

  /// Takes an array of one of krylite's matrices. On the device it stays where it is. On the host
  /// it is copied, since there callers may use free().
  template <class U>
  void adopt(U*& member, const void* array, index_t length, std::shared_ptr<const void> owner) {
    U* const elements = static_cast<U*>(const_cast<void*>(array));
    if (array == nullptr) {
      const std::vector<U> zeros(length);
      copy(q_, zeros, allocate(member, length));
    } else if (memory_location == Magma_CPU) {
      copy(q_, vector_view(device::cpu(), elements, length), allocate(member, length));
    } else {
      frontend::allocations::all().keep(array, length * sizeof(U), std::move(owner));
      member = elements;
    }
  }

  void replace(matrix* output) {
    release(*non_null(output, "the output matrix"));
    *output = *this;
    forget_arrays(*this);
  }

 private:
  queue& q_;
};

enum class values { copied, uninitialised };

/// Gives B, which has the shape of A, arrays like those of A.
void copy_arrays(magma_queue_t handle, const matrix& A, owned_matrix& B,
                 values which = values::copied);

/// Makes one of krylite's matrices, which is in `location`, the caller's.
void hand_over(queue& q, magma_location_t location, csr_matrix<T> A, matrix* output,
               magma_storage_t format = Magma_CSR);

}  // namespace MAGMA_PRECISION
}  // namespace krylite::magma
