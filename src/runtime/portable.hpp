// The library's macros. Code that both back ends run is constexpr, or a KRYLITE_DEVICE lambda.
#pragma once

#include <complex>

#ifdef __CUDACC__
#define KRYLITE_DEVICE __device__
#else
#define KRYLITE_DEVICE
#endif

// Instantiates a function template or a class template for each scalar type. Further arguments
// follow the scalar in the template's argument list.
#define KRYLITE_INSTANTIATE(...) KRYLITE_FOR_SCALARS(KRYLITE_FUNCTION, __VA_ARGS__)
#define KRYLITE_INSTANTIATE_CLASS(...) KRYLITE_FOR_SCALARS(KRYLITE_CLASS, __VA_ARGS__)
// The same for the types that kernels see: see number.hpp.
#define KRYLITE_INSTANTIATE_NATIVE(...) KRYLITE_FOR_SCALARS(KRYLITE_NATIVE_FUNCTION, __VA_ARGS__)
// The same for an overloaded name, where Signature<T> is the type of the function.
#define KRYLITE_INSTANTIATE_OVERLOAD(name, Signature) \
  KRYLITE_FOR_SCALARS(KRYLITE_OVERLOAD, name, Signature)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define KRYLITE_FOR_SCALARS(each, name, ...)                  \
  each(name, float __VA_OPT__(, ) __VA_ARGS__);               \
  each(name, double __VA_OPT__(, ) __VA_ARGS__);              \
  each(name, std::complex<float> __VA_OPT__(, ) __VA_ARGS__); \
  each(name, std::complex<double> __VA_OPT__(, ) __VA_ARGS__)
#define KRYLITE_FUNCTION(name, ...) template decltype(name<__VA_ARGS__>) name<__VA_ARGS__>
#define KRYLITE_NATIVE_FUNCTION(name, T, ...) \
  KRYLITE_FUNCTION(name, native_t<T> __VA_OPT__(, ) __VA_ARGS__)
#define KRYLITE_OVERLOAD(name, T, Signature) template Signature<T> name<T>
#define KRYLITE_CLASS(name, ...) template class name<__VA_ARGS__>
// NOLINTEND(bugprone-macro-parentheses)
