// LAMA's tokens, which stand for work that may not have finished.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <krylite/queue.hpp>

namespace lama {

/// The queue of this thread's calls that have no token: at first on the default stream of GPU 0, or
/// else on the CPU. Neither function is in LAMA.
krylite::queue& getDefaultQueue();
/// Replaces that queue. A null stream is the default one; another must outlive the queue.
void setDefaultQueue(krylite::device where, krylite::cuda_stream stream = nullptr);

class SyncToken {
 public:
  SyncToken(const SyncToken&) = delete;
  SyncToken& operator=(const SyncToken&) = delete;
  virtual ~SyncToken() = default;

  /// Blocks until the work has finished, releases what is attached, and waits for the child tokens.
  /// It may be called again.
  virtual void wait() = 0;
  /// Whether the token's own work has finished. Does not block.
  virtual bool probe() const = 0;
  bool isSynchronized() const { return synchronized_; }

  /// These keep an object alive until the work has finished.
  void pushAccess(std::shared_ptr<const void> access);
  void pushArray(std::shared_ptr<const void> array) { pushAccess(std::move(array)); }
  void pushSyncToken(std::shared_ptr<SyncToken> child);

 protected:
  SyncToken() = default;

  /// For `wait` to call once the work has finished.
  void setSynchronized();
  void setPending() { synchronized_ = false; }
  /// For the destructor of a final class.
  void waitQuietly() noexcept;

 private:
  std::vector<std::shared_ptr<const void>> attached_;
  std::vector<std::shared_ptr<SyncToken>> children_;
  bool synchronized_ = false;
};

/// Has no work of its own. CUDABLAS2 refuses it.
class NoSyncToken final : public SyncToken {
 public:
  /// Waits.
  ~NoSyncToken() override { waitQuietly(); }

  void wait() override { setSynchronized(); }
  bool probe() const override { return true; }
};

/// The work on one queue. It serves any number of calls, before and after a wait.
class CUDAStreamSyncToken final : public SyncToken {
 public:
  /// On the thread's default queue, which the token keeps alive.
  CUDAStreamSyncToken();
  /// The queue must outlive the token.
  explicit CUDAStreamSyncToken(krylite::queue& q) : queue_(q) {}
  /// Waits.
  ~CUDAStreamSyncToken() override { waitQuietly(); }

  void wait() override;
  bool probe() const override;

  /// Null on the CPU.
  krylite::cuda_stream getCUDAStream() const { return queue_.stream(); }
  /// Limits `wait` and `probe` to the work so far, until the token's next call.
  void recordEvent();
  /// Not in LAMA: the queue, for more work that the token is to stand for.
  krylite::queue& enqueue();

 private:
  std::shared_ptr<krylite::queue> shared_;
  krylite::queue& queue_;
  std::optional<krylite::event> event_;
};

}  // namespace lama
