#include "io/market_format.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "io/text_input.hpp"
#include "io/tokens.hpp"

namespace krylite::detail {
namespace {

// In the order of the enumerations.
constexpr std::array<std::string_view, 2> format_words{"coordinate", "array"};
constexpr std::array<std::string_view, 4> field_words{"real", "complex", "integer", "pattern"};
constexpr std::array<std::string_view, 4> symmetry_words{"general", "symmetric", "skew-symmetric",
                                                         "hermitian"};
constexpr std::array<std::string_view, 2> object_words{"matrix", "vector"};

std::string lower_case(std::string_view word) {
  std::string result(word);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

template <class Choice, std::size_t N>
Choice choose(std::string_view what, std::string_view word,
              const std::array<std::string_view, N>& words) {
  const auto found = std::ranges::find(words, lower_case(word));
  if (found != words.end()) return static_cast<Choice>(found - words.begin());
  throw line_fault{fmt::format("the banner's {} is {}, but must be one of: {}", what,
                               word.empty() ? "missing" : quoted(word), fmt::join(words, ", "))};
}

/// A line of text_input is followed in memory by its '\n'.
tokenizer words_of(std::string_view line) { return {line.data(), line.data() + line.size() + 1}; }

std::string_view first_line_with_text(text_input& input) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  while (auto line = input.next_line()) {
    if (line->starts_with(byte_order_mark)) line->remove_prefix(byte_order_mark.size());
    if (!words_of(*line).word().empty()) return *line;
  }
  throw line_fault{"the file is empty"};
}

void parse_banner(std::string_view line, matrix_market_header& header) {
  tokenizer words = words_of(line);
  const std::string first = lower_case(words.word());
  if (first != "%%matrixmarket" && first != "%matrixmarket") {
    throw line_fault{fmt::format(
        "expected the banner \"%%MatrixMarket\" but found {} (the file must be ASCII or UTF-8 "
        "text, plain or gzipped, and not in an archive)",
        quoted(line))};
  }
  header.is_vector = choose<bool>("object", words.word(), object_words);
  header.format = choose<format_kind>("format", words.word(), format_words);
  const std::string field = lower_case(words.word());
  header.field = choose<field_kind>("field", field == "float" || field == "double" ? "real" : field,
                                    field_words);
  header.symmetry = choose<symmetry_kind>("symmetry", words.word(), symmetry_words);
  words.expect_line_end("the banner (lines must end in LF or CRLF)");
  if (const std::string cause = contradiction_in(header); !cause.empty()) throw line_fault{cause};
}

void parse_sizes(tokenizer words, matrix_market_header& header) {
  const auto size = [&](std::string_view what) {
    const index_t value = words.integer(what);
    if (value < 0) throw line_fault{fmt::format("the {} is negative: {}", what, value)};
    return value;
  };
  header.rows = size("number of rows");
  header.cols = header.is_vector ? 1 : size("number of columns");
  if (std::max(header.rows, header.cols) > max_sparse_dimension) {
    throw line_fault{fmt::format("the matrix is {}x{}, but a dimension can be at most {}",
                                 header.rows, header.cols, max_sparse_dimension)};
  }
  const bool is_array = header.format == format_kind::array;
  header.entries = is_array ? array_entries(header) : size("number of entries");
  words.expect_line_end(fmt::format("the sizes of this {} file", to_string(header.format)));
  if (const std::string cause = contradiction_in(header); !cause.empty()) throw line_fault{cause};
}

}  // namespace

std::string contradiction_in(const matrix_market_header& header) {
  const bool is_general = header.symmetry == symmetry_kind::general;
  if (header.field == field_kind::pattern) {
    if (header.format == format_kind::array) return "an array file cannot be a pattern";
    if (!is_general && header.symmetry != symmetry_kind::symmetric) {
      return fmt::format("a pattern has no values, so it cannot be {}", to_string(header.symmetry));
    }
  }
  if (!is_general && header.rows != header.cols) {
    return fmt::format("a {} matrix must be square, not {}x{}", to_string(header.symmetry),
                       header.rows, header.cols);
  }
  return {};
}

matrix_market_header read_header(text_input& input) try {
  matrix_market_header header;
  parse_banner(first_line_with_text(input), header);
  while (const auto line = input.next_line()) {
    if (tokenizer words = words_of(*line); !words.at_line_end()) {
      parse_sizes(words, header);
      return header;
    }
  }
  throw line_fault{"the file ends before the line with the sizes (lines must end in LF or CRLF)"};
} catch (const line_fault& fault) {
  input.fail_at(std::max<index_t>(input.lines_read(), 1), fault.cause);
}

}  // namespace krylite::detail

namespace krylite {

std::string_view to_string(detail::format_kind format) {
  return detail::format_words.at(static_cast<std::size_t>(format));
}

std::string_view to_string(detail::field_kind field) {
  return detail::field_words.at(static_cast<std::size_t>(field));
}

std::string_view to_string(detail::symmetry_kind symmetry) {
  return detail::symmetry_words.at(static_cast<std::size_t>(symmetry));
}

}  // namespace krylite
