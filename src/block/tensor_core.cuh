// Small matrix products by a warp, on the double-precision tensor cores. In lane 4 g + t,
//
//   a[p] is A(8 p + g, t),   b is B(t, g),   and d[2 p + e] is D(8 p + g, 2 t + e).
#pragma once

#include <array>

#include "runtime/launch.cuh"
#include "runtime/number.hpp"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#error "krylite needs a GPU of compute capability 8.0 or later"
#endif

namespace krylite::detail {

__device__ inline int lane_g() { return lane() / 4; }
__device__ inline int lane_t() { return lane() % 4; }

__device__ inline void add_8x8(double a, double b, double& d0, double& d1) {
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+d"(d0), "+d"(d1)
      : "d"(a), "d"(b));
}

/// D += A B, where A has 8 or 16 rows and 4 columns, and B has 8 columns.
template <class T, int Octets>
class warp_product {
 public:
  using left = std::array<T, Octets>;

  __device__ void add(const left& a, double b) {
    if constexpr (Octets == 1) {
      add_8x8(a[0], b, d_[0], d_[1]);
    } else {
#if __CUDA_ARCH__ >= 900  // twice the rate of two 8x8 products
      asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
          "{%0, %1, %2, %3};"
          : "+d"(d_[0]), "+d"(d_[1]), "+d"(d_[2]), "+d"(d_[3])
          : "d"(a[0]), "d"(a[1]), "d"(b));
#else
      add_8x8(a[0], b, d_[0], d_[1]);
      add_8x8(a[1], b, d_[2], d_[3]);
#endif
    }
  }

  __device__ double operator[](int k) const { return d_[k]; }

 private:
  std::array<double, 2 * Octets> d_{};
};

template <int Octets>
class warp_product<complex<double>, Octets> {
 public:
  using left = std::array<complex<double>, Octets>;

  __device__ void add(const left& a, complex<double> b) {
    std::array<double, Octets> a_re, a_im;
#pragma unroll
    for (int p = 0; p < Octets; ++p) {
      a_re[p] = a[p].re;
      a_im[p] = a[p].im;
    }
    re_.add(a_re, b.re);
    im_.add(a_re, b.im);
    re_.add(a_im, -b.im);
    im_.add(a_im, b.re);
  }

  __device__ complex<double> operator[](int k) const { return {re_[k], im_[k]}; }

 private:
  warp_product<double, Octets> re_, im_;
};

}  // namespace krylite::detail
