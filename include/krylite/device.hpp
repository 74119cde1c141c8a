// Where memory lives and work runs.
#pragma once

#include <string>

namespace krylite {

/// The CPU with its host memory, or one GPU with its own.
class device {
 public:
  static constexpr device cpu() { return {}; }
  /// `ordinal` is CUDA's device number.
  static constexpr device gpu(int ordinal = 0) { return device(ordinal); }
  /// GPU 0 if there is one, else the CPU.
  static device preferred();

  constexpr device() = default;

  constexpr bool is_gpu() const { return is_gpu_; }
  constexpr int ordinal() const { return ordinal_; }

  friend constexpr bool operator==(device, device) = default;

 private:
  constexpr explicit device(int ordinal) : ordinal_(ordinal), is_gpu_(true) {}

  int ordinal_ = 0;
  bool is_gpu_ = false;
};

/// Zero without a GPU or a driver, in a build without CUDA, and in the child of a fork.
int gpu_count();

/// "cpu" or "gpu:0".
std::string to_string(device where);

}  // namespace krylite
