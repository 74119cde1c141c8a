#include <krylite/elementwise.hpp>
#include <krylite/reductions.hpp>

#include "block/kernels.hpp"
#include "runtime/backend.hpp"
#include "runtime/check.hpp"
#include "runtime/portable.hpp"

namespace krylite::detail {

template <scalar T>
void fill(queue& q, const coefficient<T>& value, block_view<T> y) {
  const checker check("fill", q);
  check.output({"y", y});
  check.factor("the value", value, {"y", y});
  dispatch(q, [&]<class B>(B on) { block_kernels<T, B>::fill(on, value, y); });
}

template <scalar T>
void axpby(queue& q, const coefficient<T>& a, block_view<const T> x, const coefficient<T>& b,
           block_view<T> y) {
  const checker check("axpby", q);
  check.same_shape({"x", x}, {"y", y});
  check.input({"x", x});
  check.output({"y", y});
  check.same_or_disjoint({"x", x}, {"y", y});
  check.factor("a", a, {"y", y});
  check.factor("b", b, {"y", y});
  dispatch(q, [&]<class B>(B on) { block_kernels<T, B>::axpby(on, a, x, b, y); });
}

template <scalar T>
void dotc(queue& q, block_view<const T> x, block_view<const T> y, vector_view<T> result) {
  const checker check("dotc", q);
  check.same_shape({"x", x}, {"y", y});
  check.input({"x", x});
  check.input({"y", y});
  check.result_per_column({"the result", result}, {"x", x});
  check.disjoint({"the result", result}, {"y", y});
  dispatch(q, [&]<class B>(B on) { block_kernels<T, B>::dotc(on, x, y, result); });
}

template <scalar T>
void vector_two_norm(queue& q, block_view<const T> x, vector_view<real_t<T>> result) {
  const checker check("vector_two_norm", q);
  check.input({"x", x});
  check.result_per_column({"the result", result}, {"x", x});
  dispatch(q, [&]<class B>(B on) { block_kernels<T, B>::two_norm(on, x, result); });
}

KRYLITE_INSTANTIATE(fill);
KRYLITE_INSTANTIATE(axpby);
KRYLITE_INSTANTIATE(dotc);
KRYLITE_INSTANTIATE(vector_two_norm);

}  // namespace krylite::detail
