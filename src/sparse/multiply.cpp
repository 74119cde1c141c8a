// The way into every operator: all checks of a product stand here.
#include <array>

#include <krylite/operator.hpp>

#include "runtime/backend.hpp"
#include "runtime/check.hpp"
#include "runtime/portable.hpp"
#include "sparse/epilogue.hpp"

namespace krylite {
namespace {

using detail::operand;

template <scalar T>
void check_operands(const detail::checker& check, const operand& x, const operand& y,
                    const epilogue<T>& steps) {
  check.require(x.cols() == y.cols(), "x has {} columns but y has {}", x.cols(), y.cols());
  check.require(x.rows() == y.rows() || !detail::reads_x(steps),
                "a shift or a dot with x needs a square matrix, not {}x{}", y.rows(), x.rows());
  check.input(x);

  const operand z("z", steps.z);
  const std::array outputs{y, z, operand("dot_yy", steps.dot_yy), operand("dot_xy", steps.dot_xy),
                           operand("dot_xx", steps.dot_xx)};
  if (!z.empty()) check.same_shape(z, y);
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    const operand& output = outputs[k];
    if (output.empty()) continue;
    if (k >= 2) check.result_per_column(output, y);
    check.output(output);
    check.disjoint(output, x);
    for (std::size_t earlier = 0; earlier < k; ++earlier) check.disjoint(output, outputs[earlier]);
  }

  for (const auto& [name, factor] : {std::pair{"alpha", &steps.alpha},
                                     {"beta", &steps.beta},
                                     {"shift", &steps.shift},
                                     {"delta", &steps.delta},
                                     {"eta", &steps.eta}}) {
    if (!factor->is_array()) continue;
    check.factor(name, *factor, y);
    for (const operand& output : outputs) check.disjoint({name, factor->values()}, output);
  }
}

}  // namespace

template <scalar T>
void multiply(queue& q, const linear_operator<T>& A, in_block<T> x, out_block<T> y,
              const in_epilogue<T>& steps) {
  const detail::checker check("multiply", q);
  check.require(x.rows() == A.cols(), "A is {}x{} but x has {} rows", A.rows(), A.cols(), x.rows());
  check.require(y.rows() == A.rows(), "A is {}x{} but y has {} rows", A.rows(), A.cols(), y.rows());
  check.on_device("A", A.location());
  check_operands(check, {"x", x}, {"y", y}, steps);
  A.apply(q, x, y, steps);
}

template <scalar T>
void apply_epilogue(queue& q, in_block<T> Ax, in_block<T> x, out_block<T> y,
                    const epilogue<T>& steps) {
  const detail::checker check("apply_epilogue", q);
  check.same_shape({"Ax", Ax}, {"y", y});
  check.input({"Ax", Ax});
  check.same_or_disjoint({"Ax", Ax}, {"y", y});
  check_operands(check, {"x", x}, {"y", y}, steps);
  detail::dispatch(q, [&](auto on) {
    for (index_t j = 0; j < y.cols(); ++j) {
      detail::finish_column<T>(on.unless(steps.skip), detail::native(Ax.column(j)),
                               detail::epilogue_of_column(j, x, y, steps));
    }
  });
}

KRYLITE_INSTANTIATE(multiply);
KRYLITE_INSTANTIATE(apply_epilogue);

}  // namespace krylite
