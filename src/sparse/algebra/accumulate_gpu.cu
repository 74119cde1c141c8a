// Rows are binned by trying: the count offers each row to ever larger accumulators until one takes
// it. An accumulator gives up as soon as it is full, so that costs little. Binning by the number
// of contributions would not do: a row of a 3x3-block matrix's square has 6,561 in 30 words.
#include "runtime/parallel.hpp"
#include "sparse/algebra/bins/by_blocks.cuh"
#include "sparse/algebra/bins/by_lists.cuh"
#include "sparse/algebra/bins/by_merging.cuh"
#include "sparse/algebra/bins/by_warps.cuh"
#include "sparse/algebra/bins/census.cuh"
#include "sparse/csr/build.hpp"

namespace krylite::detail {
namespace {

constexpr int first_warp_bin = 2;
constexpr int last_bin = row_bins::count - 1;

/// So few rows go straight to the last bin, where they all have a block at once.
constexpr index_t few_rows = 400;

/// Calls visit(bin, accumulator).
template <template <class> class Terms, class Visit>
void for_each_accumulator(Visit visit) {
  if constexpr (std::is_same_v<Terms<void>, product_terms<void>>) {
    visit(0, by_merging::accumulator{});
  }
  visit(1, by_lists::accumulator{});
  visit(first_warp_bin, by_warps::accumulator<8>{});
  visit(3, by_warps::accumulator<10>{});
  visit(last_bin, by_blocks::accumulator{});
}

offered_rows rows_offered(const row_bins& all, int bin, std::int32_t* lengths = nullptr) {
  const row_bin& rows = all.bins[bin];
  return {rows.offered.data(),
          rows.offered.size() > 0 ? rows.offered.size() : all.bin_of_row.size(),
          static_cast<std::uint8_t>(bin),
          const_cast<std::uint8_t*>(all.bin_of_row.data()),
          all.repeats.data(),
          const_cast<std::int32_t*>(all.heavy.data()),
          lengths,
          static_cast<int>(rows.longest)};
}

/// Each warp appends its rows together, so neighbours stay neighbours and share the cache.
buffer<std::int32_t> rows_passed_on(gpu_backend on, const offered_rows& rows, int count) {
  buffer<std::int32_t> passed(on.q, count);
  for_each(
      on, round_up(rows.count, warp_size),
      [=, list = passed.data(), counter = gpu_context_of(on.q).counters()] __device__(index_t k) {
        const bool is_passed = k < rows.count && rows.is_pending(rows[k]);
        const unsigned lanes = __ballot_sync(whole_warp, is_passed);
        unsigned first = 0;
        if (lane() == 0 && lanes != 0) {
          first = atomicAdd(counter, count_bits(lanes));
          if (first + count_bits(lanes) == count) atomicExch(counter, 0);
        }
        first = shuffle(first, 0);
        if (is_passed) list[first + bits_before(lanes, lane())] = rows[k];
      });
  return passed;
}

buffer<index_t> wide_offsets(gpu_backend on, const buffer<std::int32_t>& lengths) {
  return prefix_sums(on, lengths.size() - 1,
                     [length = lengths.data()] __device__(index_t i) { return length[i]; });
}

}  // namespace

template <template <class> class Terms, class Backend>
counted_rows count_pass<Terms, Backend>::run(Backend on, const Terms<void>& terms,
                                             const std::function<void()>& before_long_rows) {
  buffer<std::int32_t> lengths(on.q, terms.rows() + 1);
  row_bins all{.bin_of_row = {on.q, terms.rows()}};
  census state{.pending_rows = static_cast<int>(terms.rows())};
  buffer<std::int32_t> list;
  for_each_accumulator<Terms>([&](int bin, auto accumulator) {
    const bool has_rows = state.pending_rows > (bin == last_bin ? 0 : few_rows);
    if (!has_rows || !accumulator.is_worth_trying(terms)) return;
    if (bin == first_warp_bin) all.repeats = find_repeats(on, terms);
    if (bin == last_bin) {
      before_long_rows();
      all.heavy = {on.q, state.pending_rows + index_t{1}};
    }

    all.bins[bin].offered = std::move(list);
    const offered_rows rows = rows_offered(all, bin, lengths.data());
    accumulator.count(on, terms, rows);
    state = take_census(on, rows, terms.rows());
    all.bins[bin].longest = state.longest;
    if (state.pending_rows > 0) list = rows_passed_on(on, rows, state.pending_rows);
  });
  if (state.gives_offsets()) return {std::move(lengths), state.entries, std::move(all)};
  return {wide_offsets(on, lengths), state.entries, std::move(all)};
}

template <scalar T, template <class> class Terms, class Backend>
void write_pass<T, Terms, Backend>::run(Backend on, const Terms<number>& terms,
                                        const row_bins& bins, const result_arrays<number>& C) {
  for_each_accumulator<Terms>([&](int bin, auto accumulator) {
    if (bins.bins[bin].longest == 0) return;
    accumulator.write(on, terms, rows_offered(bins, bin), C);
  });
}

template struct count_pass<product_terms, gpu_backend>;
template struct count_pass<sum_terms, gpu_backend>;
KRYLITE_INSTANTIATE_CLASS(write_pass, product_terms, gpu_backend);
KRYLITE_INSTANTIATE_CLASS(write_pass, sum_terms, gpu_backend);

}  // namespace krylite::detail
