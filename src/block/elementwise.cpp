#include <krylite/elementwise.hpp>

#include <initializer_list>

#include "block/kernels.hpp"
#include "runtime/backend.hpp"
#include "runtime/check.hpp"
#include "runtime/portable.hpp"

namespace krylite::detail {
namespace {

template <scalar T>
struct named_factor {
  std::string_view name;
  const coefficient<T>& value;
};

template <scalar T>
void check_update(std::string_view call, const queue& q, const operand& y,
                  std::initializer_list<operand> inputs,
                  std::initializer_list<named_factor<T>> factors) {
  const checker check(call, q);
  for (const operand& x : inputs) {
    check.same_shape(x, y);
    check.input(x);
    check.same_or_disjoint(x, y);
  }
  check.output(y);
  for (const auto& [name, value] : factors) check.factor(name, value, y);
}

}  // namespace

// On short vectors the host sets the pace, so each call is flattened into straight code.

template <scalar T>
[[gnu::flatten]] void elementwise<T>::fill(queue& q, factor value, output y) {
  check_update<T>("fill", q, {"y", y}, {}, {{"the value", value}});
  dispatch(q, [&]<class B>(B on) { elementwise_kernels<T, B>::fill(on, value, y); });
}

template <scalar T>
[[gnu::flatten]] void elementwise<T>::fill_random(queue& q, std::uint64_t seed, output y) {
  check_update<T>("fill_random", q, {"y", y}, {}, {});
  dispatch(q, [&]<class B>(B on) { elementwise_kernels<T, B>::fill_random(on, seed, y); });
}

template <scalar T>
[[gnu::flatten]] void elementwise<T>::copy(queue& q, input x, output y) {
  check_update<T>("copy", q, {"the destination", y}, {{"the source", x}}, {});
  dispatch(q, [&]<class B>(B on) { elementwise_kernels<T, B>::copy(on, x, y); });
}

template <scalar T>
[[gnu::flatten]] void elementwise<T>::conjugate(queue& q, output y) {
  check_update<T>("conjugate", q, {"y", y}, {}, {});
  dispatch(q, [&]<class B>(B on) { elementwise_kernels<T, B>::conjugate(on, y); });
}

template <scalar T>
[[gnu::flatten]] void elementwise<T>::scale(queue& q, factor a, output y) {
  check_update<T>("scale", q, {"y", y}, {}, {{"a", a}});
  dispatch(q, [&]<class B>(B on) { elementwise_kernels<T, B>::scale(on, a, y); });
}

template <scalar T>
[[gnu::flatten]] void elementwise<T>::axpy(queue& q, factor a, input x, output y) {
  check_update<T>("axpy", q, {"y", y}, {{"x", x}}, {{"a", a}});
  dispatch(q, [&]<class B>(B on) { elementwise_kernels<T, B>::axpy(on, a, x, y); });
}

template <scalar T>
[[gnu::flatten]] void elementwise<T>::axpby(queue& q, factor a, input x, factor b, output y) {
  check_update<T>("axpby", q, {"y", y}, {{"x", x}}, {{"a", a}, {"b", b}});
  dispatch(q, [&]<class B>(B on) { elementwise_kernels<T, B>::axpby(on, a, x, b, y); });
}

template <scalar T>
[[gnu::flatten]] void elementwise<T>::axpbypcz(queue& q, factor a, input x, factor b, output y,
                                               factor c, input z) {
  check_update<T>("axpbypcz", q, {"y", y}, {{"x", x}, {"z", z}}, {{"a", a}, {"b", b}, {"c", c}});
  dispatch(q, [&]<class B>(B on) { elementwise_kernels<T, B>::axpbypcz(on, a, x, b, y, c, z); });
}

template <scalar T>
[[gnu::flatten]] void elementwise<T>::multiply_elements(queue& q, factor a, input x, input y,
                                                        output z) {
  check_update<T>("multiply_elements", q, {"z", z}, {{"x", x}, {"y", y}}, {{"a", a}});
  dispatch(q, [&]<class B>(B on) { elementwise_kernels<T, B>::multiply_elements(on, a, x, y, z); });
}

template <scalar T>
[[gnu::flatten]] void elementwise<T>::split_complex(queue& q, input x, real_output re,
                                                    real_output im) {
  const checker check("split_complex", q);
  check.input({"x", x});
  for (const operand& part : {operand("re", re), operand("im", im)}) {
    check.same_shape({"x", x}, part);
    check.output(part);
    check.disjoint({"x", x}, part);
  }
  check.disjoint({"re", re}, {"im", im});
  dispatch(q, [&]<class B>(B on) { elementwise_kernels<T, B>::split_complex(on, x, re, im); });
}

KRYLITE_INSTANTIATE_CLASS(elementwise);

}  // namespace krylite::detail
