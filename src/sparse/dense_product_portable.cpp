// Each row of A is one reduction, with a sum for each of several vectors.
#include "sparse/dense_product.hpp"

#include "runtime/parallel.hpp"

namespace krylite::detail {

template <class T, class Backend>
void dense_block_product(Backend on, block_view<const T> A, conjugation elements,
                         const block_epilogue<T>& steps) {
  constexpr int width = sizeof(T) <= 8 ? 8 : 4;
  using sums = pack<T, width>;
  for (index_t first = 0; first < steps.y.cols(); first += width) {
    const auto part = steps.column_range(first, std::min<index_t>(width, steps.y.cols() - first));
    reduce_columns<sums, 2>(
        on, shape_of(A.transposed()),
        [=, x = part.x] KRYLITE_DEVICE(index_t k, index_t i) {
          const T a = conj_if(elements, A(i, k));
          sums terms = load_elements<width>(x, k, 0);
          for (T& term : terms.elements) term = a * term;
          return terms;
        },
        [=] KRYLITE_DEVICE(index_t i, sums total) {
          for (int j = 0; j < width; ++j) {
            if (j < part.y.cols()) part.template finish<false>(i, j, total[j]);
          }
        });
  }
}

KRYLITE_INSTANTIATE_NATIVE(dense_block_product, backend);

}  // namespace krylite::detail
