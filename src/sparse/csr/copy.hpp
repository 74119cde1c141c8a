// Copies of a matrix's arrays on the device of `owner`, made by a queue that reaches both.
#pragma once

#include <krylite/sparse.hpp>
#include <krylite/transfer.hpp>

namespace krylite::detail {

template <class U>
buffer<U> copy_of_array(queue& q, vector_view<const U> array, queue& owner) {
  buffer<U> result(owner, array.size());
  krylite::copy(q, array, result.view());
  return result;
}

/// Of CSR or CSR5. Absent offsets stay absent.
template <class Matrix>
offset_buffer copy_of_offsets(queue& q, const Matrix& A, queue& owner) {
  const auto copy_as = [&]<class U>(U) -> offset_buffer {
    const auto* const data = static_cast<const U*>(A.offsets().data());
    return copy_of_array<U>(q, {A.location(), data, data == nullptr ? 0 : A.rows() + 1}, owner);
  };
  return A.offsets().is_wide() ? copy_as(std::int64_t{}) : copy_as(std::int32_t{});
}

}  // namespace krylite::detail
