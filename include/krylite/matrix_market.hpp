// Matrix Market files, plain or gzipped. All of these calls wait. A fault in a file is a file_error
// that gives the path, the line and the cause.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include <krylite/csr.hpp>
#include <krylite/dense.hpp>

namespace krylite {

struct matrix_market_header {
  enum class format_kind { coordinate, array };
  enum class field_kind { real, complex, integer, pattern };
  enum class symmetry_kind { general, symmetric, skew_symmetric, hermitian };

  format_kind format = format_kind::coordinate;
  field_kind field = field_kind::real;
  symmetry_kind symmetry = symmetry_kind::general;
  /// The banner says "vector": there is one column, which the lines do not name.
  bool is_vector = false;
  index_t rows = 0;
  index_t cols = 0;
  /// The entries that the file lists: one triangle, unless the symmetry is general.
  index_t entries = 0;
};

/// The word that stands for it in a file's first line.
std::string_view to_string(matrix_market_header::format_kind format);
std::string_view to_string(matrix_market_header::field_kind field);
std::string_view to_string(matrix_market_header::symmetry_kind symmetry);

namespace detail {
class text_input;
template <scalar T>
csr_matrix<T> read_sparse(queue& q, text_input& input, const matrix_market_header& header);
template <scalar T>
block<T> read_dense(queue& q, text_input& input, const matrix_market_header& header);
}  // namespace detail

/// An open file whose header has been read, for callers that choose the scalar type by it. The
/// entries are read once, so the file may be a pipe.
class matrix_market_file {
 public:
  explicit matrix_market_file(const std::filesystem::path& path);
  matrix_market_file(matrix_market_file&&) = default;
  matrix_market_file& operator=(matrix_market_file&&) = default;

  const matrix_market_header& header() const { return header_; }

  /// Symmetric files are expanded, duplicates are summed, and pattern entries are 1. Zeros are
  /// kept from a coordinate file and left out from an array file.
  template <scalar T>
  csr_matrix<T> read_csr(queue& q) {
    return detail::read_sparse<T>(q, *take_input(), header_);
  }

  /// The same matrix, dense and column-major.
  template <scalar T>
  block<T> read_block(queue& q) {
    return detail::read_dense<T>(q, *take_input(), header_);
  }

 private:
  std::shared_ptr<detail::text_input> take_input();

  std::shared_ptr<detail::text_input> input_;
  matrix_market_header header_;
};

template <scalar T>
csr_matrix<T> read_csr(queue& q, const std::filesystem::path& path) {
  return matrix_market_file(path).read_csr<T>(q);
}

template <scalar T>
block<T> read_block(queue& q, const std::filesystem::path& path) {
  return matrix_market_file(path).read_block<T>(q);
}

struct write_options {
  /// Other than general, one triangle is written. The matrix must then have that symmetry exactly.
  matrix_market_header::symmetry_kind symmetry = matrix_market_header::symmetry_kind::general;
  /// Real stands for the scalar type's own field, real or complex. Integer needs whole numbers.
  matrix_market_header::field_kind field = matrix_market_header::field_kind::real;
};

namespace detail {
template <scalar T>
void write_dense(queue& q, block_view<const T> x, const std::filesystem::path& path,
                 const write_options& options);
template <scalar T>
void write_sparse(queue& q, const csr<T>& A, const std::filesystem::path& path,
                  const write_options& options);
}  // namespace detail

/// Writes a coordinate file, gzipped if the name ends in ".gz". Values read back exactly. If the
/// call fails, a file already at `path` stays as it was.
template <scalar T>
void write_matrix_market(queue& q, const csr<T>& A, const std::filesystem::path& path,
                         const write_options& options = {}) {
  detail::write_sparse(q, A, path, options);
}

/// Likewise writes an array file.
template <dense X>
void write_matrix_market(queue& q, X&& x, const std::filesystem::path& path,
                         const write_options& options = {}) {
  detail::write_dense<value_t<X>>(q, x, path, options);
}

}  // namespace krylite
