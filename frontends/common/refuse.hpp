// The front ends' own checks of arguments.
#pragma once

#include <fmt/core.h>

#include <krylite/error.hpp>

namespace krylite::frontend {

/// What an interface defines and krylite does not do.
class not_supported : public error {
 public:
  using error::error;
};

template <class Error = invalid_argument, class... Values>
[[noreturn]] void refuse(fmt::format_string<const Values&...> message, const Values&... values) {
  throw Error(fmt::format(message, values...));
}

template <class Error = invalid_argument, class... Values>
void require(bool condition, fmt::format_string<const Values&...> message,
             const Values&... values) {
  if (!condition) refuse<Error, Values...>(message, values...);
}

template <class T>
T* non_null(T* pointer, const char* name) {
  require(pointer != nullptr, "{} is null", name);
  return pointer;
}

}  // namespace krylite::frontend
