// The sources in this folder are compiled once for each precision, with MAGMA_PRECISION set to its
// letter. MAGMA(gecsrmv) is then, for example, magma_dgecsrmv.
#pragma once

#include <bit>
#include <complex>

#include "magma/boundary.hpp"

#define MAGMA_JOIN(letter, name) magma_##letter##name
#define MAGMA_NAME(letter, name) MAGMA_JOIN(letter, name)
#define MAGMA(name) MAGMA_NAME(MAGMA_PRECISION, name)

namespace krylite::magma {

template <class Scalar>
struct native_scalar : std::type_identity<Scalar> {};
template <>
struct native_scalar<magmaFloatComplex> : std::type_identity<std::complex<float>> {};
template <>
struct native_scalar<magmaDoubleComplex> : std::type_identity<std::complex<double>> {};

inline namespace MAGMA_PRECISION {

using matrix = MAGMA(_matrix);
/// The scalar as MAGMA has it, and as krylite has it.
using number = std::remove_pointer_t<decltype(matrix::val)>;
using T = native_scalar<number>::type;

inline T native(number value) { return std::bit_cast<T>(value); }
inline T* native(number* array) { return reinterpret_cast<T*>(array); }
inline const T* native(const number* array) { return reinterpret_cast<const T*>(array); }

}  // namespace MAGMA_PRECISION
}  // namespace krylite::magma
