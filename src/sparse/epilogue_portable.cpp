// The passes that end a product.
#include "block/upload.hpp"
#include "sparse/epilogue_pass.hpp"
#include "sparse/leftovers.hpp"

namespace krylite::detail {

template <scalar T, class Backend>
block_epilogue<native_t<T>> epilogue_of(Backend on, scratch& frame, block_view<const T> x,
                                        block_view<T> y, const epilogue<T>& steps) {
  return {.x = native(x),
          .y = native(y),
          .z = native(steps.z),
          .alpha = factors_of(on, frame, steps.alpha),
          .beta = factors_of(on, frame, steps.beta),
          .shift = factors_of(on, frame, steps.shift),
          .delta = factors_of(on, frame, steps.delta),
          .eta = factors_of(on, frame, steps.eta),
          .row_offset = steps.rows.offset.value_or(0),
          .extra_rows = steps.rows.extra,
          .dot_yy = native(steps.dot_yy),
          .dot_xy = native(steps.dot_xy),
          .dot_xx = native(steps.dot_xx),
          .is_shifted = !steps.shift.is_zero(),
          .reads_x = reads_x(steps),
          .has_dots = steps.dot_yy.size() + steps.dot_xy.size() + steps.dot_xx.size() > 0,
          .is_chained = !steps.z.empty(),
          .has_arrays = steps.alpha.is_array() || steps.beta.is_array() || steps.shift.is_array() ||
                        steps.delta.is_array() || steps.eta.is_array()};
}

template <class T, class Backend>
void finish_products(Backend on, in_block<T> products, const block_epilogue<T>& steps) {
  finish_elements(on, steps, [=] KRYLITE_DEVICE(index_t i, index_t j) {
    return products.empty() ? T{} : products(i, j);
  });
}

template <class T, class Backend>
void sum_dots(Backend on, const block_epilogue<T>& steps) {
  reduce_columns<fused_dots<T>>(
      on, shape_of(steps.y),
      [=] KRYLITE_DEVICE(index_t i, index_t j) { return steps.terms_at(i, j); },
      [=] KRYLITE_DEVICE(index_t j, fused_dots<T> total) { steps.store(j, total); });
}

template <class T, class Backend>
void finish_leftovers(Backend on, const leftovers<T>& left, const block_epilogue<T>& steps) {
  const index_t cols = steps.y.cols();
  if (steps.has_dots) {
    reduce_columns<fused_dots<T>, 1>(
        on, shape{left.workers, cols, layout::row_major},
        [=] KRYLITE_DEVICE(index_t w, index_t j) {
          const fused_dots<T> own = left.dots(w, j);
          return own + left.finish_head(steps, w, j);
        },
        [=] KRYLITE_DEVICE(index_t j, fused_dots<T> total) { steps.store(j, total); });
  } else if (left.head_rows != nullptr) {
    for_each(on, left.workers * cols,
             [=] KRYLITE_DEVICE(index_t k) { left.finish_head(steps, k / cols, k % cols); });
  }
}

KRYLITE_INSTANTIATE(epilogue_of, backend);
KRYLITE_INSTANTIATE_NATIVE(finish_products, backend);
KRYLITE_INSTANTIATE_NATIVE(sum_dots, backend);
KRYLITE_INSTANTIATE_NATIVE(finish_leftovers, backend);

}  // namespace krylite::detail
