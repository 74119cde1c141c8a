// The exceptions of the library. Each message names the call and the values at fault.
#pragma once

#include <stdexcept>

namespace krylite {

class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A bad shape, location, index or option. Nothing has been written.
class invalid_argument : public error {
 public:
  using error::error;
};

/// The operands and the queue remain usable.
class out_of_memory : public error {
 public:
  using error::error;
};

/// A GPU is absent, or CUDA reported a failure.
class device_error : public error {
 public:
  using error::error;
};

/// A file cannot be read, written or understood.
class file_error : public error {
 public:
  using error::error;
};

}  // namespace krylite
