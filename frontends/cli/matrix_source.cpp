#include "matrix_source.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include <fmt/core.h>

#include <krylite/error.hpp>

namespace krylite::cli {

matrix_source::matrix_source(std::string argument) : argument_(std::move(argument)) {
  const std::size_t colon = std::min(argument_.find(':'), argument_.size());
  generator_ = argument_.substr(0, colon);
  const char* const end = argument_.data() + argument_.size();
  const char* const digits = std::min<const char*>(argument_.data() + colon + 1, end);
  const auto [stop, status] = std::from_chars(digits, end, size_);
  const bool has_size = status == std::errc{} && stop == end;
  const bool is_known = std::ranges::count(generators(), generator_, &generator_info::name) > 0;

  if (std::error_code ignored;
      std::filesystem::exists(argument_, ignored) || (!has_size && !is_known)) {
    file_.emplace(argument_);
  } else if (!has_size) {
    throw invalid_argument(
        fmt::format("{}: a generated matrix needs a whole number as its size, as in {}:100",
                    argument_, generator_));
  }
}

}  // namespace krylite::cli
