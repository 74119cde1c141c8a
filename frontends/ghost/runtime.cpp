// Status, the queue and plain memory.
#include <krylite/transfer.hpp>

#include "common/allocations.hpp"
#include "ghost/boundary.hpp"

using namespace krylite;
using namespace krylite::ghost;
using frontend::allocations;

namespace {

vector_view<std::byte> bytes_at(device where, void* address, std::size_t count) {
  return {where, static_cast<std::byte*>(address), static_cast<index_t>(count)};
}

}  // namespace

const char* ghost_error_string(ghost_error status) {
  switch (status) {
    case GHOST_SUCCESS:
      return "success";
    case GHOST_ERR_INVALID_ARG:
      return "an argument is wrong";
    case GHOST_ERR_CUDA:
      return "a GPU is absent, CUDA failed, or memory is full";
    case GHOST_ERR_NOT_IMPLEMENTED:
      return "the option is not supported";
    case GHOST_ERR_DATATYPE:
      return "a datatype is wrong";
    default:
      return "unknown failure";
  }
}

const char* krylite_ghost_last_error() { return frontend::last_message; }

ghost_error krylite_ghost_set_queue(int device, cuda_stream stream) {
  return guard(__func__, [&] { thread_queue.set(frontend::device_numbered(device), stream); });
}

ghost_error ghost_cu_barrier() {
  return run(__func__, [](queue& q) { q.wait(); });
}

ghost_error ghost_cu_malloc(void** mem, size_t bytesize) {
  return create(__func__, mem, [&](queue& q) {
    void* const array = allocations::all().allocate(q, bytesize, memory::local);
    q.wait();
    return array;
  });
}

ghost_error ghost_cu_free(void* mem) {
  return guard(__func__, [&] {
    require(mem == nullptr || allocations::all().release(mem),
            "{} was not allocated here, or is already free", mem);
  });
}

ghost_error ghost_cu_upload(void* devmem, void* hostmem, size_t bytesize) {
  return run(__func__, [&](queue& q) {
    copy(q, bytes_at(device::cpu(), hostmem, bytesize), bytes_at(q.location(), devmem, bytesize));
  });
}

ghost_error ghost_cu_download(void* hostmem, void* devmem, size_t bytesize) {
  return run(__func__, [&](queue& q) {
    copy(q, bytes_at(q.location(), devmem, bytesize), bytes_at(device::cpu(), hostmem, bytesize));
  });
}
