#include "report.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>
#include <unistd.h>

#include <krylite/error.hpp>

namespace krylite::cli {
namespace {

std::string text_of(const report& value) {
  if (value.is_string()) return value;
  if (value.is_boolean()) return value ? "yes" : "no";
  return value.is_number_float() ? fmt::format("{:.6g}", value.get<double>()) : value.dump();
}

void flush_output() {
  if (std::fflush(stdout) != 0) throw file_error("cannot write to standard output");
}

}  // namespace

void print_json(const report& fields) {
  fmt::print("{}\n", fields.dump(2, ' ', false, report::error_handler_t::replace));
  flush_output();
}

void print_table(const report& fields) {
  for (const auto& field : fields.items()) {
    std::string label = field.key();
    std::ranges::replace(label, '_', ' ');
    fmt::print("{:<18}{}\n", label, text_of(field.value()));
  }
  flush_output();
}

status_line::~status_line() {
  if (visible_) std::fputs("\r\033[K", stderr);
}

void status_line::show(std::string_view text) {
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  if (!is_terminal || (visible_ && since_drawn_.seconds() < 0.1)) return;
  fmt::print(stderr, "\r{:.79}\033[K", text);
  visible_ = true;
  since_drawn_ = {};
}

}  // namespace krylite::cli
