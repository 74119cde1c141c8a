#include "sparse/stencil.hpp"

#include "sparse/epilogue_pass.hpp"

namespace krylite::detail {

template <class T, class Backend>
void stencil_product(Backend on, T below, T centre, T above, const block_epilogue<T>& steps) {
  finish_elements(on, steps, [=, x = steps.x] KRYLITE_DEVICE(index_t i, index_t j) {
    const T before = i > 0 ? x(i - 1, j) : T{};
    const T after = i + 1 < x.rows() ? x(i + 1, j) : T{};
    return below * before + centre * x(i, j) + above * after;
  });
}

KRYLITE_INSTANTIATE_NATIVE(stencil_product, backend);

}  // namespace krylite::detail
