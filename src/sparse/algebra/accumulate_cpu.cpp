// A thread has a row at a time. It finds the columns with a column_set, and sums in double
// precision.
#include <atomic>
#include <numeric>

#include "sparse/algebra/accumulate.hpp"
#include "sparse/algebra/column_set.hpp"
#include "sparse/csr/build.hpp"

namespace krylite::detail {
namespace {

template <class Terms>
index_t worker_count(const Terms& terms, index_t bytes_each) {
  const index_t wanted = divide_up(terms.A.nnz + terms.B.nnz + terms.rows(), task_size / 8);
  return affordable_workers(std::min<index_t>(wanted, host_threads()), bytes_each);
}

/// Calls work(worker, i) for each row. Rows differ widely, so workers take a few at a time.
template <class Work>
void share_rows(index_t workers, index_t rows, Work work) {
  const index_t helping = std::clamp<index_t>(rows / (workers * 256), 1, 1024);
  std::atomic<index_t> taken = 0;
  run_tasks(workers, [=, &taken](index_t worker) {
    for (index_t first = taken.fetch_add(helping); first < rows; first = taken.fetch_add(helping)) {
      for (index_t i = first; i < std::min(first + helping, rows); ++i) work(worker, i);
    }
  });
}

/// Calls visit(k, count) for each group of terms from k on that have the same columns.
template <class Terms, class Visit>
void for_each_group(const Terms& terms, const std::uint8_t* repeats, index_t i, Visit visit) {
  const interval row = terms.of_row(i);
  if (repeats == nullptr) {
    for (index_t k = row.first; k < row.end; ++k) visit(k, 1);
    return;
  }
  for (index_t k = row.first, count = 0; k < row.end; k += count) {
    const index_t j = terms.row_of_b(k);
    const index_t most = std::min<index_t>(row.end - k, largest_group);
    const auto joins = [&](index_t r) {
      return terms.row_of_b(k + r) == j + r && repeats[j + r] != 0;
    };
    for (count = 1; count < most && joins(count);) ++count;
    visit(k, count);
  }
}

template <class Terms>
void gather_columns(const Terms& terms, const std::uint8_t* repeats, index_t i, column_set& set) {
  for_each_group(terms, repeats, i, [&](index_t k, index_t /*count*/) {
    const term<void> first = terms[k];
    set.add(first.entries.columns, first.length);
  });
}

/// Adds Count terms with the same columns, each entry to sum_of(column).
template <int Count, class Terms, class SumOf>
void add_terms(const Terms& terms, index_t k, SumOf sum_of) {
  std::array<entry_cursor<typename Terms::number>, Count> entries;
  index_t common = std::numeric_limits<index_t>::max();
  for (int r = 0; r < Count; ++r) {
    const auto term = terms[k + r];
    entries[r] = term.entries;
    common = std::min(common, term.length);
  }
  for (index_t p = 0; p < common; ++p) {
    auto& sum = sum_of(entries[0].columns[p]);
    auto total = sum;
    for (const auto& e : entries) total += widen(e.weight) * widen(e.values[p]);
    sum = total;
  }
}

/// Where the columns of one word are in a row.
struct [[gnu::packed, gnu::aligned(4)]] ranked_word {
  std::uint64_t bits;
  unsigned before;

  unsigned place(int column) const { return before + std::popcount(bits & (bit_of(column) - 1)); }
};

void rank_columns(std::span<const std::int32_t> columns, ranked_word* ranked) {
  ranked_word word{};
  for (unsigned p = 0, previous = -1; p < columns.size(); ++p) {
    const bool is_new = word_of(columns[p]) != std::exchange(previous, word_of(columns[p]));
    word = {(is_new ? 0 : word.bits) | bit_of(columns[p]), is_new ? p : word.before};
    ranked[previous] = word;
  }
}

/// Two ways to write a row. Both find their sums zero, and leave them so.
template <class Terms, class T = typename Terms::number>
struct row_writer {
  using sum = wide_t<T>;

  Terms terms;
  const std::uint8_t* repeats;
  result_arrays<T> C;

  /// With a sum for each entry, and a spare for stray columns. The columns are found first.
  void by_rank(index_t i, column_set set, ranked_word* ranked, sum* sums) const {
    const interval row = C.row(i);
    const auto length = static_cast<unsigned>(row.size());
    if (C.has_new_columns) {
      gather_columns(terms.pattern(), repeats, i, set);
      set.take_in_order(C.columns + row.first);
    }
    rank_columns({C.columns + row.first, length}, ranked);

    const auto sum_of = [&](int column) -> sum& {
      return sums[std::min(ranked[word_of(column)].place(column), length)];
    };
    for_each_group(terms, repeats, i, [&](index_t k, index_t count) {
      count == 1   ? add_terms<1>(terms, k, sum_of)
      : count == 2 ? add_terms<2>(terms, k, sum_of)
      : count == 3 ? add_terms<3>(terms, k, sum_of)
                   : add_terms<largest_group>(terms, k, sum_of);
    });
    for (unsigned p = 0; p < length; ++p) {
      C.values[row.first + p] = static_cast<T>(std::exchange(sums[p], {}));
    }
    sums[length] = {};
  }

  /// With a sum for each column. That saves a walk, which is what short terms spend their time on.
  void by_column(index_t i, column_set set, sum* sums) const {
    const interval row = C.row(i);
    for_each_group(terms, nullptr, i, [&](index_t k, index_t /*count*/) {
      add_terms<1>(terms, k, [&](int column) -> sum& {
        if (C.has_new_columns) set.add(column);
        return sums[column];
      });
    });
    if (C.has_new_columns) set.take_in_order(C.columns + row.first);
    for (index_t p = row.first; p < row.end; ++p) {
      C.values[p] = static_cast<T>(std::exchange(sums[C.columns[p]], {}));
    }
  }
};

}  // namespace

template <template <class> class Terms, class Backend>
counted_rows count_pass<Terms, Backend>::run(Backend on, const Terms<void>& terms,
                                             const std::function<void()>& before_long_rows) {
  before_long_rows();
  row_bins bins{.repeats = find_repeats(on, terms)};
  column_sets sets(terms.cols(), terms.A.nnz + terms.B.nnz);
  const index_t workers = worker_count(terms, sets.bytes_each());
  sets.allocate(on, workers);
  buffer<std::int32_t> storage(on.q, terms.rows() + 1);
  std::int32_t* const lengths = storage.data();
  share_rows(workers, terms.rows(),
             [=, &sets, repeats = bins.repeats.data()](index_t worker, index_t i) {
               column_set set = sets[worker];
               gather_columns(terms, repeats, i, set);
               lengths[i] = set.take_count();
             });

  const auto length = [=](index_t i) -> index_t { return lengths[i]; };
  const auto entries = reduce_to_host<index_t>(on, terms.rows(), length);
  bins.bins[0].longest = reduce_to_host<maximum>(on, terms.rows(), [=](index_t i) {
                           return maximum{length(i)};
                         }).value;
  if (entries > std::numeric_limits<std::int32_t>::max()) {
    return {prefix_sums(on, terms.rows(), length), entries, std::move(bins)};
  }
  lengths[terms.rows()] = 0;
  std::exclusive_scan(lengths, lengths + storage.size(), lengths, 0);
  return {std::move(storage), entries, std::move(bins)};
}

template <scalar T, template <class> class Terms, class Backend>
void write_pass<T, Terms, Backend>::run(Backend on, const Terms<number>& terms,
                                        const row_bins& bins, const result_arrays<number>& C) {
  using sum = wide_t<number>;
  constexpr index_t apart = 8;  // a cache line
  const bool goes_by_column =
      terms.mean_length() <= short_term && terms.cols() <= std::min<index_t>(terms.A.nnz, 1 << 19);
  const index_t words = goes_by_column ? 0 : divide_up(terms.cols(), word_bits) + apart;
  const row_writer<Terms<number>> writer{terms, bins.repeats.data(), C};

  const auto write_rows = [&](interval lengths) {
    const index_t sums = (goes_by_column ? terms.cols() : lengths.end) + apart;
    column_sets sets(terms.cols(), lengths.end);
    const index_t workers =
        worker_count(terms, sets.bytes_each() + words * sizeof(ranked_word) + sums * sizeof(sum));
    if (C.has_new_columns) sets.allocate(on, workers);
    scratch frame(on.q);
    ranked_word* const all_words = frame.take<ranked_word>(workers * words).data();
    sum* const all_sums = frame.take<sum>(workers * sums).data();
    run_tasks(workers, [=](index_t worker) { std::fill_n(all_sums + worker * sums, sums, sum{}); });

    share_rows(workers, terms.rows(), [=, &sets](index_t worker, index_t i) {
      if (!lengths.contains(C.row(i).size())) return;
      sum* const mine = all_sums + worker * sums;
      goes_by_column ? writer.by_column(i, sets[worker], mine)
                     : writer.by_rank(i, sets[worker], all_words + worker * words, mine);
    });
  };
  for_each_length_class(bins.bins[0].longest, host_threads(), sizeof(sum), write_rows);
}

template struct count_pass<product_terms, cpu_backend>;
template struct count_pass<sum_terms, cpu_backend>;
KRYLITE_INSTANTIATE_CLASS(write_pass, product_terms, cpu_backend);
KRYLITE_INSTANTIATE_CLASS(write_pass, sum_terms, cpu_backend);

}  // namespace krylite::detail
