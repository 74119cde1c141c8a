// Threads take turns to read a piece of the file and then parse it on their own, so reading and
// inflating overlap with parsing. Line numbers are only worked out afterwards, for an error.
#include "io/market_entries.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <mutex>

#include <fmt/core.h>

#include "io/tokens.hpp"
#include "runtime/host.hpp"
#include "runtime/portable.hpp"

namespace krylite::detail {
namespace {

template <scalar T>
struct piece : listed_entries<T> {
  /// Where blank lines or comments come before an entry: its number and its line in the piece.
  std::vector<std::pair<index_t, index_t>> resumptions{{0, 0}};
  /// Those parsed without fault.
  index_t lines = 0;
  std::exception_ptr failure;

  index_t size() const { return std::ssize(this->values); }

  index_t line_of(index_t entry) const {
    const auto after =
        std::ranges::upper_bound(resumptions, entry, {}, [](auto r) { return r.first; });
    return after[-1].second + entry - after[-1].first;
  }
};

std::int32_t parse_index(tokenizer& words, std::string_view what, index_t extent) {
  const index_t index = words.integer(what);
  if (index < 1 || index > extent) {
    throw line_fault{fmt::format("the {} {} is not between 1 and {}", what, index, extent)};
  }
  return static_cast<std::int32_t>(index - 1);
}

template <scalar T>
T parse_value(tokenizer& words, field_kind field) {
  if (field == field_kind::pattern) return 1;
  const auto real = words.real<real_t<T>>("value");
  if constexpr (complex_scalar<T>) {
    if (field == field_kind::complex) return {real, words.real<real_t<T>>("imaginary part")};
  }
  return real;
}

template <scalar T>
void parse_piece(const std::string& text, const matrix_market_header& header, piece<T>& out) {
  const bool has_positions = header.format == format_kind::coordinate;
  const bool is_skew = header.symmetry == symmetry_kind::skew_symmetric;
  const std::string entry = fmt::format("an entry of this {} file", to_string(header.field));

  bool after_gap = false;
  for (tokenizer words(text.data(), text.data() + text.size()); !words.at_end();
       words.next_line(), ++out.lines) {
    if (words.at_line_end()) {
      after_gap = true;
      continue;
    }
    if (std::exchange(after_gap, false)) out.resumptions.emplace_back(out.size(), out.lines);

    if (has_positions) {
      out.rows.push_back(parse_index(words, "row index", header.rows));
      out.cols.push_back(header.is_vector ? 0 : parse_index(words, "column index", header.cols));
    }
    const T value = parse_value<T>(words, header.field);
    words.expect_line_end(entry);
    if (is_skew && has_positions && out.rows.back() == out.cols.back() && value != T{}) {
      throw line_fault{"the diagonal of a skew-symmetric matrix must be zero"};
    }
    out.values.push_back(value);
  }
  out.rows.shrink_to_fit();
  out.cols.shrink_to_fit();
  out.values.shrink_to_fit();
}

template <scalar T>
std::deque<piece<T>> parse_pieces(text_input& input, const matrix_market_header& header) {
  std::deque<piece<T>> pieces;
  std::mutex reading;
  std::atomic<index_t> entries = 0;
  std::atomic<bool> stop = false;

#pragma omp parallel num_threads(host_threads())
  for (std::string text;;) {
    std::unique_lock lock(reading);
    if (stop) break;
    piece<T>& slot = pieces.emplace_back();
    piece<T> parsed;  // not in the slot, which shares cache lines with other threads' slots
    try {
      if (!input.next_piece(text)) break;
      lock.unlock();
      parse_piece(text, header, parsed);
    } catch (...) {
      parsed.failure = std::current_exception();
    }
    entries += parsed.size();
    if (parsed.failure || entries > header.entries) stop = true;
    slot = std::move(parsed);
  }
  return pieces;
}

template <scalar T>
void check_faults_and_count(const std::deque<piece<T>>& pieces, const text_input& input,
                            index_t declared) {
  index_t first_line = input.lines_read() + 1;
  index_t count = 0;
  for (const piece<T>& p : pieces) {
    if (count + p.size() > declared) {
      input.fail_at(first_line + p.line_of(declared - count),
                    fmt::format("too many entries: the header declares {}", declared));
    }
    count += p.size();
    first_line += p.lines;
    try {
      if (p.failure) std::rethrow_exception(p.failure);
    } catch (const line_fault& fault) {
      input.fail_at(first_line, fault.cause);
    }
  }
  if (count < declared) {
    input.fail_at(first_line - 1, fmt::format("too few entries: the file ends after {} of the {} "
                                              "that the header declares",
                                              count, declared));
  }
}

/// A symmetric file that lists both A(i, j) and A(j, i) may mean either their sum or one of them.
template <scalar T>
void check_one_triangle(const std::deque<piece<T>>& pieces, const text_input& input,
                        symmetry_kind symmetry) {
  std::vector<std::pair<std::int32_t, std::int32_t>> upper;
  bool has_lower = false;
  for (const piece<T>& p : pieces) {
    for (index_t k = 0; k < p.size(); ++k) {
      if (p.rows[k] < p.cols[k]) upper.emplace_back(p.rows[k], p.cols[k]);
      has_lower = has_lower || p.rows[k] > p.cols[k];
    }
  }
  if (upper.empty() || !has_lower) return;

  std::ranges::sort(upper);
  index_t first_line = input.lines_read() + 1;
  for (const piece<T>& p : pieces) {
    for (index_t k = 0; k < p.size(); ++k) {
      if (!std::ranges::binary_search(upper, std::pair(p.cols[k], p.rows[k]))) continue;
      input.fail_at(first_line + p.line_of(k),
                    fmt::format("both ({0}, {1}) and ({1}, {0}) are listed, but a {2} file lists "
                                "one triangle: if it holds the whole matrix, declare it general",
                                p.rows[k] + 1, p.cols[k] + 1, to_string(symmetry)));
    }
    first_line += p.lines;
  }
}

}  // namespace

template <scalar T>
std::vector<listed_entries<T>> read_entries(text_input& input, const matrix_market_header& header) {
  std::deque<piece<T>> pieces = parse_pieces<T>(input, header);
  check_faults_and_count(pieces, input, header.entries);
  if (header.format == format_kind::coordinate && header.symmetry != symmetry_kind::general) {
    check_one_triangle(pieces, input, header.symmetry);
  }
  return {std::make_move_iterator(pieces.begin()), std::make_move_iterator(pieces.end())};
}

KRYLITE_INSTANTIATE(read_entries);

}  // namespace krylite::detail
