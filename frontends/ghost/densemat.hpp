// What stands behind a ghost_densemat.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <krylite/selection.hpp>

#include "ghost/boundary.hpp"

namespace krylite::ghost {

/// The two copies of a matrix's values.
enum side { on_host, on_device };

/// The rows or the columns of its storage that a matrix has: a run of them, or some of a run.
class axis {
 public:
  axis(index_t first, index_t extent) : first_(first), extent_(extent) {}

  index_t first() const { return first_; }
  index_t extent() const { return extent_; }
  index_t size() const { return is_scattered() ? std::ssize(chosen_) : extent_; }
  bool is_scattered() const { return !chosen_.empty(); }

  /// Null unless it is scattered.
  const selection* chosen(side where) const {
    return is_scattered() ? &selections_[where] : nullptr;
  }

  axis run(queue& q, const char* name, index_t first, index_t count) const;
  axis pick(queue& q, const char* name, std::vector<std::int32_t> indices) const;

 private:
  index_t first_;
  index_t extent_;
  /// Counted from `first_`, and then as a selection for each side.
  std::vector<std::int32_t> chosen_;
  std::vector<selection> selections_;
};

class densemat : public ghost_densemat {
 public:
  densemat(ghost_map* rows, ghost_densemat_traits wanted);
  /// A view.
  densemat(const densemat& source, axis rows, axis cols);
  densemat(const densemat&) = delete;
  densemat& operator=(const densemat&) = delete;
  ~densemat() { ghost_map_destroy(map); }

  static densemat& of(ghost_densemat* x) {
    return static_cast<densemat&>(*non_null(x, "a densemat"));
  }

  const axis& rows() const { return rows_; }
  const axis& cols() const { return cols_; }

  /// Zeros, unless the side has values.
  void allocate(queue& q, side where);
  /// The sides that the traits name.
  void allocate(queue& q);
  void borrow(queue& q, void* array, ghost_lidx new_stride);

  template <class T>
  selected_view<T> view(side where = on_device) {
    T* const corner = reinterpret_cast<T*>(find_values(where));
    const block_view span(storage_->sides[where].location, corner, rows_.extent(), cols_.extent(),
                          1, stride);
    const selection* const rows = rows_.chosen(where);
    const selection* const cols = cols_.chosen(where);
    if (rows != nullptr && cols != nullptr) return select(span, *rows, *cols);
    if (rows != nullptr) return select_rows(span, *rows);
    return cols != nullptr ? select_columns(span, *cols) : span;
  }

 private:
  /// What a matrix shares with its views.
  struct storage {
    struct copy {
      bool exists = false;
      char* data = nullptr;
      device location;
      buffer<char> owner;
    };

    index_t cols;
    std::array<copy, 2> sides{};
  };

  /// Throws if the side has no values. Another view may have allocated them since the last call.
  char* find_values(side where);

  /// Where a borrowed array is. The traits cannot tell once a transfer has added the other side.
  side home_;
  std::shared_ptr<storage> storage_;
  axis rows_;
  axis cols_;
};

}  // namespace krylite::ghost
