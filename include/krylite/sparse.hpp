// What all sparse formats have in common.
#pragma once

#include <cstdint>
#include <limits>
#include <variant>

#include <krylite/memory.hpp>
#include <krylite/operator.hpp>

namespace krylite {

/// The most rows or columns of a sparse matrix, whose column indices have 32 bits.
inline constexpr index_t max_sparse_dimension = std::numeric_limits<std::int32_t>::max();

/// Borrows offsets of either width.
class offset_pointer {
 public:
  constexpr offset_pointer() = default;
  constexpr offset_pointer(std::nullptr_t) {}
  constexpr offset_pointer(const std::int32_t* offsets) : data_(offsets) {}
  constexpr offset_pointer(const std::int64_t* offsets) : data_(offsets), is_wide_(true) {}

  constexpr const void* data() const { return data_; }
  /// Whether an offset has 64 bits.
  constexpr bool is_wide() const { return is_wide_; }

  /// Only for code that runs where the memory is.
  constexpr index_t operator[](index_t row) const {
    return is_wide_ ? static_cast<const std::int64_t*>(data_)[row]
                    : static_cast<const std::int32_t*>(data_)[row];
  }

 private:
  const void* data_ = nullptr;
  bool is_wide_ = false;
};

using offset_buffer = std::variant<buffer<std::int32_t>, buffer<std::int64_t>>;

/// A column and a value for each stored element, in an order that the format defines. Indices start
/// at 0. Columns may be unsorted, and duplicates count as their sum.
template <scalar T>
class sparse : public linear_operator<T> {
 public:
  index_t rows() const final { return rows_; }
  index_t cols() const final { return cols_; }
  device location() const final { return location_; }
  bool capturable() const final { return true; }

  /// The elements stored, with any padding.
  index_t size() const { return size_; }
  vector_view<const std::int32_t> columns() const& { return {location_, columns_, size_}; }
  vector_view<const T> values() const& { return {location_, values_, size_}; }
  void columns() const&& = delete;
  void values() const&& = delete;

 protected:
  sparse() = default;
  sparse(device where, index_t rows, index_t cols, index_t size, const std::int32_t* columns,
         const T* values);
  sparse(const sparse&) = default;
  sparse& operator=(const sparse&) = default;

 private:
  index_t rows_ = 0;
  index_t cols_ = 0;
  index_t size_ = 0;
  const std::int32_t* columns_ = nullptr;
  const T* values_ = nullptr;
  device location_;
};

}  // namespace krylite
