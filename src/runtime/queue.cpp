#include <krylite/queue.hpp>

#include "runtime/check.hpp"
#include "runtime/context.hpp"

namespace krylite {

device device::preferred() { return gpu_count() > 0 ? gpu() : cpu(); }

std::string to_string(device where) {
  return where.is_gpu() ? fmt::format("gpu:{}", where.ordinal()) : "cpu";
}

bool event::done() const { return !marker_ || marker_->done(); }

void event::wait() const {
  if (marker_) marker_->wait();
}

queue::queue() : queue(device::preferred()) {}

queue::queue(device where)
    : context_(where.is_gpu() ? detail::make_gpu_context(where, std::nullopt)
                              : detail::make_cpu_context()) {}

queue::queue(device gpu, cuda_stream stream) {
  if (!gpu.is_gpu()) detail::fail("queue: a CUDA stream needs a GPU, not the CPU");
  context_ = detail::make_gpu_context(gpu, stream);
}

queue::queue(queue&&) noexcept = default;
queue& queue::operator=(queue&&) noexcept = default;
queue::~queue() = default;

device queue::location() const { return context_->location; }
std::string queue::device_name() const { return context_->device_name(); }
cuda_stream queue::stream() const { return context_->stream(); }
std::size_t queue::available_memory() const { return context_->available_memory(); }

bool queue::done() const { return context_->done(); }
void queue::wait() { context_->wait(); }

event queue::record() {
  event now;
  now.marker_ = context_->record();
  return now;
}

void queue::run_after(const event& earlier) {
  if (earlier.marker_) context_->run_after(*earlier.marker_);
}

}  // namespace krylite
