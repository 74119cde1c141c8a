#pragma once

#include "sparse/epilogue.hpp"

namespace krylite::detail {

template <class T, class Backend>
void stencil_product(Backend on, T below, T centre, T above, const block_epilogue<T>& steps);

}  // namespace krylite::detail
