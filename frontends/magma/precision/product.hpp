// The one way from all of MAGMA's products to `multiply`.
#pragma once

#include <optional>

#include "magma/precision/views.hpp"

namespace krylite::magma {
inline namespace MAGMA_PRECISION {

/// The arguments of a shifted product.
struct shift {
  number lambda;
  index_t offset;
  index_t blocksize;
  const magma_index_t* addrows;
};

/// All of y = alpha op(A) x + beta y but A.
struct product {
  number alpha;
  number* x;
  number beta;
  number* y;
  magma_trans_t op = MagmaNoTrans;
  index_t vectors = 1;
  std::optional<shift> shifted{};
  layout x_order = layout::column_major;
  layout y_order = layout::column_major;

  void enqueue(queue& q, const linear_operator<T>& A) const;
  void enqueue(queue& q, const matrix& A) const;
};

}  // namespace MAGMA_PRECISION
}  // namespace krylite::magma
