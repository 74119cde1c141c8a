#pragma once

#include <complex>
#include <optional>
#include <string>

#include <krylite/generate.hpp>
#include <krylite/matrix_market.hpp>

#include "report.hpp"

namespace krylite::cli {

/// The argument A: an open file, or a generator and its size.
class matrix_source {
 public:
  explicit matrix_source(std::string argument);

  /// Null for a generator.
  const matrix_market_header* header() const { return file_ ? &file_->header() : nullptr; }

  template <scalar T>
  csr_matrix<T> load(queue& q) {
    status_line status;
    status.show((file_ ? "reading " : "generating ") + argument_);
    return file_ ? file_->read_csr<T>(q) : generate<T>(q, generator_, size_);
  }

 private:
  std::string argument_;
  std::optional<matrix_market_file> file_;
  std::string generator_;
  index_t size_ = 0;
};

/// Calls `work` with a zero of the type to compute in: complex if either header is.
template <class Work>
int with_scalar_for(const matrix_market_header* a, const matrix_market_header* b, Work work) {
  const auto is_complex = [](const matrix_market_header* header) {
    return header != nullptr && header->field == matrix_market_header::field_kind::complex;
  };
  return is_complex(a) || is_complex(b) ? work(std::complex<double>{}) : work(double{});
}

}  // namespace krylite::cli
