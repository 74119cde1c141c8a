#include <krylite/halo.hpp>

#include <algorithm>

#include "block/kernels.hpp"
#include "runtime/backend.hpp"
#include "runtime/check.hpp"
#include "runtime/portable.hpp"

namespace krylite {

halo_lists::halo_lists(queue& q, const std::vector<std::vector<std::int32_t>>& rows_of_peer) {
  const detail::checker check("halo_lists", q);
  std::vector<detail::halo_entry> entries;
  for (std::int32_t peer = 0; peer < std::ssize(rows_of_peer); ++peer) {
    for (const std::int32_t row : rows_of_peer[peer]) {
      check.require(row >= 0, "peer {} needs row {}", peer, row);
      rows_needed_ = std::max(rows_needed_, index_t{row} + 1);
      entries.push_back({row, peer});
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
void pack_halo(queue& q, const halo_lists& lists, selected_view<const T> x, vector_view<T> messages,
               vector_view<const std::int32_t> permutation) {
  const checker check("pack_halo", q);
  check.require(lists.rows_needed_ <= x.rows(), "the lists name row {} but x has {} rows",
                lists.rows_needed_ - 1, x.rows());
  check.require(permutation.size() == 0 || permutation.size() == x.rows(),
                "x has {} rows but the permutation has {} elements", x.rows(), permutation.size());
  lists.check_length("pack_halo", messages.size(), x.cols());
  check.input({"the halo list", lists.entries_.view()});
  check.input({"x", x});
  check.input({"the permutation", permutation});
  check.output({"the messages", messages});
  check.disjoint({"x", x}, {"the messages", messages});
  check.disjoint({"the permutation", permutation}, {"the messages", messages});
  dispatch(q, [&](auto on) {
    pack_messages<T>(on, lists.entries_.view(), lists.offsets_on_device_.data(), permutation, x,
                     messages);
  });
}

KRYLITE_INSTANTIATE(pack_halo);

}  // namespace detail
}  // namespace krylite
