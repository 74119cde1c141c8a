// Copies within a device, and between the host and a GPU. Any strides that keep the elements
// apart will do, and the gaps of the destination are never written.
#pragma once

#include <concepts>
#include <cstddef>
#include <vector>

#include <krylite/queue.hpp>
#include <krylite/view.hpp>

namespace krylite {

namespace detail {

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

enum class completion { wait, enqueue };

void copy(queue& q, const raw_block& from, const raw_block& to, completion mode);

template <class From, class To>
concept copies_to = dense<From> && writable_dense<To> && std::same_as<value_t<From>, value_t<To>> &&
                    std::is_trivially_copyable_v<value_t<To>>;

}  // namespace detail

/// to = from. Each operand is on the queue's device or on the host, and they do not overlap. If one
/// is on the host, this waits for the whole queue.
template <class From, class To>
  requires detail::copies_to<From, To>
void copy(queue& q, From&& from, To&& to) {
  detail::copy(q, in_block<value_t<To>>(from), out_block<value_t<To>>(to),
               detail::completion::wait);
}

/// The same, but between a GPU and pinned memory it only enqueues the copy. The host must leave
/// that memory alone until the queue has got that far.
template <class From, class To>
  requires detail::copies_to<From, To>
void copy_async(queue& q, From&& from, To&& to) {
  detail::copy(q, in_block<value_t<To>>(from), out_block<value_t<To>>(to),
               detail::completion::enqueue);
}

/// `copy` for elements of any size. The views hold each element's first byte, so their strides
/// count bytes.
inline void copy_raw(queue& q, index_t element_size, block_view<const std::byte> from,
                     block_view<std::byte> to) {
  detail::copy(q, {from, element_size}, {to, element_size}, detail::completion::wait);
}

inline void copy_raw_async(queue& q, index_t element_size, block_view<const std::byte> from,
                           block_view<std::byte> to) {
  detail::copy(q, {from, element_size}, {to, element_size}, detail::completion::enqueue);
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
