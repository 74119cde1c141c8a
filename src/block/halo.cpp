#include <krylite/halo.hpp>

#include <algorithm>

#include "block/kernels.hpp"
#include "runtime/backend.hpp"
#include "runtime/check.hpp"
#include "runtime/portable.hpp"

namespace krylite {

halo_lists::halo_lists(queue& q, const std::vector<std::vector<std::int32_t>>& rows_of_peer,
                       vector_view<const std::int32_t> permutation) {
  const detail::checker check("halo_lists", q);
  check.on_device_or_host({"the permutation", permutation});
  const std::vector<std::int32_t> stored_at = to_host(q, permutation);

  std::vector<detail::halo_entry> entries;
  for (std::int32_t peer = 0; peer < std::ssize(rows_of_peer); ++peer) {
    for (const std::int32_t row : rows_of_peer[peer]) {
      check.require(row >= 0, "peer {} needs row {}", peer, row);
      check.require(stored_at.empty() || row < std::ssize(stored_at),
                    "peer {} needs row {} but the permutation has {} elements", peer, row,
                    stored_at.size());
      const std::int32_t stored = stored_at.empty() ? row : stored_at[row];
      check.require(stored >= 0, "the permutation maps row {} to {}", row, stored);
      rows_needed_ = std::max(rows_needed_, index_t{stored} + 1);
      entries.push_back({stored, peer});
    }
    offsets_.push_back(std::ssize(entries));
  }

  entries_ = buffer<detail::halo_entry>(q, std::ssize(entries));
  offsets_on_device_ = buffer<index_t>(q, std::ssize(offsets_));
  copy(q, entries, entries_.view());
  copy(q, offsets_, offsets_on_device_.view());
}

void halo_lists::check_length(const char* call, index_t length, index_t cols) const {
  if (length == size() * cols) return;
  detail::fail("{}: the messages have {} elements, not {} for each of {} columns", call, length,
               size(), cols);
}

namespace detail {

template <scalar T>
void pack_halo(queue& q, const halo_lists& lists, selected_view<const T> x,
               vector_view<T> messages) {
  const checker check("pack_halo", q);
  check.require(lists.rows_needed_ <= x.rows(), "the lists name row {} but x has {} rows",
                lists.rows_needed_ - 1, x.rows());
  lists.check_length("pack_halo", messages.size(), x.cols());
  check.input({"the halo list", lists.entries_.view()});
  check.input({"x", x});
  check.output({"the messages", messages});
  check.disjoint({"x", x}, {"the messages", messages});
  dispatch(q, [&](auto on) {
    pack_messages<T>(on, lists.entries_.view(), lists.offsets_on_device_.data(), x, messages);
  });
}

KRYLITE_INSTANTIATE(pack_halo);

}  // namespace detail
}  // namespace krylite
