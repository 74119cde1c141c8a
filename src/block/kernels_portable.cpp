#include "block/kernels.hpp"

#include "runtime/factor.hpp"
#include "runtime/parallel.hpp"
#include "runtime/sums.hpp"

namespace krylite::detail {

template <scalar T, class Backend>
void block_kernels<T, Backend>::fill(Backend on, const coefficient<T>& value, block_view<T> y) {
  for (index_t j = 0; j < y.cols(); ++j) {
    const auto v = factor_of(value, j);
    transform(on, native(y.column_range(j, 1)),
              [=] KRYLITE_DEVICE(index_t, index_t) { return *v; });
  }
}

template <scalar T, class Backend>
void block_kernels<T, Backend>::axpby(Backend on, const coefficient<T>& a, block_view<const T> x,
                                      const coefficient<T>& b, block_view<T> y) {
  for (index_t j = 0; j < y.cols(); ++j) {
    const auto aj = factor_of(a, j);
    const auto bj = factor_of(b, j);
    const auto xj = native(x.column(j));
    const auto yj = native(y.column(j));
    transform(on, block_view<native_t<T>>(yj), [=] KRYLITE_DEVICE(index_t i, index_t) {
      return add_scaled(*aj * xj[i], *bj, yj[i]);
    });
  }
}

template <scalar T, class Backend>
void block_kernels<T, Backend>::dotc(Backend on, block_view<const T> x, block_view<const T> y,
                                     vector_view<T> result) {
  using number = native_t<T>;
  reduce_columns<wide_t<number>>(
      on, shape_of(x),
      [x = native(x), y = native(y)]
      KRYLITE_DEVICE(index_t i, index_t j) { return conj(widen(x(i, j))) * widen(y(i, j)); },
      [result = native(result)]
      KRYLITE_DEVICE(index_t j, wide_t<number> sum) { result[j] = static_cast<number>(sum); });
}

template <scalar T, class Backend>
void block_kernels<T, Backend>::two_norm(Backend on, block_view<const T> x,
                                         vector_view<real_t<T>> result) {
  reduce_columns<square_sum>(
      on, shape_of(x),
      [x = native(x)] KRYLITE_DEVICE(index_t i, index_t j) { return square_sum::of(x(i, j)); },
      [=] KRYLITE_DEVICE(index_t j, square_sum sum) {
        result[j] = static_cast<real_t<T>>(sum.root());
      });
}

KRYLITE_INSTANTIATE_CLASS(block_kernels, backend);

}  // namespace krylite::detail
