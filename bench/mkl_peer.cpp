// MKL is large and has its own licence, so the build does not need it. It is loaded privately, as
// it exports the same BLAS names as OpenBLAS. The declarations are those of its LP64 interface.
#include <array>
#include <regex>

#include <dlfcn.h>

#include "algebra_peers.hpp"

namespace krylite::bench {
namespace {

constexpr int zero_based = 0;
constexpr int not_transposed = 10;
constexpr int gnu_threads = 3;

/// Calls a function that returns an int.
template <class... Arguments>
int call(void* library, const char* name, Arguments... arguments) {
  void* const function = dlsym(library, name);
  if (function == nullptr) throw std::runtime_error(std::string("MKL has no ") + name);
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

void* open_mkl(int flags) { return dlopen("libmkl_rt.so.3", RTLD_NOW | RTLD_LOCAL | flags); }

template <class... Arguments>
void mkl(const char* name, Arguments... arguments) {
  static void* const library = [] {
    void* const opened = open_mkl(0);
    if (opened == nullptr) throw std::runtime_error(std::string("MKL is needed: ") + dlerror());
    call(opened, "MKL_Set_Threading_Layer", gnu_threads);  // shares krylite's threads
    return opened;
  }();
  if (const int status = call(library, name, arguments...); status != 0) {
    throw std::runtime_error(name + (" returned " + std::to_string(status)));
  }
}

std::shared_ptr<void> owned(void* handle) {
  return {handle, [](void* matrix) { mkl("mkl_sparse_destroy", matrix); }};
}

std::shared_ptr<void> handle_of(const csr<double>& A) {
  const auto* const offsets = static_cast<const int*>(A.offsets().data());
  void* handle = nullptr;
  mkl("mkl_sparse_d_create_csr", &handle, zero_based, static_cast<int>(A.rows()),
      static_cast<int>(A.cols()), offsets, offsets + 1, A.columns().data(), A.values().data());
  return owned(handle);
}

}  // namespace

matrix_maker<double> mkl_sparse_product(const csr<double>& A, const csr<double>& B) {
  const auto make = [left = handle_of(A), right = handle_of(B)]() -> new_matrix<double> {
    void* C = nullptr;
    mkl("mkl_sparse_spmm", not_transposed, left.get(), right.get(), &C);
    const std::shared_ptr<void> owner = owned(C);
    mkl("mkl_sparse_order", C);

    int base = 0, rows = 0, cols = 0;
    int *starts = nullptr, *ends = nullptr, *columns = nullptr;
    double* values = nullptr;
    mkl("mkl_sparse_d_export_csr", C, &base, &rows, &cols, &starts, &ends, &columns, &values);
    if (ends != starts + 1) throw std::runtime_error("MKL's result has gaps between its rows");
    return {{device::cpu(), rows, cols, starts[rows], starts, columns, values}, owner};
  };
  return {"MKL", make};
}

std::string mkl_version() {
  void* const library = open_mkl(RTLD_NOLOAD);
  if (library == nullptr) return {};
  std::array<char, 256> text{};
  reinterpret_cast<void (*)(char*, int)>(dlsym(library, "MKL_Get_Version_String"))(text.data(),
                                                                                   255);
  std::cmatch number;
  std::regex_search(text.data(), number, std::regex("[0-9]{4}[.0-9]+"));
  return number.str();
}

}  // namespace krylite::bench
