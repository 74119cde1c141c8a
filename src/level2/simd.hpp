// 32 bytes of numbers, for the CPU's kernels. The compiler maps them to whatever registers it has.
#pragma once

#include "runtime/number.hpp"

namespace krylite::detail {

template <class T>
class simd {
 public:
  static constexpr int size = 32 / sizeof(T);

  simd() = default;

  explicit simd(T value) {
    const part a = real(value);
    const part b = real_scalar<T> ? a : imag(value);
    if constexpr (lanes == 4) {
      parts_ = parts{a, b, a, b};
    } else {
      parts_ = parts{a, b, a, b, a, b, a, b};
    }
  }

  static simd load(const T* elements) {
    simd result;
    result.parts_ = *reinterpret_cast<const unaligned*>(elements);
    return result;
  }

  void store(T* elements) const { *reinterpret_cast<unaligned*>(elements) = parts_; }

  /// What `conjugated` takes.
  static simd signs(conjugation choice) {
    return simd(conj_if(choice, from_parts<T>(part{1}, part{1})));
  }

  simd conjugated([[maybe_unused]] const simd& signs) const {
    simd result = *this;
    if constexpr (!real_scalar<T>) result.parts_ *= signs.parts_;
    return result;
  }

  /// Adds a b. Where several calls share b, the compiler rearranges it only once.
  void add_product(const simd& a, const simd& b) {
    if constexpr (real_scalar<T>) {
      parts_ += a.parts_ * b.parts_;
    } else {
      parts_ += a.parts_ * b.template pick<0, 0>();
      parts_ += a.template pick<1, 0>() * (b.template pick<1, 1>() * simd(T{-1, 1}).parts_);
    }
  }

  T sum() const {
    part even = parts_[0] + parts_[2];
    part odd = parts_[1] + parts_[3];
    if constexpr (lanes == 8) {
      even += parts_[4] + parts_[6];
      odd += parts_[5] + parts_[7];
    }
    return real_scalar<T> ? T(even + odd) : from_parts<T>(even, odd);
  }

 private:
  using part = part_t<T>;
  using parts [[gnu::vector_size(32)]] = part;
  using unaligned [[gnu::vector_size(32), gnu::aligned(1), gnu::may_alias]] = part;
  static constexpr int lanes = 32 / sizeof(part);

  /// Replaces each complex number by these two of its parts.
  template <int A, int B>
  parts pick() const {
    if constexpr (lanes == 4) {
      return __builtin_shufflevector(parts_, parts_, A, B, A + 2, B + 2);
    } else {
      return __builtin_shufflevector(parts_, parts_, A, B, A + 2, B + 2, A + 4, B + 4, A + 6,
                                     B + 6);
    }
  }

  parts parts_{};
};

}  // namespace krylite::detail
