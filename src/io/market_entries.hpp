#pragma once

#include <vector>

#include "io/market_format.hpp"
#include "io/text_input.hpp"

namespace krylite::detail {

/// Parses the rest of a file, in pieces and on all threads, and checks it against its header.
template <scalar T>
std::vector<listed_entries<T>> read_entries(text_input& input, const matrix_market_header& header);

}  // namespace krylite::detail
