// Only sums and products by powers of two appear here, so fused multiply-adds cannot make the
// values differ between devices.
#include <algorithm>

#include "io/recipe.hpp"
#include "runtime/number.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace krylite::detail {
namespace {

/// An off-diagonal entry, with its real part between -1.5 and -0.5.
template <class T>
constexpr T coupling(value_rule rule, index_t i, index_t j) {
  using R = decltype(real(T{}));
  const auto seed_of = [](index_t a, index_t b) { return random_bits(4, a << 32 | b); };
  const bool is_mirrored = rule != value_rule::general && i > j;
  const std::uint64_t seed = is_mirrored ? seed_of(j, i) : seed_of(i, j);
  const auto draw = [&](std::uint64_t k) {
    return static_cast<R>(unit_interval(random_bits(seed, k)));
  };

  R random = draw(0);
  if (rule == value_rule::assembled) {
    const std::uint64_t first = seed_of(i, j) % 3;
    const auto term = [&](int k) {
      return draw((first + k) % 3) * ((first + k) % 3 == 0 ? R{0.5} : R{0.25});
    };
    random = term(0) + term(1) + term(2);
  }
  const R imaginary = (draw(3) - R{0.5}) / 4;
  return from_parts<T>(-R{0.5} - random, is_mirrored ? -imaginary : imaginary);
}

}  // namespace

template <scalar T, class Backend>
csr_matrix<T> generate_values(Backend on, csr_pattern pattern, value_rule rule) {
  using R = real_t<T>;
  const index_t n = pattern.rows;
  buffer<T> values(on.q, pattern.columns.size());
  csr_matrix<T> A(n, n, std::move(pattern.offsets), std::move(pattern.columns), std::move(values));

  for_each(on, n,
           [=, offset = A.offsets(), column = A.columns().data(), value = native(A.values().data())]
           KRYLITE_DEVICE(index_t i) {
             double dominance = unit_interval(random_bits(5, i)) / 16;
             index_t diagonal = 0;
             for (index_t k = offset[i], end = offset[i + 1]; k < end; ++k) {
               if (rule == value_rule::ones) {
                 value[k] = R{1};
               } else if (rule == value_rule::poisson) {
                 value[k] = column[k] == i ? R{6} : R{-1};
               } else if (column[k] == i) {
                 diagonal = k;
               } else {
                 const auto entry = coupling<native_t<T>>(rule, i, column[k]);
                 value[k] = entry;
                 dominance += magnitude(real(entry)) + magnitude(imag(entry));
               }
             }
             if (rule != value_rule::ones && rule != value_rule::poisson) {
               value[diagonal] = static_cast<R>(dominance);
             }
           });
  on.q.wait();
  return A;
}

KRYLITE_INSTANTIATE(generate_values, backend);

}  // namespace krylite::detail
