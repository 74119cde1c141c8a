// Work on items that are cut into segments of any lengths, as a matrix's entries are into rows.
// Segment s has the items from start(s) to before start(s + 1).
#pragma once

#include <algorithm>

#include "runtime/number.hpp"
#include "runtime/parallel.hpp"

namespace krylite::detail {

/// The last segment from `first` to `last` that starts at or before an item.
template <class Index, class Start>
KRYLITE_DEVICE Index segment_at(const Start& start, Index first, Index last, index_t item) {
  for (Index n = last - first + 1; n > 1; n -= n / 2) {
    if (start(first + n / 2) <= item) first += n / 2;
  }
  return first;
}

/// Whether items may add to the same place. A GPU then uses atomics, and the CPU one thread.
enum class writes { disjoint, added };

/// Calls f(segment, item) for each item. All of them lie below `items`. Threads get equal
/// shares, whatever the segments are.
template <writes Writes = writes::disjoint, class Backend, class Start, class F>
void for_each_item(Backend on, index_t segments, index_t items, Start start, F f) {
  if (items == 0) return;
#ifdef __CUDACC__
  // A warp takes a chunk. If there are many, a table narrows its searches to a few steps.
  const bool has_table = items > 1 << 20;
  const index_t chunk = has_table ? 8 * warp_size : warp_size;
  const index_t chunks = divide_up(items, chunk);
  scratch frame(on.q);
  const vector_view<int> table = frame.take<int>(has_table ? chunks + 1 : 0);
  for_each(on, table.size(), [=] KRYLITE_DEVICE(index_t c) {
    table[c] = segment_at<int>(start, 0, segments - 1, c * chunk);
  });
  for_each(on, chunks * warp_size, [=] KRYLITE_DEVICE(index_t thread) {
    const index_t c = thread / warp_size;
    int segment = has_table ? table[c] : 0;
    const int last = has_table ? table[c + 1] : segments - 1;
    const index_t end = std::min<index_t>(std::min((c + 1) * chunk, items), start(segments));
#pragma unroll 1
    for (index_t item = std::max<index_t>(c * chunk, start(0)) + lane(); item < end;
         item += warp_size) {
      segment = segment_at(start, segment, last, item);
      f(segment, item);
    }
  });
#else
  if (is_set(on.skip)) return;
  const index_t share = Writes == writes::added ? items : task_size;
  run_tasks(divide_up(items, share), [=](index_t t) {
    index_t item = std::max<index_t>(t * share, start(0));
    const index_t end = std::min<index_t>(std::min((t + 1) * share, items), start(segments));
    for (auto s = segment_at<index_t>(start, 0, segments - 1, item); item < end; ++s) {
      for (const index_t stop = std::min(start(s + 1), end); item < stop; ++item) f(s, item);
    }
  });
#endif
}

/// sum += term, in a for_each_item<writes::added>.
template <real_scalar R>
KRYLITE_DEVICE void add_to(R& sum, R term) {
#ifdef __CUDA_ARCH__
  atomicAdd(&sum, term);
#else
  sum += term;
#endif
}

template <class R>
KRYLITE_DEVICE void add_to(complex<R>& sum, complex<R> term) {
  add_to(sum.re, term.re);
  add_to(sum.im, term.im);
}

}  // namespace krylite::detail
