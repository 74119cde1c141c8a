#include "runtime/bits.hpp"
#include "runtime/segments.hpp"
#include "sparse/algebra/merge.hpp"
#include "sparse/csr/build.hpp"

namespace krylite::detail {
namespace {

/// The entries of A and B that a thread merges. The number is odd so that the threads of a warp
/// read from different banks of the cache.
constexpr index_t piece_length = entry_sources::most - 1;

/// The entries of both matrices in one list, by row and then by column, with A's first in a tie.
struct merged_list {
  sum_terms<void> terms;

  constexpr index_t size() const { return terms.A.nnz + terms.B.nnz; }
  constexpr index_t row_start(index_t i) const {
    return (terms.A.nnz > 0 ? terms.A.offsets[i] : 0) + (terms.B.nnz > 0 ? terms.B.offsets[i] : 0);
  }

  /// The row of an item that is past row i. Long runs of empty rows take few steps.
  KRYLITE_DEVICE index_t row_after(index_t i, index_t item) const {
    index_t reach = 1;
    while (i + reach + 1 < terms.rows() && row_start(i + reach + 1) <= item) reach *= 2;
    return segment_at([&](index_t k) { return row_start(k); }, i + 1,
                      std::min(i + reach, terms.rows() - 1), item);
  }
};

/// What is left of a row in one matrix.
struct row_reader {
  static constexpr int past_end = std::numeric_limits<int>::max();

  const std::int32_t* columns;
  interval rest;

  constexpr int column() const { return rest.first < rest.end ? columns[rest.first] : past_end; }
};

/// Moves both readers past the first `count` items of their row, and past an entry of B that pairs
/// with the last of those. Returns the highest column passed, or -1.
KRYLITE_DEVICE int skip_items(row_reader& a, row_reader& b, index_t count) {
  const std::int32_t* const x = a.columns + a.rest.first;
  const std::int32_t* const y = b.columns + b.rest.first;
  index_t from_a = std::max<index_t>(count - b.rest.size(), 0);
  for (index_t most = std::min(count, a.rest.size()); from_a < most;) {
    const index_t middle = (from_a + most) / 2;
    x[middle] <= y[count - middle - 1] ? from_a = middle + 1 : most = middle;
  }
  const index_t from_b = count - from_a;
  const int last_of_a = from_a > 0 ? x[from_a - 1] : -1;
  a.rest.first += from_a;
  b.rest.first += from_b;
  if (b.column() == last_of_a) ++b.rest.first;
  return std::max(last_of_a, from_b > 0 ? y[from_b - 1] : -1);
}

/// Merges the items of a piece, which starts in row i. It stops where columns fail to rise.
KRYLITE_DEVICE entry_sources merge_piece(const merged_list& list, index_t i, interval items) {
  const auto reader = [&](const csr_arrays<void>& X) {
    return row_reader{X.columns, entries_of(X, i)};
  };
  row_reader a = reader(list.terms.A), b = reader(list.terms.B);
  int previous = skip_items(a, b, items.first - a.rest.first - b.rest.first);
  entry_sources piece{a.rest.first, b.rest.first, 0, 0};

  for (std::uint32_t bit = 1; a.rest.first + b.rest.first < items.end; bit *= 2) {
    if (a.rest.first == a.rest.end && b.rest.first == b.rest.end) {
      i = list.row_after(i, a.rest.first + b.rest.first);
      a = reader(list.terms.A);
      b = reader(list.terms.B);
      previous = -1;
    }
    const int column_a = a.column(), column_b = b.column();
    const int column = std::min(column_a, column_b);
    if (column <= previous) break;
    previous = column;
    piece.in_a |= column_a == column ? bit : 0;
    piece.in_b |= column_b == column ? bit : 0;
    a.rest.first += column_a == column ? 1 : 0;
    b.rest.first += column_b == column ? 1 : 0;
  }
  return piece;
}

/// The same sources, without the first n entries.
KRYLITE_DEVICE entry_sources without_first(const entry_sources& s, int n) {
  return {s.first_of_a + bits_before(s.in_a, n), s.first_of_b + bits_before(s.in_b, n), s.in_a >> n,
          s.in_b >> n};
}

/// The merged pieces, and the place in the result of each one's first entry.
struct piece_list {
  index_t count;
  const entry_sources* pieces;
  const index_t* places;

  /// The place of the entry that an item of the list begins.
  KRYLITE_DEVICE index_t place_of(index_t item) const {
    const index_t k = std::min(item / piece_length, count - 1);
    const entry_sources s = pieces[k];
    const auto items_before = [&](int n) {
      return bits_before(s.in_a, n) + bits_before(s.in_b, n);
    };
    const int n =
        last_with_rank(items_before, static_cast<int>(item - s.first_of_a - s.first_of_b));
    return std::min(places[k] + n, places[k + 1]);
  }

  /// The 32 entries from a place in piece k.
  KRYLITE_DEVICE entry_sources entries_from(index_t k, index_t place) const {
    entry_sources s = without_first(pieces[k], static_cast<int>(place - places[k]));
    for (++k; k < count && places[k] - place < entry_sources::most; ++k) {
      s.in_a |= pieces[k].in_a << (places[k] - place);
      s.in_b |= pieces[k].in_b << (places[k] - place);
    }
    return s;
  }
};

/// Whether columns rise within each row: they then fall only where one starts. Waits.
template <class Backend>
bool is_in_order(Backend on, const csr_arrays<void>& X) {
  const auto falls_at = [=] KRYLITE_DEVICE(index_t k) -> index_t {
    return k > 0 && X.columns[k] <= X.columns[k - 1] ? 1 : 0;
  };
  const auto falls_at_row = [=] KRYLITE_DEVICE(index_t i) -> index_t {
    const interval row = entries_of(X, i);
    return row.size() > 0 ? falls_at(row.first) : 0;
  };
  return reduce_to_host<index_t>(on, X.nnz, falls_at) ==
         reduce_to_host<index_t>(on, X.rows, falls_at_row);
}

/// target[k] = f(the sources of the entries from k on)
template <class Backend, class Element, class F>
void gather(Backend on, const entry_sources* sources, vector_view<Element> target, F f) {
  transform(on, shape{target.size(), 1, layout::column_major}, block_view<Element>(target),
            [=] KRYLITE_DEVICE(index_t place, index_t) {
              const auto k = static_cast<std::uint64_t>(place);
              return f(without_first(sources[k / entry_sources::most], k % entry_sources::most));
            });
}

}  // namespace

template <class Backend>
std::optional<merged_rows> merge_rows(Backend on, const sum_terms<void>& terms) {
  const merged_list list{terms};
  // The pieces take a byte for each item, which many duplicates would make far more than the
  // result.
  const bool is_large = list.size() > 200'000'000;
  if (is_large && !(is_in_order(on, terms.A) && is_in_order(on, terms.B))) return std::nullopt;

  const index_t count = divide_up(list.size(), piece_length);
  buffer<entry_sources> piece_storage(on.q, count);
  entry_sources* const pieces = piece_storage.data();
  for_each_item(
      on, terms.rows(), count,
      [=] KRYLITE_DEVICE(index_t i) { return divide_up(list.row_start(i), piece_length); },
      [=] KRYLITE_DEVICE(index_t i, index_t k) {
        pieces[k] = merge_piece(list, i, interval{0, list.size()}.piece(k, piece_length));
      });

  // The rows are in order if each piece ends where the next begins. The number that do not is kept
  // behind the total, so that one copy fetches both.
  buffer<index_t> place_storage(on.q, count + 2);
  index_t* const places = place_storage.data();
  reduce<index_t>(
      on, count,
      [=] KRYLITE_DEVICE(index_t k) {
        const entry_sources s = pieces[k];
        const entry_sources next =
            k + 1 < count ? pieces[k + 1] : entry_sources{terms.A.nnz, terms.B.nnz, 0, 0};
        places[k] = count_bits(s.in_a | s.in_b);
        const bool joins = s.first_of_a + count_bits(s.in_a) == next.first_of_a &&
                           s.first_of_b + count_bits(s.in_b) == next.first_of_b;
        return index_t{joins ? 0 : 1};
      },
      [=] KRYLITE_DEVICE(index_t gaps) {
        places[count] = 0;
        places[count + 1] = gaps;
      });
  exclusive_scan(on, places, count + 1);
  const auto [entries, gaps] =
      read_back(on.q, reinterpret_cast<const std::array<index_t, 2>*>(places + count));
  if (gaps > 0) return std::nullopt;

  const piece_list merged{count, pieces, places};
  buffer<entry_sources> sources(on.q, divide_up(entries, entry_sources::most));
  for_each(on, count, [=, source = sources.data()] KRYLITE_DEVICE(index_t k) {
    const index_t place = round_up(places[k], entry_sources::most);
    if (place < places[k + 1]) source[place / entry_sources::most] = merged.entries_from(k, place);
  });
  offset_buffer offsets = make_offsets(on, terms.rows(), entries, [=] KRYLITE_DEVICE(index_t i) {
    return merged.place_of(list.row_start(i));
  });
  return merged_rows{std::move(offsets), entries, std::move(sources)};
}

template <class Backend>
void gather_columns(Backend on, const sum_terms<void>& terms, const entry_sources* sources,
                    vector_view<std::int32_t> columns) {
  gather(on, sources, columns, [=] KRYLITE_DEVICE(entry_sources s) {
    return *(has_bit(s.in_a, 0) ? terms.A.columns + s.first_of_a : terms.B.columns + s.first_of_b);
  });
}

template <class T, class Backend>
void gather_values(Backend on, const sum_terms<T>& terms, const entry_sources* sources,
                   vector_view<T> values) {
  gather(on, sources, values, [=] KRYLITE_DEVICE(entry_sources s) {
    const bool in_a = has_bit(s.in_a, 0), in_b = has_bit(s.in_b, 0);
    const T a = in_a ? terms.A.values[s.first_of_a] : T{};
    const T b = in_b ? terms.B.values[s.first_of_b] : T{};
    return (in_a ? *terms.alpha : T{}) * a + (in_b ? *terms.beta : T{}) * b;
  });
}

template std::optional<merged_rows> merge_rows(backend, const sum_terms<void>&);
template void gather_columns(backend, const sum_terms<void>&, const entry_sources*,
                             vector_view<std::int32_t>);
KRYLITE_INSTANTIATE_NATIVE(gather_values, backend);

}  // namespace krylite::detail
