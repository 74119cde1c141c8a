// Test matrices, built on the queue's device.
#pragma once

#include <span>
#include <string_view>

#include <krylite/csr.hpp>

namespace krylite {

struct generator_info {
  std::string_view name;
  /// What the matrix of size N is.
  std::string_view description;
  /// Whether the matrix is Hermitian, at least to rounding, and positive definite.
  bool positive_definite;
};

std::span<const generator_info> generators();

/// The matrix of that name and size, such as ("poisson3d", 200). It has the same bits on every
/// device, and sorted columns. Waits.
template <scalar T>
csr_matrix<T> generate(queue& q, std::string_view name, index_t size);

}  // namespace krylite
