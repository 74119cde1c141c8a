#include "sparse/epilogue.hpp"

#include "runtime/parallel.hpp"

namespace krylite::detail {

template <scalar T, class Backend>
void finish_column(Backend on, vector_view<const native_t<T>> products,
                   const column_epilogue<native_t<T>>& column) {
  using number = native_t<T>;
  reduce<fused_dots<number>>(
      on, column.y.size(),
      [=] KRYLITE_DEVICE(index_t i) {
        return column.template finish_row<true>(i, products.size() > 0 ? products[i] : number{});
      },
      [=] KRYLITE_DEVICE(fused_dots<number> total) { column.store(total); });
}

KRYLITE_INSTANTIATE(finish_column, backend);

}  // namespace krylite::detail
