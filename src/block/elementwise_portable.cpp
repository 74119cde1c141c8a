#include <limits>
#include <tuple>
#include <utility>

#include "block/access.hpp"
#include "block/kernels.hpp"
#include "block/upload.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace krylite::detail {

/// A formula bound to its inputs. It gets references, so an element that it ignores is not read.
template <class Formula, class... Inputs>
struct applied {
  Formula formula;
  std::tuple<Inputs...> inputs;

  KRYLITE_DEVICE auto operator()(index_t i, index_t j) const {
    return at(i, j, std::index_sequence_for<Inputs...>());
  }

  template <std::size_t... K>
  KRYLITE_DEVICE auto at(index_t i, index_t j, std::index_sequence<K...> /*inputs*/) const {
    return formula(i, j, std::get<K>(inputs)(i, j)...);
  }
};

/// y(i, j) = formula(i, j, inputs(i, j)...)
template <class T, class Formula, class... Inputs>
void assign(backend on, selected_view<T> y, Formula formula, Inputs... inputs) {
  with_accessors(
      [&]<class... X>(auto output, X... x) {
        transform(on, shape_of(y), output, applied<Formula, X...>{formula, {x...}});
      },
      y, inputs...);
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

/// Uniform on (-0.5, 0.5]. Every step is exact, so all devices agree.
template <class R>
constexpr R centred(std::uint64_t bits) {
  constexpr int digits = std::numeric_limits<R>::digits;
  using integer = std::conditional_t < digits<32, std::int32_t, std::int64_t>;
  constexpr R unit = R{1} / static_cast<R>(integer{1} << digits);
  return R{0.5} - static_cast<R>(static_cast<integer>(bits >> (64 - digits))) * unit;
}

template <class T>
constexpr T random_element(std::uint64_t seed, index_t i, index_t j) {
  using R = decltype(real(T{}));
  const std::uint64_t bits = random_bits(random_bits(seed, j), i);
  return from_parts<T>(centred<R>(bits), centred<R>(random_bits(bits, 0)));
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::fill(Backend on, factor value, output y) {
  scratch frame(on.q);
  const auto v = factors_of(on, frame, value);
  assign(on, y, [=] KRYLITE_DEVICE(index_t, index_t j) { return v[j]; });
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::fill_random(Backend on, std::uint64_t seed, output y) {
  assign(on, y, [=] KRYLITE_DEVICE(index_t i, index_t j) {
    return random_element<native_t<T>>(seed, i, j);
  });
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::copy(Backend on, input x, output y) {
  transform(on, shape_of(y), indexed_of(y), indexed_of(x));
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::conjugate(Backend on, output y) {
  assign(on, y, [] KRYLITE_DEVICE(index_t, index_t, native_t<T> old) { return conj(old); }, y);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::scale(Backend on, factor a, output y) {
  using number = native_t<T>;
  scratch frame(on.q);
  const auto scaled = [a = factors_of(on, frame, a)]
      KRYLITE_DEVICE(index_t, index_t j, const number& y_ij) { return scaled_or_zero(a[j], y_ij); };
  assign(on, y, scaled, y);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::axpy(Backend on, factor a, input x, output y) {
  using number = native_t<T>;
  scratch frame(on.q);
  const auto sum = [a = factors_of(on, frame, a)]
      KRYLITE_DEVICE(index_t, index_t j, number x_ij, number y_ij) { return a[j] * x_ij + y_ij; };
  assign(on, y, sum, x, y);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::axpby(Backend on, factor a, input x, factor b, output y) {
  using number = native_t<T>;
  scratch frame(on.q);
  const auto sum = [a = factors_of(on, frame, a), b = factors_of(on, frame, b)]
      KRYLITE_DEVICE(index_t, index_t j, number x_ij, const number& y_ij) {
        return a[j] * x_ij + scaled_or_zero(b[j], y_ij);
      };
  assign(on, y, sum, x, y);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::axpbypcz(Backend on, factor a, input x, factor b, output y,
                                               factor c, input z) {
  using number = native_t<T>;
  scratch frame(on.q);
  const auto sum =
      [a = factors_of(on, frame, a), b = factors_of(on, frame, b), c = factors_of(on, frame, c)]
      KRYLITE_DEVICE(index_t, index_t j, number x_ij, const number& y_ij, number z_ij) {
        return a[j] * x_ij + scaled_or_zero(b[j], y_ij) + c[j] * z_ij;
      };
  assign(on, y, sum, x, y, z);
}

template <scalar T, class Backend>
void elementwise_kernels<T, Backend>::multiply_elements(Backend on, factor a, input x, input y,
                                                        output z) {
  using number = native_t<T>;
  scratch frame(on.q);
  const auto product = [a = factors_of(on, frame, a)]
      KRYLITE_DEVICE(index_t, index_t j, number x_ij, number y_ij) { return a[j] * x_ij * y_ij; };
  assign(on, z, product, x, y);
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
