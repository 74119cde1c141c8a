// Packing the rows of a block that other processes need.
#pragma once

#include <cstdint>
#include <vector>

#include <krylite/memory.hpp>
#include <krylite/queue.hpp>
#include <krylite/selection.hpp>

namespace krylite {

class halo_lists;

namespace detail {

struct alignas(8) halo_entry {
  std::int32_t row;
  std::int32_t peer;
};

template <scalar T>
void pack_halo(queue& q, const halo_lists& lists, selected_view<const T> x, vector_view<T> messages,
               vector_view<const std::int32_t> permutation);

}  // namespace detail

/// The rows that each peer needs, kept on a device.
class halo_lists {
 public:
  /// Peer p gets rows_of_peer[p], in that order. Waits.
  halo_lists(queue& q, const std::vector<std::vector<std::int32_t>>& rows_of_peer);

  index_t peers() const { return std::ssize(offsets_) - 1; }
  /// The number of rows for all peers together.
  index_t size() const { return entries_.size(); }

  /// A peer's part of the messages packed from a block of `cols` columns.
  template <detail::lasting_dense Messages>
  vector_view<detail::element_t<Messages>> message(Messages&& messages, index_t peer,
                                                   index_t cols) const {
    const vector_view<detail::element_t<Messages>> all = messages;
    detail::check_part("message", peer, 1, peers());
    check_length("message", all.size(), cols);
    return all.subvector(offsets_[peer] * cols, (offsets_[peer + 1] - offsets_[peer]) * cols);
  }

 private:
  template <scalar T>
  friend void detail::pack_halo(queue&, const halo_lists&, selected_view<const T>, vector_view<T>,
                                vector_view<const std::int32_t>);

  void check_length(const char* call, index_t length, index_t cols) const;

  std::vector<index_t> offsets_{0};
  buffer<index_t> offsets_on_device_;
  buffer<detail::halo_entry> entries_;
  index_t rows_needed_ = 0;
};

/// Writes a column-major block of rows of x for each peer, one after the other. `messages` has
/// lists.size() elements for each column of x. With a `permutation`, whose indices are trusted, row
/// r of the lists is row permutation[r] of x. Does not wait.
template <readable X, scalar T = value_t<X>>
void pack_halo(queue& q, const halo_lists& lists, X&& x, out_vector<T> messages,
               vector_view<const std::int32_t> permutation = {}) {
  detail::pack_halo<T>(q, lists, x, messages, permutation);
}

}  // namespace krylite
