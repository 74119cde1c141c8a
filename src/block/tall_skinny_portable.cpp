// Cuts tall-skinny products into panels, and does those that are too thin for the panel kernels.
#include <algorithm>
#include <functional>

#include "block/formula.hpp"
#include "block/kernels.hpp"
#include "block/panels.hpp"
#include "block/upload.hpp"
#include "runtime/parallel.hpp"
#include "runtime/sums.hpp"

namespace krylite::detail {

/// Calls visit(first, count) for each panel of a block.
template <class Visit>
void for_each_panel(index_t cols, Visit visit) {
  for (index_t j = 0; j < cols; j += panel_width) visit(j, std::min(panel_width, cols - j));
}

/// Where sums over the rows go: C = alpha sums + beta C.
template <class T>
struct small_result {
  block_view<T> C;
  column_factors<T> alpha;
  column_factors<T> beta;

  constexpr void store(index_t m, index_t k, wide_t<T> sum) const {
    C(m, k) = updated(widen(alpha[k]) * sum, beta[k], C(m, k));
  }
};

template <class T>
void add_parts(backend on, block_view<wide_t<T>> parts, small_result<T> result) {
  // With few columns, a block of the GPU for each is quicker than a sum in two stages.
  const shape by_columns{parts.rows(), parts.cols(), layout::column_major};
  reduce_columns<wide_t<T>>(on, parts.cols() > 256 ? shape_of(indexed_of(parts)) : by_columns,
                            parts, [=] KRYLITE_DEVICE(index_t e, wide_t<T> sum) {
                              result.store(e % result.C.rows(), e / result.C.rows(), sum);
                            });
}

/// The terms of V^H W. Column j stands for a column of W and `Width` neighbouring ones of V.
template <class Input, int Width>
struct thin_terms {
  using sum = sum_array<wide_t<value_t<Input>>, Width>;

  Input V;
  Input W;
  conjugation of_V;
  int groups = divide_up(V.cols(), Width);

  constexpr int k_of(int j) const { return j < groups ? 0 : j / groups; }
  constexpr int m_of(int j) const { return (j - k_of(j) * groups) * Width; }

  constexpr auto in_column(index_t j) const {
    return [this, m = m_of(j), k = k_of(j)](index_t i) {
      const auto w = widen(W(i, k));
      sum terms;
      for (int n = 0; n < Width; ++n) {
        terms.parts[n] = widen(conj_if(of_V, V(i, m + n < V.cols() ? m + n : m))) * w;
      }
      return terms;
    };
  }
};

/// One reduction, which reads a column of either block from the cache several times.
template <int Width, class Input, class T>
void thin_products(backend on, layout order, Input V, Input W, conjugation of_V,
                   small_result<T> result) {
  using sum = typename thin_terms<Input, Width>::sum;
  const thin_terms<Input, Width> terms{V, W, of_V};
  reduce_columns<sum>(on, {V.rows(), terms.groups * W.cols(), order}, terms,
                      [=] KRYLITE_DEVICE(index_t j, sum total) {
                        for (int n = 0; n < Width; ++n) {
                          const int m = terms.m_of(j) + n;
                          if (m < result.C.rows()) result.store(m, terms.k_of(j), total.parts[n]);
                        }
                      });
}

/// V^H w on the CPU, in a form that its compiler turns into vector instructions.
template <class Input, class T>
void dots_with_one(backend on, layout order, Input V, Input w, conjugation of_V,
                   small_result<T> result) {
  const auto sum_with = [&](auto of_element) {
    reduce_columns<wide_t<T>>(
        on, {V.rows(), V.cols(), order},
        [=](index_t i, index_t m) { return of_element(widen(V(i, m))) * widen(w(i, 0)); },
        [=](index_t m, wide_t<T> sum) { result.store(m, 0, sum); });
  };
  if (of_V == conjugation::none) return sum_with(std::identity());
  sum_with([](wide_t<T> v) { return conj(v); });
}

/// For a V of one column. The one row of C is then a coefficient like the others.
template <class T, class Input, class Output>
void outer_product(backend on, const panel_update<T>& update, Input V, Output W) {
  const auto v = [=] KRYLITE_DEVICE(index_t i, index_t) { return V(i, 0); };
  const column_factors<T> c{{}, update.C.data(), update.C.col_stride()};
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
  if (C.empty()) return;

  // The panel kernel takes a second launch, and pays for it only by reading each column once.
  constexpr index_t few_terms = Backend::is_gpu ? 2 << 20 : 0;
  if (W.cols() == 1 || std::max<index_t>(V.rows(), 1) <= few_terms / C.rows() / C.cols()) {
    const small_result<native_t<T>> result{native(C), alpha, beta};
    const layout order = shape_of(V).order;
    const auto multiply = [&](auto... blocks) {
      if constexpr (!Backend::is_gpu) {
        dots_with_one(on, order, blocks..., of_V, result);
      } else if (order == layout::row_major || V.cols() == 1) {
        thin_products<1>(on, order, blocks..., of_V, result);
      } else {
        thin_products<4>(on, order, blocks..., of_V, result);
      }
    };
    return with_accessors(multiply, V, W);
  }

  for_each_panel(W.cols(), [&](index_t k, index_t cols) {
    for_each_panel(V.cols(), [&](index_t m, index_t rows) {
      scratch inner_frame(on.q);
      const auto parts = panel_gram<T>(on, inner_frame, indexed_of(V).column_range(m, rows),
                                       indexed_of(W).column_range(k, cols), of_V);
      add_parts<native_t<T>>(on, parts,
                             {native(C.row_range(m, rows).column_range(k, cols)),
                              alpha.from_column(k), beta.from_column(k)});
    });
  });
}

template <scalar T, class Backend>
void tall_skinny_kernels<T, Backend>::matrix_product(Backend on, input V, block_view<const T> C,
                                                     output W, const scaling<T>& factors) {
  if (V.cols() == 0) return elementwise_kernels<T, Backend>::scale(on, factors.beta, W);
  scratch frame(on.q);
  const panel_update<native_t<T>> update{indexed_of(V), native(C), indexed_of(W),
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
      indexed_of(input(V)), native(C), indexed_of(V).column_range(0, C.cols()),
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
