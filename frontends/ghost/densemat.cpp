// Creating, viewing and moving a densemat.
#include "ghost/densemat.hpp"

#include <algorithm>
#include <atomic>

#include <krylite/dense.hpp>

namespace krylite::ghost {
namespace {

/// Columns then start on whole cache lines.
constexpr index_t row_padding = 32;

index_t element_size(ghost_datatype type) {
  return with_scalar(type, [](auto zero) -> index_t { return sizeof zero; });
}

void transfer(queue& q, densemat& x, side from, side to) {
  with_scalar(x.traits.datatype, [&]<class T>(T) {
    const selected_view<T> source = x.view<T>(from);
    x.allocate(q, to);
    const selected_view<T> target = x.view<T>(to);
    if (source.is_whole()) return copy(q, source.parent(), target.parent());

    // Only compact blocks cross between devices.
    queue host(device::cpu());
    queue& reader = from == on_host ? host : q;
    queue& writer = to == on_host ? host : q;
    block<T> gathered(reader, source.rows(), source.cols(), layout::column_major, memory::local);
    block<T> moved(writer, source.rows(), source.cols(), layout::column_major, memory::local);
    copy(reader, source, gathered);
    copy(q, gathered, moved);
    copy(writer, moved, target);
    writer.wait();
  });
}

}  // namespace

axis axis::run(queue& q, const char* name, index_t first, index_t count) const {
  require(first >= 0 && count >= 0 && first + count <= size(),
          "{} {}s from {} on are not among the {} that there are", count, name, first, size());
  if (!is_scattered()) return {first_ + first, count};
  const auto start = chosen_.begin() + first;
  return axis(first_, extent_).pick(q, name, {start, start + count});
}

axis axis::pick(queue& q, const char* name, std::vector<std::int32_t> indices) const {
  if (indices.empty()) return {first_, 0};
  std::ranges::sort(indices);
  require(indices.front() >= 0 && indices.back() < size(),
          "the {}s go from {} to {}, but there are {}", name, indices.front(), indices.back(),
          size());
  require(std::ranges::adjacent_find(indices) == indices.end(), "a {} is listed twice", name);
  if (is_scattered()) {
    for (std::int32_t& index : indices) index = chosen_[index];
  }

  const std::int32_t lowest = indices.front();
  axis part(first_ + lowest, index_t{indices.back()} - lowest + 1);
  if (part.extent_ == std::ssize(indices)) return part;
  for (std::int32_t& index : indices) index -= lowest;
  queue host(device::cpu());
  part.selections_ = {selection(host, indices), selection(q, indices)};
  part.chosen_ = std::move(indices);
  return part;
}

densemat::densemat(ghost_map* rows, ghost_densemat_traits wanted)
    : ghost_densemat{.traits = wanted,
                     .map = non_null(rows, "the map"),
                     .val = nullptr,
                     .cu_val = nullptr,
                     .elSize = static_cast<size_t>(element_size(wanted.datatype)),
                     .stride = 0},
      home_(wanted.location == GHOST_LOCATION_HOST ? on_host : on_device),
      storage_(new storage{wanted.ncols}),
      rows_(0, map->dim),
      cols_(0, wanted.ncols) {
  require(map->dim >= 0 && wanted.ncols >= 0, "a densemat cannot be {}x{}", map->dim, wanted.ncols);
  require<frontend::not_supported>(wanted.storage != GHOST_DENSEMAT_ROWMAJOR,
                                   "the storage must be column-major");
  traits.storage = GHOST_DENSEMAT_COLMAJOR;
  if (traits.location == GHOST_LOCATION_DEFAULT) traits.location = GHOST_LOCATION_DEVICE;
  stride = std::min<index_t>((map->dim + row_padding - 1) / row_padding * row_padding, INT32_MAX);
  ++std::atomic_ref(map->ref_count);
}

densemat::densemat(const densemat& source, axis rows, axis cols)
    : ghost_densemat(source),
      home_(source.home_),
      storage_(source.storage_),
      rows_(std::move(rows)),
      cols_(std::move(cols)) {
  traits.ncols = cols_.size();
  for (const side where : {on_host, on_device}) {
    if (storage_->sides[where].exists) find_values(where);
  }
  map = new ghost_map{static_cast<ghost_lidx>(rows_.size()), 1};
}

char* densemat::find_values(side where) {
  const storage::copy& values = storage_->sides[where];
  require(values.exists, "a densemat has no values on the {} yet",
          where == on_host ? "host" : "device");
  const bool is_empty = rows_.extent() == 0 || cols_.extent() == 0;
  char* const corner =
      values.data + (is_empty ? 0 : (rows_.first() + cols_.first() * stride) * elSize);
  // Threads may read one matrix at once, so its fields are written only when they change.
  if (char*& field = where == on_host ? val : cu_val; field != corner) {
    field = corner;
    traits.location |= where == on_host ? GHOST_LOCATION_HOST : GHOST_LOCATION_DEVICE;
  }
  return corner;
}

void densemat::allocate(queue& q, side where) {
  if (storage::copy& values = storage_->sides[where]; !values.exists) {
    const index_t elements = stride * storage_->cols;
    require<out_of_memory>(elements <= PTRDIFF_MAX / static_cast<index_t>(elSize),
                           "cannot allocate {} elements", elements);
    buffer<char> bytes(q, elements * elSize, where == on_host ? memory::pinned : memory::local);
    queue host(device::cpu());
    fill(where == on_host ? host : q, 0,
         vector_view(bytes.location(), reinterpret_cast<float*>(bytes.data()),
                     bytes.size() / sizeof(float)));
    values = {true, bytes.data(), bytes.location(), std::move(bytes)};
  }
  find_values(where);
}

void densemat::allocate(queue& q) {
  if ((traits.location & GHOST_LOCATION_HOST) != 0) allocate(q, on_host);
  if ((traits.location & GHOST_LOCATION_DEVICE) != 0) allocate(q, on_device);
}

void densemat::borrow(queue& q, void* array, ghost_lidx new_stride) {
  const index_t m = rows_.size();
  const index_t n = cols_.size();
  require(new_stride >= m, "the stride is {} but there are {} rows", new_stride, m);
  require(array != nullptr || m == 0 || n == 0, "the array is null");
  storage_ = std::make_shared<storage>(storage{n});
  storage_->sides[home_] = {
      true, static_cast<char*>(array), home_ == on_host ? device::cpu() : q.location(), {}};
  rows_ = {0, m};
  cols_ = {0, n};
  stride = new_stride;
  val = cu_val = nullptr;
  find_values(home_);
}

}  // namespace krylite::ghost

using namespace krylite;
using namespace krylite::ghost;

ghost_map* krylite_ghost_map_create(ghost_lidx dim) { return new (std::nothrow) ghost_map{dim, 0}; }

void ghost_map_destroy(ghost_map* map) {
  if (map != nullptr && --std::atomic_ref(map->ref_count) <= 0) delete map;
}

ghost_error ghost_densemat_create(ghost_densemat** vec, ghost_map* map,
                                  ghost_densemat_traits traits) {
  return create(__func__, vec, [&](queue&) { return new densemat(map, traits); });
}

void ghost_densemat_destroy(ghost_densemat* vec) { delete static_cast<densemat*>(vec); }

ghost_error ghost_densemat_malloc(ghost_densemat* x, int* needInit) {
  if (needInit != nullptr) *needInit = 0;
  return run(__func__, [&](queue& q) { densemat::of(x).allocate(q); });
}

ghost_error ghost_densemat_view_plain(ghost_densemat* x, void* data, ghost_lidx stride) {
  return run(__func__, [&](queue& q) { densemat::of(x).borrow(q, data, stride); });
}

ghost_error ghost_densemat_create_and_view_densemat(ghost_densemat** x, ghost_densemat* src,
                                                    ghost_lidx nr, ghost_lidx roffs, ghost_lidx nc,
                                                    ghost_lidx coffs) {
  return create(__func__, x, [&](queue& q) {
    const densemat& whole = densemat::of(src);
    return new densemat(whole, whole.rows().run(q, "row", roffs, nr),
                        whole.cols().run(q, "column", coffs, nc));
  });
}

ghost_error ghost_densemat_create_and_view_densemat_scattered(ghost_densemat** x,
                                                              ghost_densemat* src, ghost_lidx nr,
                                                              ghost_lidx* ridx, ghost_lidx nc,
                                                              ghost_lidx* cidx) {
  return create(__func__, x, [&](queue& q) {
    const densemat& whole = densemat::of(src);
    return new densemat(whole, whole.rows().pick(q, "row", listed("row", ridx, nr)),
                        whole.cols().pick(q, "column", listed("column", cidx, nc)));
  });
}

ghost_error ghost_densemat_upload(ghost_densemat* vec) {
  return run(__func__, [&](queue& q) { transfer(q, densemat::of(vec), on_host, on_device); });
}

ghost_error ghost_densemat_download(ghost_densemat* vec) {
  return run(__func__, [&](queue& q) { transfer(q, densemat::of(vec), on_device, on_host); });
}
