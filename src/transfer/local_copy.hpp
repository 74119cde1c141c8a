#pragma once

#include <krylite/transfer.hpp>

namespace krylite::detail {

/// Copies between two blocks on the back end's own device.
template <class Backend>
void local_copy(Backend on, const raw_block& from, const raw_block& to);

}  // namespace krylite::detail
