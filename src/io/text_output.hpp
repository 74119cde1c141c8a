#pragma once

#include <filesystem>
#include <string_view>

#include <zlib.h>

namespace krylite::detail {

/// Writes a file, gzipped if its name ends in ".gz". The text goes to a temporary file beside it,
/// which takes its place on `commit` and is otherwise removed. A pipe or a terminal cannot be
/// replaced, and is written directly.
class text_output {
 public:
  explicit text_output(const std::filesystem::path& path);
  text_output(const text_output&) = delete;
  text_output& operator=(const text_output&) = delete;
  ~text_output();

  void write(std::string_view text);
  void commit();

 private:
  int open_temporary();
  void discard() noexcept;
  /// Throws file_error with the cause in errno, unless the step succeeded.
  void check(bool succeeded);

  std::filesystem::path name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  gzFile stream_ = nullptr;
};

}  // namespace krylite::detail
