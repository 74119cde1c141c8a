// The storage formats, by the names that the commands give them.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <krylite/csr5.hpp>
#include <krylite/padded.hpp>

namespace krylite::cli {

inline constexpr std::array<std::pair<std::string_view, padded_format>, 4> padded_formats{
    {{"ellpack", padded_format::ellpack()},
     {"ell", padded_format::ell()},
     {"ellrt", padded_format::ellrt()},
     {"sell", padded_format::sell_c()}}};

inline std::vector<std::string> format_names() {
  std::vector<std::string> names{"auto", "csr", "csr5"};
  for (const auto& [name, format] : padded_formats) names.emplace_back(name);
  return names;
}

/// Calls `use` with A in the named format.
template <scalar T, class Use>
void with_format(queue& q, const csr<T>& A, const std::string& name, Use use) {
  if (name == "csr5") return use(csr5_matrix<T>(q, A));
  for (const auto& [known, format] : padded_formats) {
    if (name == known) return use(padded_matrix<T>(q, A, format));
  }
  use(A);
}

}  // namespace krylite::cli
