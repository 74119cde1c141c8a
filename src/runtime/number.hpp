// Arithmetic inside kernels. std::complex does not compile for the GPU, and on the CPU its product
// calls a library routine, so kernels see each scalar type T as native_t<T>.
#pragma once

#include <complex>
#include <limits>
#include <type_traits>

#include <krylite/scalar.hpp>
#include <krylite/view.hpp>

namespace krylite::detail {

/// a b + c. Where c is a product too, nvcc would choose anew in each kernel which of the two to
/// fuse, and bits would depend on the path that a call takes.
template <real_scalar R>
constexpr R multiply_add(R a, R b, R c) {
#ifdef __CUDA_ARCH__
  return fma(a, b, c);
#else
  return a * b + c;
#endif
}

/// Laid out and aligned as std::complex<R>.
template <real_scalar R>
struct complex {
  R re;
  R im;

  complex() = default;
  constexpr complex(R real, R imaginary = 0) : re(real), im(imaginary) {}
  template <class Other>
  constexpr explicit complex(complex<Other> z)
      : re(static_cast<R>(z.re)), im(static_cast<R>(z.im)) {}

  friend constexpr bool operator==(complex a, complex b) { return a.re == b.re && a.im == b.im; }
  friend constexpr complex operator-(complex a) { return {-a.re, -a.im}; }
  friend constexpr complex operator+(complex a, complex b) { return {a.re + b.re, a.im + b.im}; }
  friend constexpr complex operator-(complex a, complex b) { return {a.re - b.re, a.im - b.im}; }
  friend constexpr complex operator*(R a, complex b) { return {a * b.re, a * b.im}; }
  friend constexpr complex operator*(complex a, complex b) {
    return {multiply_add(a.re, b.re, -a.im * b.im), multiply_add(a.re, b.im, a.im * b.re)};
  }

  constexpr complex& operator+=(complex b) { return *this = *this + b; }
  constexpr complex& operator-=(complex b) { return *this = *this - b; }
};

template <real_scalar R>
constexpr R real(R x) {
  return x;
}
template <real_scalar R>
constexpr R imag(R) {
  return 0;
}
template <real_scalar R>
constexpr R conj(R x) {
  return x;
}

template <class R>
constexpr R real(complex<R> z) {
  return z.re;
}
template <class R>
constexpr R imag(complex<R> z) {
  return z.im;
}
template <class R>
constexpr complex<R> conj(complex<R> z) {
  return {z.re, -z.im};
}

template <class T>
constexpr T conj_if(conjugation choice, T x) {
  return choice == conjugation::conjugate ? conj(x) : x;
}

/// Two conjugations in a row.
constexpr conjugation combined(conjugation a, conjugation b) {
  return a == b ? conjugation::none : conjugation::conjugate;
}

/// A real T drops the imaginary part.
template <class T, real_scalar R>
constexpr T from_parts(R re, [[maybe_unused]] R im) {
  if constexpr (real_scalar<T>) {
    return re;
  } else {
    return {re, im};
  }
}

/// The same number in double precision, in which every reduction sums.
template <real_scalar R>
constexpr double widen(R x) {
  return x;
}
template <class R>
constexpr complex<double> widen(complex<R> z) {
  return complex<double>(z);
}

template <class T>
using wide_t = decltype(widen(T{}));

template <class T>
using part_t = decltype(real(T{}));

template <class T>
inline constexpr int part_count = real_scalar<T> ? 1 : 2;

/// c - a b
template <real_scalar R>
constexpr R minus_product(R c, R a, R b) {
  return multiply_add(-a, b, c);
}
template <class R>
constexpr complex<R> minus_product(complex<R> c, complex<R> a, complex<R> b) {
  return {multiply_add(a.im, b.im, multiply_add(-a.re, b.re, c.re)),
          multiply_add(-a.re, b.im, multiply_add(-a.im, b.re, c.im))};
}

template <class T>
constexpr auto squared_magnitude(T x) {
  return real(conj(x) * x);
}

template <real_scalar R>
constexpr R magnitude(R x) {
  return x < 0 ? -x : x;
}

template <real_scalar R>
constexpr bool is_finite(R x) {
  return magnitude(x) <= std::numeric_limits<R>::max();
}

template <class T>
struct native_type {
  using type = T;
};
template <class R>
struct native_type<std::complex<R>> {
  using type = complex<R>;
};
template <class R>
struct native_type<const std::complex<R>> {
  using type = const complex<R>;
};

template <class T>
using native_t = typename native_type<T>::type;

template <real_scalar R>
R native(R x) {
  return x;
}

template <class R>
complex<R> native(std::complex<R> z) {
  return {z.real(), z.imag()};
}

template <class T>
native_t<T>* native(T* data) {
  return reinterpret_cast<native_t<T>*>(data);
}

template <class T>
vector_view<native_t<T>> native(vector_view<T> x) {
  return {x.location(), native(x.data()), x.size(), x.stride()};
}

template <class T>
block_view<native_t<T>> native(block_view<T> x) {
  return {x.location(), native(x.data()), x.rows(), x.cols(), x.row_stride(), x.col_stride()};
}

}  // namespace krylite::detail
