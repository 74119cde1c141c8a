#include <krylite/tall_skinny.hpp>

#include "block/kernels.hpp"
#include "runtime/backend.hpp"
#include "runtime/check.hpp"
#include "runtime/portable.hpp"

namespace krylite::detail {
namespace {

/// V and W have the same rows, and C joins their columns.
void check_shapes(const checker& check, const operand& V, const operand& C, const operand& W) {
  check.require(V.rows() == W.rows(), "V has {} rows but W has {}", V.rows(), W.rows());
  check.require(C.rows() == V.cols() && C.cols() == W.cols(),
                "C is {}x{} but V has {} columns and W has {}", C.rows(), C.cols(), V.cols(),
                W.cols());
}

template <scalar T>
void check_product(const checker& check, const operand& left, const operand& right,
                   const operand& result, const scaling<T>& factors) {
  for (const operand& x : {left, right}) {
    check.input(x);
    check.disjoint(x, result);
  }
  check.output(result);
  check.factor("alpha", factors.alpha, result);
  check.factor("beta", factors.beta, result);
}

}  // namespace

// On short blocks the host sets the pace, so each call is flattened into straight code.

template <scalar T>
[[gnu::flatten]] void tall_skinny<T>::inner_products(queue& q, input V, input W, block_view<T> C,
                                                     const scaling<T>& factors, conjugation of_V) {
  const checker check("inner_products", q);
  check_shapes(check, {"V", V}, {"C", C}, {"W", W});
  check_product(check, {"V", V}, {"W", W}, {"C", C}, factors);
  dispatch(q, [&]<class B>(B on) {
    tall_skinny_kernels<T, B>::inner_products(on, V, W, C, factors, of_V);
  });
}

template <scalar T>
[[gnu::flatten]] void tall_skinny<T>::matrix_product(queue& q, input V, block_view<const T> C,
                                                     output W, const scaling<T>& factors) {
  const checker check("matrix_product", q);
  check_shapes(check, {"V", V}, {"C", C}, {"W", W});
  check_product(check, {"V", V}, {"C", C}, {"W", W}, factors);
  dispatch(q,
           [&]<class B>(B on) { tall_skinny_kernels<T, B>::matrix_product(on, V, C, W, factors); });
}

template <scalar T>
[[gnu::flatten]] void tall_skinny<T>::matrix_product_in_place(queue& q, output V,
                                                              block_view<const T> C,
                                                              const scaling<T>& factors) {
  const checker check("matrix_product_in_place", q);
  check.require(C.rows() == V.cols(), "C is {}x{} but V has {} columns", C.rows(), C.cols(),
                V.cols());
  check.require(C.cols() <= C.rows(), "C is {}x{}, so the product would not fit in V", C.rows(),
                C.cols());
  check.input({"C", C});
  check.output({"V", V});
  check.disjoint({"C", C}, {"V", V});
  check.factor("alpha", factors.alpha, {"C", C}, {"V", V});
  check.factor("beta", factors.beta, {"C", C}, {"V", V});
  dispatch(q, [&]<class B>(B on) {
    tall_skinny_kernels<T, B>::matrix_product_in_place(on, V, C, factors);
  });
}

KRYLITE_INSTANTIATE_CLASS(tall_skinny);

}  // namespace krylite::detail
