// Cuts tall-skinny products into panels, and does those that are too thin for the panel kernels.
#include <algorithm>

#include "block/formula.hpp"
#include "block/kernels.hpp"
#include "block/panels.hpp"
#include "block/upload.hpp"
#include "runtime/parallel.hpp"

namespace krylite::detail {

/// Calls visit(first, count) for each panel of a block.
template <class Visit>
void for_each_panel(index_t cols, Visit visit) {
  for (index_t j = 0; j < cols; j += panel_width) visit(j, std::min(panel_width, cols - j));
}

/// C = alpha S + beta C, where element m + k C.rows() of S is the sum of that column of terms.
template <class T, class Terms>
void sum_into(backend on, shape s, Terms terms, indexed<T> C, column_factors<T> alpha,
              column_factors<T> beta) {
  reduce_columns<wide_t<T>>(on, s, terms, [=] KRYLITE_DEVICE(index_t element, wide_t<T> sum) {
    const index_t k = element / C.rows();
    T& c = C(element % C.rows(), k);
    c = updated(widen(alpha[k]) * sum, beta[k], c);
  });
}

template <class Input, class T>
void one_inner_product(backend on, Input v, Input w, conjugation of_V, indexed<T> C,
                       column_factors<T> alpha, column_factors<T> beta) {
  const auto terms = [=]
      KRYLITE_DEVICE(index_t i, index_t) { return conj_if(of_V, widen(v(i, 0))) * widen(w(i, 0)); };
  sum_into(on, {v.rows(), 1, layout::column_major}, terms, C, alpha, beta);
}

/// For a V of one column. The one row of C is then a coefficient like the others.
template <class T, class Input, class Output>
void outer_product(backend on, const panel_update<T>& update, Input V, Output W) {
  const auto v = [=] KRYLITE_DEVICE(index_t i, index_t) { return V(i, 0); };
  const column_factors<T> c{{}, update.C.data, update.C.across.stride};
  const auto element = [] KRYLITE_DEVICE(T alpha, T v_i, T c_k, T beta, const T& w) {
    return updated(widen(v_i) * (widen(alpha) * widen(c_k)), beta, w);
  };
  transform(on, shape_of(update.W), W, formula(element, update.alpha, v, c, update.beta, W));
}

template <scalar T>
void product_by_panels(backend on, const panel_update<native_t<T>>& whole) {
  if (whole.W.rows() == 0) return;
  for_each_panel(whole.W.cols(), [&](index_t k, index_t width) {
    for_each_panel(whole.V.cols(), [&](index_t m, index_t depth) {
      panel_product<T>(
          on, {whole.V.column_range(m, depth), whole.C.row_range(m, depth).column_range(k, width),
               whole.W.column_range(k, width), whole.alpha.from_column(k),
               m == 0 ? whole.beta.from_column(k) : column_factors<native_t<T>>{1}});
    });
  });
}

template <scalar T, class Backend>
void tall_skinny_kernels<T, Backend>::inner_products(Backend on, input V, input W, block_view<T> C,
                                                     const scaling<T>& factors, conjugation of_V) {
  scratch frame(on.q);
  const auto alpha = factors_of(on, frame, factors.alpha);
  const auto beta = factors_of(on, frame, factors.beta);
  if (C.rows() == 1 && C.cols() == 1) {
    return with_accessors(
        [&](auto... vw) { one_inner_product(on, vw..., of_V, indexed_of(C), alpha, beta); }, V, W);
  }
  for_each_panel(W.cols(), [&](index_t k, index_t cols) {
    for_each_panel(V.cols(), [&](index_t m, index_t rows) {
      scratch inner_frame(on.q);
      const auto parts = panel_gram<T>(on, inner_frame, indexed_of(V).column_range(m, rows),
                                       indexed_of(W).column_range(k, cols), of_V);
      sum_into(on, shape_of(indexed_of(parts)), parts,
               indexed_of(C.row_range(m, rows).column_range(k, cols)), alpha.from_column(k),
               beta.from_column(k));
    });
  });
}

template <scalar T, class Backend>
void tall_skinny_kernels<T, Backend>::matrix_product(Backend on, input V, block_view<const T> C,
                                                     output W, const scaling<T>& factors) {
  if (V.cols() == 0) return elementwise_kernels<T, Backend>::scale(on, factors.beta, W);
  scratch frame(on.q);
  const panel_update<native_t<T>> update{indexed_of(V), indexed_of(C), indexed_of(W),
                                         factors_of(on, frame, factors.alpha),
                                         factors_of(on, frame, factors.beta)};
  if (V.cols() > 1) return product_by_panels<T>(on, update);
  with_accessors([&](auto... vw) { outer_product(on, update, vw...); }, V, W);
}

template <scalar T, class Backend>
void tall_skinny_kernels<T, Backend>::matrix_product_in_place(Backend on, output V,
                                                              block_view<const T> C,
                                                              const scaling<T>& factors) {
  if (C.empty()) return;
  if (V.cols() == 1) return matrix_product(on, V, C, V, factors);
  scratch frame(on.q);
  const panel_update<native_t<T>> update{
      indexed_of(input(V)), indexed_of(C), indexed_of(V).column_range(0, C.cols()),
      factors_of(on, frame, factors.alpha), factors_of(on, frame, factors.beta)};
  // One panel of results overwrites only the panel of V that it has read first.
  if (C.cols() <= panel_width) return product_by_panels<T>(on, update);

  constexpr index_t copied_elements = 1 << 22;
  const index_t height = std::min(V.rows(), divide_up(copied_elements, V.cols()));
  T* const room = frame.take<T>(height * V.cols()).data();
  for (index_t first = 0; first < V.rows(); first += height) {
    const index_t rows = std::min(height, V.rows() - first);
    const block_view old(on.q.location(), room, rows, V.cols(), shape_of(V).order);
    transform(on, shape_of(indexed_of(old)), native(old), update.V.row_range(first, rows));
    product_by_panels<T>(on, {indexed_of(block_view<const T>(old)), update.C,
                              update.W.row_range(first, rows), update.alpha, update.beta});
  }
}

KRYLITE_INSTANTIATE_CLASS(tall_skinny_kernels, backend);

}  // namespace krylite::detail
