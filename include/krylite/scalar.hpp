// The number types of the library.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>

namespace krylite {

/// Sizes, positions and strides.
using index_t = std::int64_t;

template <class T>
concept real_scalar = std::same_as<T, float> || std::same_as<T, double>;

template <class T>
concept complex_scalar =
    std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

/// The four types that every routine is compiled for.
template <class T>
concept scalar = real_scalar<T> || complex_scalar<T>;

/// float for float and std::complex<float>; double for the other two.
template <scalar T>
using real_t = decltype(std::real(T{}));

enum class conjugation { conjugate, none };

}  // namespace krylite
