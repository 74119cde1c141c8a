#include "runtime/context_gpu.hpp"

#include "runtime/check.hpp"
#include "runtime/host.hpp"
#include "runtime/pool_gpu.hpp"

namespace krylite::detail {
namespace {

void refuse_after_fork() {
  if (!forked()) return;
  fail<device_error>("a GPU cannot be used after fork(): use the CPU, or start a new process");
}

int attribute(device gpu, cudaDeviceAttr which) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, which, gpu.ordinal()), "examining a device");
  return value;
}

bool has_finished(cudaError_t answer, const char* what) {
  if (answer != cudaErrorNotReady) check_cuda(answer, what);
  return answer == cudaSuccess;
}

class gpu_marker final : public marker {
 public:
  explicit gpu_marker(cudaStream_t stream) : event_(make_event()) {
    check_cuda(cudaEventRecord(get(), stream), "recording an event");
  }

  cudaEvent_t get() const { return event_.get(); }

  bool done() const override {
    refuse_after_fork();
    return has_finished(cudaEventQuery(get()), "querying an event");
  }

  void wait() const override {
    refuse_after_fork();
    check_cuda(cudaEventSynchronize(get()), "waiting for an event");
  }

 private:
  event_handle event_;
};

}  // namespace

void check_cuda(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // the exception reports it; a later call must not find it again
  fail<device_error>("CUDA failed while {}: {}", what, cudaGetErrorString(status));
}

// Destructors ignore CUDA's status: it may have shut down, and then has freed everything itself.
void cuda_deleter::operator()(cudaStream_t stream) const noexcept {
  if (!forked()) cudaStreamDestroy(stream);
}

void cuda_deleter::operator()(cudaEvent_t event) const noexcept {
  if (!forked()) cudaEventDestroy(event);
}

stream_handle make_stream(unsigned flags) {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, flags), "creating a stream");
  return stream_handle(stream);
}

event_handle make_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  return event_handle(event);
}

current_gpu::current_gpu(device gpu) {
  refuse_after_fork();
  int current = 0;
  check_cuda(cudaGetDevice(&current), "finding the current device");
  if (current == gpu.ordinal()) return;
  check_cuda(cudaSetDevice(gpu.ordinal()), "selecting a device");
  previous_ = current;
}

current_gpu::~current_gpu() {
  if (previous_) cudaSetDevice(*previous_);
}

gpu_context::gpu_context(device gpu, std::optional<cuda_stream> stream) : context(gpu) {
  const current_gpu selected(gpu);
  if (!stream) own_stream_ = make_stream(cudaStreamDefault);
  stream_ = stream.value_or(own_stream_.get());
  multiprocessors_ = attribute(gpu, cudaDevAttrMultiProcessorCount);
  shared_memory_ = attribute(gpu, cudaDevAttrMaxSharedMemoryPerBlockOptin);

  constexpr std::size_t counter_bytes = counter_count * sizeof(unsigned);
  counters_ = allocate(counter_bytes, memory::local);
  if (!counters_) fail<out_of_memory>("queue: the memory of {} is full", to_string(gpu));
  check_cuda(cudaMemsetAsync(counters(), 0, counter_bytes, stream_), "clearing counters");
  gpu_pool::of(gpu).attach(stream_);
}

gpu_context::~gpu_context() {
  if (forked()) return;
  cudaStreamSynchronize(stream_);
  gpu_pool::of(location).detach(stream_);
}

std::string gpu_context::device_name() const {
  const current_gpu selected(location);
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, location.ordinal()), "reading a device's name");
  return properties.name;
}

std::size_t gpu_context::available_memory() const {
  const current_gpu selected(location);
  return gpu_pool::of(location).available();
}

allocation gpu_context::allocate(std::size_t bytes, memory kind) {
  const current_gpu selected(location);
  if (is_capturing(stream_)) {
    fail(
        "cannot allocate while a CUDA graph is captured: create operands and make each call once "
        "before the capture");
  }
  if (kind == memory::pinned) return allocate_pinned(bytes);
  return gpu_pool::of(location).allocate(bytes, stream_);
}

void gpu_context::copy_bytes(const void* from, void* to, std::size_t bytes) {
  const current_gpu selected(location);
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying");
}

bool gpu_context::done() const {
  const current_gpu selected(location);
  return has_finished(cudaStreamQuery(stream_), "querying a queue");
}

void gpu_context::wait() {
  const current_gpu selected(location);
  check_cuda(cudaStreamSynchronize(stream_), "waiting for a queue");
}

std::shared_ptr<const marker> gpu_context::record() {
  const current_gpu selected(location);
  return std::make_shared<gpu_marker>(stream_);
}

void gpu_context::run_after(const marker& earlier) {
  const current_gpu selected(location);
  check_cuda(cudaStreamWaitEvent(stream_, static_cast<const gpu_marker&>(earlier).get()),
             "ordering two queues");
}

std::unique_ptr<context> make_gpu_context(device gpu, std::optional<cuda_stream> stream) {
  refuse_after_fork();
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    fail<device_error>("queue: {} is not available: no GPU with a working driver was found ({})",
                       to_string(gpu), cudaGetErrorName(status));
  }
  if (gpu.ordinal() < 0 || gpu.ordinal() >= count) {
    fail<device_error>("queue: {} is not available: the GPUs are 0 to {}", to_string(gpu),
                       count - 1);
  }
  return std::make_unique<gpu_context>(gpu, stream);
}

}  // namespace krylite::detail

int krylite::gpu_count() {
  int count = 0;
  return !detail::forked() && cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}
