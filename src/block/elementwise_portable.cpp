#include <bit>
#include <functional>
#include <limits>
#include <type_traits>

#include "block/access.hpp"
#include "block/formula.hpp"
#include "block/kernels.hpp"
#include "block/upload.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace krylite::detail {

template <class T>
bool is_gapless_by_rows(selected_view<T> x) {
  return x.is_whole() && x.parent().col_stride() == 1 && x.parent().row_stride() == x.cols();
}
template <class T>
bool is_gapless_by_rows(const coefficient<T>& a) {
  return !a.is_array() || a.values().size() == 1;
}

template <class T>
selected_view<T> as_one_column(selected_view<T> x) {
  return vector_view(x.location(), x.parent().data(), x.rows() * x.cols());
}
template <class T>
coefficient<T> as_one_column(const coefficient<T>& a) {
  return a;
}

/// y(i, j) = function(each operand's element (i, j), or its coefficient of column j)
template <class T, class Function, class... Operands>
[[gnu::flatten]] void assign(backend on, selected_view<T> y, Function function,
                             const Operands&... operands) {
  if constexpr (!backend::is_gpu) {
    // The CPU's vector instructions need long runs.
    if (y.cols() > 1 && is_gapless_by_rows(y) && (is_gapless_by_rows(operands) && ...)) {
      return assign(on, as_one_column(y), function, as_one_column(operands)...);
    }
  }
  scratch frame(on.q);
  const auto in_reach = [&]<class Operand>(const Operand& x) {
    if constexpr (std::is_same_v<Operand, coefficient<T>>) {
      return factors_of(on, frame, x);
    } else {
      return x;
    }
  };
  with_accessors(
      [&](auto output, auto... x) { transform(on, shape_of(y), output, formula(function, x...)); },
      y, in_reach(operands)...);
}

/// Two real blocks that are written as one.
template <class T, class Part>
struct parts_of {
  using value_type = T;

  struct place {
    value_t<Part>& re;
    value_t<Part>& im;

    constexpr const place& operator=(T value) const {
      re = real(value);
      im = imag(value);
      return *this;
    }
  };

  Part re;
  Part im;

  constexpr place operator()(index_t i, index_t j) const { return {re(i, j), im(i, j)}; }
};

struct conjugation_of {
  constexpr auto operator()(auto z) const { return conj(z); }
};

/// Uniform on (-0.5, 0.5]. The leading bits become the fraction of a number in [1, 2), and the
/// subtraction is exact, so all devices agree.
template <class R>
constexpr R centred(std::uint64_t bits) {
  using word = std::conditional_t<sizeof(R) == 4, std::uint32_t, std::uint64_t>;
  const auto fraction = static_cast<word>(bits >> (65 - std::numeric_limits<R>::digits));
  return R{1.5} - std::bit_cast<R>(std::bit_cast<word>(R{1}) | fraction);
}

/// Each column is a stream of its own.
template <class T>
struct random_block {
  std::uint64_t seed;

  constexpr auto in_column(index_t j) const {
    return [stream = random_bits(seed, j)](index_t i) {
      using R = part_t<T>;
      const std::uint64_t bits = random_bits(stream, i);
      const std::uint64_t more_bits = sizeof(R) == 4 ? bits << 32 : random_bits(bits, 0);
      return from_parts<T>(centred<R>(bits), centred<R>(more_bits));
    };
  }
};

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::fill(Backend on, factor value, output y) {
  assign(on, y, std::identity(), value);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::fill_random(Backend on, std::uint64_t seed, output y) {
  constexpr int batch =
      real_scalar<T> ? 128 / sizeof(T) : 8;  // a column's stream is costly to set up
  with_accessors(
      [&](auto output) {
        transform<batch>(on, shape_of(y), output, random_block<native_t<T>>{seed});
      },
      y);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::copy(Backend on, input x, output y) {
  transform(on, shape_of(y), indexed_of(y), indexed_of(x));
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::conjugate([[maybe_unused]] Backend on,
                                                [[maybe_unused]] output y) {
  if constexpr (complex_scalar<T>) assign(on, y, conjugation_of(), y);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::scale(Backend on, factor a, output y) {
  using N = native_t<T>;
  assign(
      on, y, [] KRYLITE_DEVICE(N a_j, const N& y_ij) { return scaled_or_zero(a_j, y_ij); }, a, y);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::axpy(Backend on, factor a, input x, output y) {
  using N = native_t<T>;
  assign(on, y, [] KRYLITE_DEVICE(N a_j, N x_ij, N y_ij) { return a_j * x_ij + y_ij; }, a, x, y);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::axpby(Backend on, factor a, input x, factor b, output y) {
  using N = native_t<T>;
  const auto sum = [] KRYLITE_DEVICE(N a_j, N x_ij, N b_j, const N& y_ij) {
    return a_j * x_ij + scaled_or_zero(b_j, y_ij);
  };
  assign(on, y, sum, a, x, b, y);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::axpbypcz(Backend on, factor a, input x, factor b, output y,
                                               factor c, input z) {
  using N = native_t<T>;
  const auto sum = [] KRYLITE_DEVICE(N a_j, N x_ij, N b_j, const N& y_ij, N c_j, N z_ij) {
    return a_j * x_ij + scaled_or_zero(b_j, y_ij) + c_j * z_ij;
  };
  assign(on, y, sum, a, x, b, y, c, z);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::multiply_elements(Backend on, factor a, input x, input y,
                                                        output z) {
  using N = native_t<T>;
  assign(on, z, [] KRYLITE_DEVICE(N a_j, N x_ij, N y_ij) { return a_j * x_ij * y_ij; }, a, x, y);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::split_complex(Backend on, input x, real_output re,
                                                    real_output im) {
  with_accessors(
      [&]<class Part>(auto whole, Part real_part, Part imaginary_part) {
        transform(on, shape_of(re), parts_of<native_t<T>, Part>{real_part, imaginary_part}, whole);
      },
      x, re, im);
}

KRYLITE_INSTANTIATE_CLASS(elementwise_kernels, backend);

}  // namespace krylite::detail
