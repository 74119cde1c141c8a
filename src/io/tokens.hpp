// The words and numbers of a line. Common spellings take an inline path; the rest, and every error,
// are left to tokens.cpp.
#pragma once

#include <charconv>
#include <string>
#include <string_view>

#include <krylite/scalar.hpp>

namespace krylite::detail {

/// In quotes, shortened, and with unprintable bytes escaped: fit for a message.
std::string quoted(std::string_view text);

/// These throw line_fault, which calls the number `what`.
index_t parse_integer(std::string_view word, std::string_view what);
template <real_scalar R>
R parse_real(std::string_view word, std::string_view what);
[[noreturn]] void reject_surplus(std::string_view word, std::string_view after);

/// Walks over text that ends in '\n'.
class tokenizer {
 public:
  tokenizer(const char* begin, const char* end) : at_(begin), end_(end) {}

  bool at_end() const { return at_ == end_; }

  /// Whether the line has no more data: it ends here, or a comment starts.
  bool at_line_end() {
    skip_blanks();
    return *at_ == '\n' || *at_ == '%';
  }

  void expect_line_end(std::string_view after) {
    if (!at_line_end()) reject_surplus(word(), after);
  }

  void next_line() {
    while (*at_++ != '\n') {
    }
  }

  /// Empty at the end of the line.
  std::string_view word() {
    skip_blanks();
    const char* const start = at_;
    while (!ends_word(*at_)) ++at_;
    return {start, at_};
  }

  index_t integer(std::string_view what) {
    skip_blanks();
    constexpr int safe_digits = 18;
    index_t value = 0;
    int n = 0;
    for (; n < safe_digits && at_[n] >= '0' && at_[n] <= '9'; ++n)
      value = 10 * value + (at_[n] - '0');
    if (n == 0 || !ends_word(at_[n])) return parse_integer(word(), what);
    at_ += n;
    return value;
  }

  template <real_scalar R>
  R real(std::string_view what) {
    skip_blanks();
    R value = 0;
    const auto [stop, status] = std::from_chars(at_, end_, value);
    if (status != std::errc{} || !ends_word(*stop)) return parse_real<R>(word(), what);
    at_ = stop;
    return value;
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
  static bool ends_word(char c) { return is_blank(c) || c == '\n'; }

  void skip_blanks() {
    while (is_blank(*at_)) ++at_;
  }

  const char* at_;
  const char* end_;
};

}  // namespace krylite::detail
