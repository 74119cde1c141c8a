// The work that is the same for every format.
#include "sparse/elements.hpp"
#include "sparse/epilogue_pass.hpp"
#include "sparse/row_map.hpp"

namespace krylite::detail {

/// sums = alpha op(A) x + beta sums
template <class Backend, class Rows, class T, class Sum>
void scatter(Backend on, const Rows& A, conjugation elements, block_view<const T> x,
             block_view<Sum> sums, column_factors<Sum> alpha, column_factors<Sum> beta) {
  transform(on, shape_of(sums), sums, [=] KRYLITE_DEVICE(index_t i, index_t j) {
    return scaled_or_zero(beta[j], sums(i, j));
  });
  for_each_element<writes::added>(on, A, [=] KRYLITE_DEVICE(index_t i, index_t k) {
    const int column = A.columns[k];
    const T value = conj_if(elements, A.values[k]);
    const T first = x(i, 0);  // ahead of the branch, so that the three loads overlap
    if (!A.is_entry(column, value)) return;
    add_to(sums(column, 0), alpha[0] * widen(value * first));
    if (x.cols() == 1) [[likely]]
      return;
    for (index_t j = 1; j < x.cols(); ++j) {
      add_to(sums(column, j), alpha[j] * widen(value * x(i, j)));
    }
  });
}

template <scalar T, template <class> class Rows, class Backend>
void entry_passes<T, Rows, Backend>::transposed_product(Backend on, const Rows<number>& A,
                                                        conjugation elements,
                                                        const block_epilogue<number>& steps) {
  // A column's terms are added one by one, which a float would not stand for long.
  using sum = wide_t<number>;
  // Several vectors go together only while their sums stay in the cache.
  constexpr index_t cached_sums = 1 << 20;
  const index_t step = std::max<index_t>(cached_sums / std::max(A.rows, A.cols), 1);
  for (index_t first = 0; first < steps.y.cols(); first += step) {
    const index_t count = std::min(step, steps.y.cols() - first);
    const block_epilogue<number> part = steps.column_range(first, count);
    if constexpr (std::is_same_v<sum, number>) {
      if (!part.is_fused()) {
        scatter(on, A, elements, part.x, part.y, part.alpha, part.beta);
        continue;
      }
    }
    scratch frame(on.q);
    const block_view sums(on.q.location(), frame.take<sum>(A.cols * count).data(), A.cols, count);
    scatter(on, A, elements, part.x, sums, {1}, {0});
    finish_elements(on, part, [=] KRYLITE_DEVICE(index_t i, index_t j) {
      return static_cast<number>(sums(i, j));
    });
  }
}

template <scalar T, template <class> class Rows, class Backend>
void entry_passes<T, Rows, Backend>::diagonal(Backend on, const Rows<number>& A,
                                              vector_view<number> d) {
  for_each(on, A.rows, [=] KRYLITE_DEVICE(index_t i) {
    const row_extent own = A.empty() ? row_extent{i, 0, 0, 1} : A.extent(i);
    number sum{};
    for (index_t k = own.first; k < own.end; k += own.step) {
      if (A.columns[A.position(k)] == own.row) sum += A.values[A.position(k)];
    }
    d[own.row] = sum;
  });
}

KRYLITE_INSTANTIATE_CLASS(entry_passes, compressed_rows, backend);
KRYLITE_INSTANTIATE_CLASS(entry_passes, padded_rows, backend);

}  // namespace krylite::detail
