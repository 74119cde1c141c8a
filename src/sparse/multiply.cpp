// The way into every operator: all checks of a product stand here.
#include <span>

#include <krylite/operator.hpp>

#include "runtime/backend.hpp"
#include "runtime/check.hpp"
#include "runtime/portable.hpp"
#include "sparse/format.hpp"

namespace krylite {
namespace {

using detail::operand;

void check_rows(const detail::checker& check, const row_positions& rows, const operand& x,
                const operand& y) {
  const index_t offset = rows.offset.value_or(0);
  const index_t run = y.rows() - rows.extra.size();
  check.require(run >= 0, "there are {} extra rows but y has {}", rows.extra.size(), y.rows());
  check.require(offset >= 0 && offset <= x.rows() - run,
                "{} rows from offset {} do not lie in the {} rows of x", run, offset, x.rows());
  check.input({"rows.extra", rows.extra});
}

template <scalar T>
void check_operands(const detail::checker& check, const operand& x, block_view<T> result,
                    const epilogue<T>& steps) {
  const auto outputs = detail::outputs_of(result, steps);
  const operand& y = outputs[0];
  const operand& z = outputs[1];
  check.require(x.cols() == y.cols(), "x has {} columns but y has {}", x.cols(), y.cols());
  check.require(x.rows() == y.rows() || steps.rows.is_given() || !detail::reads_x(steps),
                "a shift or a dot with x needs `rows` or a square matrix, not {}x{}", y.rows(),
                x.rows());
  if (steps.rows.is_given()) check_rows(check, steps.rows, x, y);
  check.input(x);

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
  check_operands(check, {"x", x}, y, steps);
  A.apply(q, x, y, steps);
}

template <scalar T>
void detail::finish_product(queue& q, block_view<const T> Ax, block_view<const T> x,
                            block_view<T> y, const epilogue<T>& steps) {
  const detail::checker check("apply_epilogue", q);
  check.same_shape({"Ax", Ax}, {"y", y});
  check.input({"Ax", Ax});
  const auto outputs = outputs_of(y, steps);
  check.same_or_disjoint({"Ax", Ax}, outputs[0]);
  for (const operand& output : std::span(outputs).subspan(1)) check.disjoint({"Ax", Ax}, output);
  check_operands(check, {"x", x}, y, steps);
  detail::with_epilogue(q, x, y, steps, [&](auto on, const auto& kernel_steps) {
    detail::finish_products(on, detail::native(Ax), kernel_steps);
  });
}

KRYLITE_INSTANTIATE(multiply);
KRYLITE_INSTANTIATE(detail::finish_product);

}  // namespace krylite
