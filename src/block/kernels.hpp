// The work behind the public block-vector functions, on checked operands.
#pragma once

#include <cstdint>
#include <span>

#include <krylite/elementwise.hpp>
#include <krylite/halo.hpp>
#include <krylite/reductions.hpp>
#include <krylite/tall_skinny.hpp>

namespace krylite::detail {

template <scalar T, class Backend>
struct elementwise_kernels {
  using factor = const coefficient<T>&;
  using input = selected_view<const T>;
  using output = selected_view<T>;
  using real_output = selected_view<real_t<T>>;

  static void fill(Backend on, factor value, output y);
  static void fill_random(Backend on, std::uint64_t seed, output y);
  static void copy(Backend on, input x, output y);
  static void conjugate(Backend on, output y);
  static void scale(Backend on, factor a, output y);
  static void axpy(Backend on, factor a, input x, output y);
  static void axpby(Backend on, factor a, input x, factor b, output y);
  static void axpbypcz(Backend on, factor a, input x, factor b, output y, factor c, input z);
  static void multiply_elements(Backend on, factor a, input x, input y, output z);
  static void split_complex(Backend on, input x, real_output re, real_output im);
};

template <scalar T, class Backend>
struct reduction_kernels {
  using input = selected_view<const T>;

  static void dotc(Backend on, input x, input y, vector_view<T> result);
  static void dotc_pairs(Backend on, std::span<const vector_pair<T>> pairs, vector_view<T> result);
  static void two_norm(Backend on, input x, vector_view<real_t<T>> result);
};

template <scalar T, class Backend>
struct tall_skinny_kernels {
  using input = selected_view<const T>;
  using output = selected_view<T>;

  static void inner_products(Backend on, input V, input W, block_view<T> C,
                             const scaling<T>& factors, conjugation of_V);
  static void matrix_product(Backend on, input V, block_view<const T> C, output W,
                             const scaling<T>& factors);
  static void matrix_product_in_place(Backend on, output V, block_view<const T> C,
                                      const scaling<T>& factors);
};

template <scalar T, class Backend>
void pack_messages(Backend on, vector_view<const halo_entry> entries, const index_t* offsets,
                   vector_view<const std::int32_t> permutation, selected_view<const T> x,
                   vector_view<T> messages);

}  // namespace krylite::detail
