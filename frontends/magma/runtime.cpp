// The routines that have no precision: status, queues, memory and vector transfers.
#include <cstdlib>
#include <map>

#include <krylite/transfer.hpp>

#include "common/allocations.hpp"
#include "common/devices.hpp"
#include "magma/boundary.hpp"

using namespace krylite;
using namespace krylite::magma;
using frontend::allocations;
using frontend::create;
using frontend::device_numbered;

namespace {

device& current_device() {
  thread_local device current = device::preferred();
  return current;
}

std::mutex default_queue_mutex;

/// The queue on a device's default stream, which magma_malloc uses. Once it exists, memory is freed
/// after the work of the program's own streams too, unless they are non-blocking.
queue& default_queue_of(device where) {
  static auto& queues = *new std::map<int, queue>;
  const int number = frontend::number_of(where);
  const std::scoped_lock lock(default_queue_mutex);
  if (!queues.contains(number)) queues.emplace(number, frontend::queue_on(where, nullptr));
  return queues.at(number);
}

void* allocate_on_current_device(std::size_t bytes, memory kind) {
  queue& q = default_queue_of(current_device());
  const std::scoped_lock lock(default_queue_mutex);
  void* const array = allocations::all().allocate(q, bytes, kind);
  q.wait();
  return array;
}

magma_queue_t handle_of(queue q) {
  default_queue_of(q.location());
  return new magma_queue{std::move(q)};
}

magma_int_t release(const char* call, void* array) {
  return codes.guard(call, [&] {
    if (array == nullptr || allocations::all().release(array)) return;
    throw frontend::status_error(
        MAGMA_ERR_INVALID_PTR, fmt::format("{} was not allocated here, or is already free", array));
  });
}

enum class direction { get, set };

template <class Copy>
void copy_vector(const char* call, Copy copy, direction way, index_t n, index_t element_size,
                 const void* x, index_t incx, void* y, index_t incy, magma_queue_t handle) {
  guard_aloud(call, [&] {
    queue& q = queue_for(handle);
    require(incx > 0 && incy > 0, "incx is {} and incy {}, but both must be positive", incx, incy);
    const device from = way == direction::get ? q.location() : device::cpu();
    const device to = way == direction::get ? device::cpu() : q.location();
    copy(q, element_size,
         vector_view(from, static_cast<const std::byte*>(x), n, incx * element_size),
         vector_view(to, static_cast<std::byte*>(y), n, incy * element_size));
  });
}

}  // namespace

void* magma::allocate_on_host(std::size_t bytes) {
  // Callers may hand the array to free(), as MAGMA lets them.
  void* array = nullptr;
  if (bytes <= PTRDIFF_MAX && posix_memalign(&array, 64, std::max<std::size_t>(bytes, 1)) == 0)
    return array;
  throw frontend::status_error(MAGMA_ERR_HOST_ALLOC,
                               fmt::format("cannot allocate {} bytes", bytes));
}

const char* magma_strerror(magma_int_t status) {
  switch (status) {
    case MAGMA_SUCCESS:
      return "success";
    case MAGMA_ERR_NOT_SUPPORTED:
      return "the format or option is not supported";
    case MAGMA_ERR_ILLEGAL_VALUE:
      return "an argument is wrong";
    case MAGMA_ERR_NOT_FOUND:
      return "a file cannot be read or understood";
    case MAGMA_ERR_HOST_ALLOC:
      return "the host is out of memory";
    case MAGMA_ERR_DEVICE_ALLOC:
      return "the device is out of memory";
    case MAGMA_ERR_CUDASTREAM:
      return "a GPU is absent, or CUDA failed";
    case MAGMA_ERR_INVALID_PTR:
      return "the pointer was not allocated here";
    default:
      return "unknown failure";
  }
}

const char* krylite_magma_last_error() { return frontend::last_message; }

// krylite has nothing to set up or shut down.
magma_int_t magma_init() { return MAGMA_SUCCESS; }
magma_int_t magma_finalize() { return MAGMA_SUCCESS; }

void magma_getdevice(magma_device_t* device) {
  guard_aloud(__func__,
              [&] { *non_null(device, "device") = frontend::number_of(current_device()); });
}

void magma_setdevice(magma_device_t device) {
  guard_aloud(__func__,
              [&] { current_device() = default_queue_of(device_numbered(device)).location(); });
}

void magma_queue_create(magma_device_t device, magma_queue_t* queue) {
  guard_aloud(__func__, [&] {
    create(queue, [&] { return handle_of(krylite::queue(device_numbered(device))); });
  });
}

void magma_queue_create_from_cuda(magma_device_t device, cuda_stream stream,
                                  void* /*cublas_handle*/, void* /*cusparse_handle*/,
                                  magma_queue_t* queue) {
  guard_aloud(__func__, [&] {
    create(queue, [&] { return handle_of(frontend::queue_on(device_numbered(device), stream)); });
  });
}

void magma_queue_destroy(magma_queue_t queue) { delete queue; }

void magma_queue_sync(magma_queue_t queue) {
  guard_aloud(__func__, [&] { queue_for(queue).wait(); });
}

cuda_stream magma_queue_get_cuda_stream(magma_queue_t queue) {
  return queue != nullptr ? queue->on_device.stream() : nullptr;
}

magma_int_t magma_malloc(magma_ptr* array, size_t bytes) {
  return codes.guard(__func__, [&] {
    create(array, [&] { return allocate_on_current_device(bytes, memory::local); });
  });
}

magma_int_t magma_malloc_pinned(void** array, size_t bytes) {
  const magma_int_t status = codes.guard(__func__, [&] {
    create(array, [&] { return allocate_on_current_device(bytes, memory::pinned); });
  });
  return status == MAGMA_ERR_DEVICE_ALLOC ? MAGMA_ERR_HOST_ALLOC : status;
}

magma_int_t magma_malloc_cpu(void** array, size_t bytes) {
  return codes.guard(__func__, [&] { create(array, [&] { return allocate_on_host(bytes); }); });
}

magma_int_t magma_free(magma_ptr array) { return release(__func__, array); }
magma_int_t magma_free_pinned(void* array) { return release(__func__, array); }

magma_int_t magma_free_cpu(void* array) {
  if (!allocations::all().release(array)) std::free(array);
  return MAGMA_SUCCESS;
}

void magma_getvector(magma_int_t n, magma_int_t elemSize, magma_const_ptr dx_src, magma_int_t incx,
                     void* hy_dst, magma_int_t incy, magma_queue_t queue) {
  copy_vector(__func__, copy_raw, direction::get, n, elemSize, dx_src, incx, hy_dst, incy, queue);
}

void magma_getvector_async(magma_int_t n, magma_int_t elemSize, magma_const_ptr dx_src,
                           magma_int_t incx, void* hy_dst, magma_int_t incy, magma_queue_t queue) {
  copy_vector(__func__, copy_raw_async, direction::get, n, elemSize, dx_src, incx, hy_dst, incy,
              queue);
}

void magma_setvector(magma_int_t n, magma_int_t elemSize, const void* hx_src, magma_int_t incx,
                     magma_ptr dy_dst, magma_int_t incy, magma_queue_t queue) {
  copy_vector(__func__, copy_raw, direction::set, n, elemSize, hx_src, incx, dy_dst, incy, queue);
}

void magma_setvector_async(magma_int_t n, magma_int_t elemSize, const void* hx_src,
                           magma_int_t incx, magma_ptr dy_dst, magma_int_t incy,
                           magma_queue_t queue) {
  copy_vector(__func__, copy_raw_async, direction::set, n, elemSize, hx_src, incx, dy_dst, incy,
              queue);
}
