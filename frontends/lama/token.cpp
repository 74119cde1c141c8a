#include <krylite/lama_token.hpp>

#include <utility>

#include "common/devices.hpp"
#include "common/refuse.hpp"

namespace lama {
namespace {

thread_local krylite::frontend::default_queue thread_queue;

}  // namespace

krylite::queue& getDefaultQueue() { return *thread_queue.get(); }

void setDefaultQueue(krylite::device where, krylite::cuda_stream stream) {
  thread_queue.set(where, stream);
}

void SyncToken::pushAccess(std::shared_ptr<const void> access) {
  attached_.push_back(std::move(access));
  setPending();
}

void SyncToken::pushSyncToken(std::shared_ptr<SyncToken> child) {
  krylite::frontend::require(child != nullptr && child.get() != this,
                             "pushSyncToken: the child is null, or the token itself");
  children_.push_back(std::move(child));
  setPending();
}

void SyncToken::setSynchronized() {
  attached_.clear();
  for (const auto& child : std::exchange(children_, {})) child->wait();
  synchronized_ = true;
}

void SyncToken::waitQuietly() noexcept try { wait(); } catch (const krylite::error&) {
  // CUDA has shut down or failed for good, so no work is running.
}

CUDAStreamSyncToken::CUDAStreamSyncToken() : shared_(thread_queue.get()), queue_(*shared_) {}

void CUDAStreamSyncToken::wait() {
  if (isSynchronized()) return;
  event_ ? event_->wait() : queue_.wait();
  setSynchronized();
}

bool CUDAStreamSyncToken::probe() const {
  return isSynchronized() || (event_ ? event_->done() : queue_.done());
}

void CUDAStreamSyncToken::recordEvent() {
  event_ = queue_.record();
  setPending();
}

krylite::queue& CUDAStreamSyncToken::enqueue() {
  event_.reset();
  setPending();
  return queue_;
}

}  // namespace lama
