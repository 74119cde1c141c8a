// What the classes of all formats do on the way to their kernels.
#pragma once

#include <array>
#include <string_view>

#include <krylite/sparse.hpp>

#include "runtime/check.hpp"
#include "sparse/row_map.hpp"

namespace krylite::detail {

/// These throw invalid_argument.
void check_dimensions(std::string_view call, index_t rows, index_t cols);
void check_offsets(std::string_view call, offset_pointer offsets, index_t size);

inline offset_pointer pointer_to(const offset_buffer& offsets) {
  return std::visit([](const auto& array) { return offset_pointer(array.data()); }, offsets);
}

/// The first two are blocks, and the others have an element for each column.
template <scalar T>
std::array<operand, 5> outputs_of(block_view<T> y, const epilogue<T>& steps) {
  return {operand("y", y), operand("z", steps.z), operand("dot_yy", steps.dot_yy),
          operand("dot_xy", steps.dot_xy), operand("dot_xx", steps.dot_xx)};
}

/// Refuses a product whose outputs overlap an array of its matrix.
template <scalar T>
void check_outputs_avoid(const queue& q, const operand& array, block_view<T> y,
                         const epilogue<T>& steps) {
  const checker check("multiply", q);
  for (const operand& output : outputs_of(y, steps)) check.disjoint(output, array);
}

/// The checks of an operator's `diagonal`.
template <scalar T>
void check_diagonal(const queue& q, const linear_operator<T>& A, vector_view<T> d,
                    const operand& array) {
  const checker check("diagonal", q);
  check.require(d.size() == A.rows(), "A is {}x{} but d has {} elements", A.rows(), A.cols(),
                d.size());
  check.on_device("A", A.location());
  check.output({"d", d});
  check.disjoint({"d", d}, array);
}

/// Calls product(on, kernel_steps) if A has elements, and otherwise only runs the epilogue.
template <scalar T, class Product>
void apply_sparse(queue& q, const sparse<T>& A, block_view<const T> x, block_view<T> y,
                  const epilogue<T>& steps, Product product) {
  check_outputs_avoid(q, {"the values of A", A.values()}, y, steps);
  with_epilogue(q, x, y, steps, [&](auto on, const auto& kernel_steps) {
    A.size() > 0 ? product(on, kernel_steps) : finish_products(on, {}, kernel_steps);
  });
}

template <scalar T, template <class> class Rows>
void apply_sparse_transposed(queue& q, const sparse<T>& A, const Rows<native_t<T>>& map,
                             block_view<const T> x, block_view<T> y, const epilogue<T>& steps,
                             conjugation elements) {
  apply_sparse(q, A, x, y, steps, [&]<class B>(B on, const auto& kernel_steps) {
    entry_passes<T, Rows, B>::transposed_product(on, map, elements, kernel_steps);
  });
}

template <scalar T, template <class> class Rows>
bool sparse_diagonal(queue& q, const sparse<T>& A, const Rows<native_t<T>>& map, vector_view<T> d) {
  check_diagonal(q, A, d, {"the values of A", A.values()});
  dispatch(q, [&]<class B>(B on) { entry_passes<T, Rows, B>::diagonal(on, map, native(d)); });
  return true;
}

}  // namespace krylite::detail
