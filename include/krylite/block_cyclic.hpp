// Matrices dealt out over several queues, a block of rows or columns at a time.
#pragma once

#include <algorithm>
#include <concepts>
#include <iterator>
#include <ranges>
#include <span>
#include <vector>

#include <krylite/queue.hpp>
#include <krylite/transfer.hpp>
#include <krylite/view.hpp>

namespace krylite {

enum class split { rows, columns };

/// Of G parts, part b mod G holds block b, after its earlier blocks. The last block may be short.
struct block_cyclic {
  split by = split::columns;
  index_t block_size = 0;

  /// How many of `total` rows or columns one of the parts holds.
  index_t local_count(index_t total, index_t part, index_t parts) const;
};

namespace detail {

enum class direction { to_device, to_host };

void copy_block_cyclic(std::span<queue* const> queues, block_cyclic dealing, const raw_block& whole,
                       std::span<const raw_block> parts, direction way, completion mode);

template <class Queues>
concept queue_range = std::convertible_to<std::ranges::range_reference_t<Queues>, queue&>;

template <class Parts>
using part_t = std::ranges::range_reference_t<Parts>;

template <class Queues, class Whole, class Parts>
void deal(Queues& queues, block_cyclic dealing, Whole& whole, Parts& parts, direction way,
          completion mode) {
  using view = block_view<const value_t<Whole>>;
  std::vector<queue*> addresses;
  std::vector<raw_block> blocks;
  std::ranges::transform(queues, std::back_inserter(addresses), [](queue& q) { return &q; });
  std::ranges::transform(parts, std::back_inserter(blocks), [](auto&& part) { return view(part); });
  copy_block_cyclic(addresses, dealing, view(whole), blocks, way, mode);
}

}  // namespace detail

/// Deals out A, which is on the host. Part g is on the device of queue g, and has exactly its share
/// of the rows or columns. All queues work at once, and the call waits for them.
template <detail::queue_range Queues, class Whole, class Parts>
  requires detail::copies_to<Whole, detail::part_t<Parts>>
void scatter(Queues&& queues, block_cyclic dealing, Whole&& A, Parts&& parts) {
  detail::deal(queues, dealing, A, parts, detail::direction::to_device, detail::completion::wait);
}

/// The inverse of `scatter`.
template <detail::queue_range Queues, class Parts, class Whole>
  requires detail::copies_to<detail::part_t<Parts>, Whole>
void gather(Queues&& queues, block_cyclic dealing, Parts&& parts, Whole&& A) {
  detail::deal(queues, dealing, A, parts, detail::direction::to_host, detail::completion::wait);
}

/// Like `copy_async`, these two only enqueue if A is pinned.
template <detail::queue_range Queues, class Whole, class Parts>
  requires detail::copies_to<Whole, detail::part_t<Parts>>
void scatter_async(Queues&& queues, block_cyclic dealing, Whole&& A, Parts&& parts) {
  detail::deal(queues, dealing, A, parts, detail::direction::to_device,
               detail::completion::enqueue);
}

template <detail::queue_range Queues, class Parts, class Whole>
  requires detail::copies_to<detail::part_t<Parts>, Whole>
void gather_async(Queues&& queues, block_cyclic dealing, Parts&& parts, Whole&& A) {
  detail::deal(queues, dealing, A, parts, detail::direction::to_host, detail::completion::enqueue);
}

}  // namespace krylite
