#include <krylite/reductions.hpp>

#include "block/kernels.hpp"
#include "runtime/backend.hpp"
#include "runtime/check.hpp"
#include "runtime/portable.hpp"

namespace krylite::detail {

template <scalar T>
void reductions<T>::dotc(queue& q, input x, input y, vector_view<T> result) {
  const checker check("dotc", q);
  check.same_shape({"x", x}, {"y", y});
  check.input({"x", x});
  check.input({"y", y});
  check.result_per_column({"the result", result}, {"x", x});
  check.disjoint({"the result", result}, {"y", y});
  dispatch(q, [&]<class B>(B on) { reduction_kernels<T, B>::dotc(on, x, y, result); });
}

template <scalar T>
void reductions<T>::dotc_pairs(queue& q, std::span<const vector_pair<T>> pairs,
                               vector_view<T> result) {
  const checker check("dotc_pairs", q);
  const operand output("the result", result);
  check.require(result.size() == std::ssize(pairs),
                "the result has {} elements but there are {} pairs", result.size(), pairs.size());
  check.output(output);
  for (index_t k = 0; k < result.size(); ++k) {
    for (const operand& x : {operand("an x", pairs[k].x), operand("a y", pairs[k].y)}) {
      check.require(x.rows() == pairs[0].x.size(),
                    "pair {} has {} of {} elements but the first x has {}", k, x.name, x.rows(),
                    pairs[0].x.size());
      check.input(x);
      check.disjoint(output, x);
    }
  }
  dispatch(q, [&]<class B>(B on) { reduction_kernels<T, B>::dotc_pairs(on, pairs, result); });
}

template <scalar T>
void reductions<T>::two_norm(queue& q, input x, vector_view<real_t<T>> result) {
  const checker check("vector_two_norm", q);
  check.input({"x", x});
  check.result_per_column({"the result", result}, {"x", x});
  dispatch(q, [&]<class B>(B on) { reduction_kernels<T, B>::two_norm(on, x, result); });
}

KRYLITE_INSTANTIATE_CLASS(reductions);

}  // namespace krylite::detail
