// Copies within a device, and between the host and a GPU.
#pragma once

#include <concepts>
#include <cstddef>
#include <vector>

#include <krylite/queue.hpp>
#include <krylite/view.hpp>

namespace krylite {

/// A block whose element size is known only at run time.
struct raw_block {
  /// The first byte of each element, so its strides count bytes.
  block_view<const std::byte> first_bytes;
  index_t element_size = 0;

  raw_block(block_view<const std::byte> first, index_t size)
      : first_bytes(first), element_size(size) {}

  template <class T>
  raw_block(block_view<T> block)
      : first_bytes(block.location(), reinterpret_cast<const std::byte*>(block.data()),
                    block.rows(), block.cols(), block.row_stride() * index_t{sizeof(T)},
                    block.col_stride() * index_t{sizeof(T)}),
        element_size(sizeof(T)) {}
};

namespace detail {
void copy(queue& q, const raw_block& from, const raw_block& to);
}

/// to = from, for any strides. Each operand is on the queue's device or on the host, and they do
/// not overlap. Waits if one is on the host.
template <dense From, writable_dense To>
  requires std::same_as<value_t<From>, value_t<To>>
void copy(queue& q, From&& from, To&& to) {
  detail::copy(q, in_block<value_t<To>>(from), out_block<value_t<To>>(to));
}

/// The elements of x on the host, column after column. Waits.
template <dense X>
std::vector<value_t<X>> to_host(queue& q, X&& x) {
  const in_block<value_t<X>> from = x;
  std::vector<value_t<X>> values(static_cast<std::size_t>(from.rows() * from.cols()));
  krylite::copy(q, from, block_view(device::cpu(), values.data(), from.rows(), from.cols()));
  return values;
}

}  // namespace krylite
