// The choice of a kernel for a product.
#include "level2/copied.hpp"
#include "level2/products_gpu.cuh"
#include "level2/walk.cuh"
#include "runtime/parallel.hpp"

namespace krylite::detail {
namespace {

/// A thread takes several whole rows of a matrix that has only a few columns.
template <class T>
struct short_rows {
  static constexpr int longest = 4;

  dense_product<T> product;

  __device__ T operator()(index_t i, index_t /*column*/) const {
    const auto& A = product.A;
    const interval columns = A.columns_of(interval::at(i));
    const T* const row = A.data + A.down.offset(i);
    T sum{};
#pragma unroll
    for (int j = 0; j < longest; ++j) {
      const bool exists = columns.contains(j);
      sum += conj_if(A.elements, load_if(exists, row + A.across.offset(j))) *
             load_if(exists, &product.x[j]);
    }
    return product.scaled(i, sum);
  }
};

}  // namespace

template <scalar T, class Backend>
void run_product(Backend on, dense_product<native_t<T>> product) {
  using number = native_t<T>;
  const auto& A = product.A;
  if (product.kind == form::general && A.cols() <= short_rows<number>::longest) {
    return transform(on, {A.rows(), 1, layout::column_major}, block_view<number>(product.y),
                     short_rows<number>{product});
  }
  if (is_tiny(A)) return product_by_rows<T>(on, product);
  if (try_band_product<T>(on, product)) return;

  if (product.has_mirror() && !is_small(A)) return symmetric_product<T>(on, product);
  scratch frame(on.q);
  if (product.is_in_place()) product.x = copied(on, frame, product.x);
  product_by_rows<T>(on, product);
}

KRYLITE_INSTANTIATE(run_product, gpu_backend);

}  // namespace krylite::detail
