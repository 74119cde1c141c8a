#include "io/tokens.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "io/text_input.hpp"

namespace krylite::detail {
namespace {

[[noreturn]] void reject(std::string_view word, std::string_view what, std::string_view problem) {
  throw line_fault{fmt::format("the {} {} {}", what, quoted(word), problem)};
}

}  // namespace

std::string quoted(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string result = "\"";
  for (const unsigned char c : text.substr(0, longest)) {
    result +=
        c >= ' ' && c <= '~' ? std::string(1, static_cast<char>(c)) : fmt::format("\\x{:02x}", c);
  }
  return result + (text.size() > longest ? "...\"" : "\"");
}

template <real_scalar R>
R parse_real(std::string_view word, std::string_view what) {
  if (word.empty() || word.front() == '%') throw line_fault{fmt::format("the {} is missing", what)};
  if (word.find(',') != std::string_view::npos) {
    reject(word, what, "has a comma: write decimals with a point, and separate numbers by spaces");
  }

  // Fortran writes a leading plus sign, and D for the exponent.
  std::string plain(word.substr(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0));
  std::ranges::replace_if(plain, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  const char* const end = plain.data() + plain.size();

  R value = 0;
  const auto [stop, status] = std::from_chars(plain.data(), end, value);
  if (stop != end || status == std::errc::invalid_argument) reject(word, what, "is not a number");
  if (status == std::errc{}) return value;

  // Out of range: too small rounds to zero, but too large has no honest value.
  long double wide = 0;
  const bool is_small = std::from_chars(plain.data(), end, wide).ec == std::errc{}
                            ? std::abs(wide) < 1
                            : plain.find('-', 1) != std::string::npos;
  if (is_small) return plain.starts_with('-') ? -R{0} : R{0};
  reject(word, what,
         fmt::format("is too large for {} precision", sizeof(R) == 4 ? "single" : "double"));
}

// Array languages save indices as they do values, such as 1.2000000e+01.
index_t parse_integer(std::string_view word, std::string_view what) {
  const auto value = parse_real<double>(word, what);
  if (value != std::trunc(value)) reject(word, what, "is not a whole number");
  if (std::abs(value) >= 0x1p63) reject(word, what, "is too large");
  return static_cast<index_t>(value);
}

void reject_surplus(std::string_view word, std::string_view after) {
  throw line_fault{fmt::format("unexpected {} after {}", quoted(word), after)};
}

template float parse_real(std::string_view, std::string_view);
template double parse_real(std::string_view, std::string_view);

}  // namespace krylite::detail
