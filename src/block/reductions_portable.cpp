#include <algorithm>
#include <array>

#include "block/access.hpp"
#include "block/formula.hpp"
#include "block/kernels.hpp"
#include "runtime/parallel.hpp"
#include "runtime/sums.hpp"

namespace krylite::detail {

template <class Input, class T>
void column_dots(backend on, shape s, Input x, Input y, vector_view<T> result) {
  reduce_columns<wide_t<T>>(
      on, s,
      formula([] KRYLITE_DEVICE(T x_ij, T y_ij) { return conj(widen(x_ij)) * widen(y_ij); }, x, y),
      [=] KRYLITE_DEVICE(index_t j, wide_t<T> sum) { result[j] = static_cast<T>(sum); });
}

/// The square of a float is safe in a double.
template <class Input>
void column_norms(backend on, shape s, Input x, vector_view<float> result) {
  reduce_columns<double>(
      on, s, [=] KRYLITE_DEVICE(index_t i, index_t j) { return squared_magnitude(widen(x(i, j))); },
      [=]
      KRYLITE_DEVICE(index_t j, double sum) { result[j] = static_cast<float>(std::sqrt(sum)); });
}

/// On the CPU, a plain sum is four times as fast. Its result tells whether that was safe.
template <class Input>
bool try_plain_norms(backend on, shape s, Input x, vector_view<double> result) {
  bool is_safe = true;
  reduce_columns<double>(
      on, s, [=](index_t i, index_t j) { return squared_magnitude(x(i, j)); },
      [&](index_t j, double sum) {
        result[j] = std::sqrt(sum);
        is_safe &= sum >= 0x1p-900 && is_finite(sum);
      });
  return is_safe;
}

template <class Input>
void column_norms(backend on, shape s, Input x, vector_view<double> result) {
  if constexpr (!backend::is_gpu) {
    if (try_plain_norms(on, s, x, result)) return;
  }
  reduce_columns<square_sum>(
      on, s, [=] KRYLITE_DEVICE(index_t i, index_t j) { return square_sum::of(x(i, j)); },
      [=] KRYLITE_DEVICE(index_t j, square_sum sum) { result[j] = sum.root(); });
}

/// Vectors from anywhere, seen as the columns of a block.
template <class T>
struct side_by_side {
  static constexpr index_t capacity = 64;

  struct column {
    const T* data;
    index_t stride;
  };

  std::array<column, capacity> columns{};

  void set(index_t j, vector_view<const T> x) { columns[j] = {x.data(), x.stride()}; }
  constexpr auto in_column(index_t j) const {
    return [x = columns[j]](index_t i) { return x.data[i * x.stride]; };
  }
};

template <scalar T, class Backend>
void reduction_kernels<T, Backend>::dotc(Backend on, input x, input y, vector_view<T> result) {
  with_accessors([&](auto... xy) { column_dots(on, shape_of(x), xy..., native(result)); }, x, y);
}

// All columns advance together, so a vector that several pairs share mostly comes from the cache.
template <scalar T, class Backend>
void reduction_kernels<T, Backend>::dotc_pairs(Backend on, std::span<const vector_pair<T>> pairs,
                                               vector_view<T> result) {
  side_by_side<native_t<T>> x, y;
  for (index_t first = 0; first < result.size(); first += x.capacity) {
    const index_t count = std::min(x.capacity, result.size() - first);
    for (index_t j = 0; j < count; ++j) {
      x.set(j, native(pairs[first + j].x));
      y.set(j, native(pairs[first + j].y));
    }
    column_dots(on, {pairs[0].x.size(), count, layout::column_major}, x, y,
                native(result.subvector(first, count)));
  }
}

template <scalar T, class Backend>
void reduction_kernels<T, Backend>::two_norm(Backend on, input x, vector_view<real_t<T>> result) {
  with_accessors([&](auto columns) { column_norms(on, shape_of(x), columns, result); }, x);
}

KRYLITE_INSTANTIATE_CLASS(reduction_kernels, backend);

}  // namespace krylite::detail
