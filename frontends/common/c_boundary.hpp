// Where exceptions end and a C interface's status codes begin.
#pragma once

#include <cstdio>
#include <exception>
#include <new>

#include "common/refuse.hpp"

namespace krylite::frontend {

/// Of the thread's latest failure. An array, so that recording one cannot fail too. Hidden, so
/// that each library has its own.
[[gnu::visibility("hidden")]] inline thread_local char last_message[512];

/// Writes a result through the caller's pointer, or null if `make` fails.
template <class T, class Make>
void create(T** result, Make make) {
  *non_null(result, "the result's address") = nullptr;
  *result = make();
}

/// A failure whose code is already chosen.
class status_error : public error {
 public:
  status_error(int status, const std::string& message) : error(message), code(status) {}

  int code;
};

/// An interface's code for each kind of failure. Success is zero.
struct [[gnu::visibility("hidden")]] status_codes {
  int invalid_argument;
  int not_supported;
  int out_of_memory;
  int device;
  int file;
  int unknown;

  /// Records the exception that is being handled, and returns its code.
  int report(const char* call) const noexcept {
    const auto failed = [call](int code, const char* message) {
      std::snprintf(last_message, sizeof last_message, "%s: %s", call, message);
      return code;
    };
    try {
      throw;
    } catch (const status_error& problem) {
      return failed(problem.code, problem.what());
    } catch (const krylite::invalid_argument& problem) {
      return failed(invalid_argument, problem.what());
    } catch (const frontend::not_supported& problem) {
      return failed(not_supported, problem.what());
    } catch (const krylite::out_of_memory& problem) {
      return failed(out_of_memory, problem.what());
    } catch (const device_error& problem) {
      return failed(device, problem.what());
    } catch (const file_error& problem) {
      return failed(file, problem.what());
    } catch (const std::bad_alloc&) {
      return failed(out_of_memory, "the host is out of memory");
    } catch (const std::exception& problem) {
      return failed(unknown, problem.what());
    } catch (...) {
      return failed(unknown, "a callback threw an exception");
    }
  }

  template <class Work>
  int guard(const char* call, Work work) const noexcept try {
    work();
    return 0;
  } catch (...) {
    return report(call);
  }
};

}  // namespace krylite::frontend
