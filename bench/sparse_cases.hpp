// The matrices of the sparse suites.
#pragma once

#include <array>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <set>
#include <string>

#include <fmt/core.h>

#include <krylite/krylite.hpp>

namespace krylite::bench {

/// A matrix that is made when a case first wants it.
template <scalar T>
class test_matrix {
 public:
  test_matrix(std::string label, std::function<csr_matrix<T>()> make)
      : name(std::move(label)), make_(std::move(make)) {}

  const csr_matrix<T>& get() {
    if (make_) matrix_ = std::exchange(make_, nullptr)();
    return matrix_;
  }

  const std::string name;

 private:
  std::function<csr_matrix<T>()> make_;
  csr_matrix<T> matrix_;
};

/// About 0.3 M, 5 M and 60 M entries.
enum size_class { small, medium, large };

template <scalar T, class Visit>
void for_each_generated(queue& q, size_class size, Visit visit) {
  struct generated {
    const char* name;
    std::array<index_t, 3> sizes;
  };
  for (const generated& m : {generated{"poisson3d", {35, 90, 200}},
                             {"diffusion3d", {23, 58, 131}},
                             {"convection3d", {35, 90, 205}},
                             {"elasticity3d", {11, 28, 63}},
                             {"mesh3d", {27, 67, 153}},
                             {"fem3d", {13, 33, 74}},
                             {"flow3d", {11, 27, 61}},
                             {"graph", {1 << 14, 1 << 18, 1 << 22}},
                             {"circuit", {52'000, 870'000, 10'400'000}}}) {
    test_matrix<T> A(fmt::format("{}:{}", m.name, m.sizes[size]),
                     [&] { return generate<T>(q, m.name, m.sizes[size]); });
    visit(A);
  }
}

/// Those in the first folder of KRYLITE_MATRICES, in double precision.
template <class Visit>
void for_each_file(queue& q, Visit visit) {
  const char* const folders = std::getenv("KRYLITE_MATRICES");
  if (folders == nullptr) return;
  const std::string_view list = folders;
  const std::filesystem::directory_iterator listing(list.substr(0, list.find(':')));
  for (const std::filesystem::path& path : std::set(begin(listing), end(listing))) {
    const std::string name = path.filename();
    if (!name.ends_with(".mtx") && !name.ends_with(".mtx.gz")) continue;
    const auto visit_as = [&]<scalar T>(T) {
      test_matrix<T> A(name, [&] { return read_csr<T>(q, path); });
      visit(A);
    };
    const bool is_complex =
        matrix_market_file(path).header().field == matrix_market_header::field_kind::complex;
    is_complex ? visit_as(std::complex<double>{}) : visit_as(double{});
  }
}

/// The least that a product moves: the matrix as stored, y, and as much of x as it can refer to.
template <scalar T>
double product_bytes(const csr<T>& A, double matrix_bytes, index_t vectors = 1) {
  const index_t elements = (A.rows() + std::min(A.cols(), A.nnz())) * vectors;
  return matrix_bytes + static_cast<double>(elements * sizeof(T));
}

}  // namespace krylite::bench
