#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <zlib.h>

#include <krylite/scalar.hpp>

namespace krylite::detail {

/// A plain or gzipped file, read once from start to end: first by lines, then in large pieces.
class text_input {
 public:
  /// Far above any real line, so that a file without line ends is refused quickly.
  static constexpr std::size_t max_line = std::size_t{1} << 20;

  explicit text_input(const std::filesystem::path& path);

  /// The next line without its '\n', valid until the next call.
  std::optional<std::string_view> next_line();
  /// How many lines next_line has returned.
  index_t lines_read() const { return lines_read_; }

  /// Replaces `piece` by the next whole lines, each ending in '\n'. False at the end of the file.
  /// Throws line_fault if the next line cannot be read.
  bool next_piece(std::string& piece);

  const std::string& name() const { return name_; }
  /// Throws file_error as "name:line: cause".
  [[noreturn]] void fail_at(index_t line, std::string_view cause) const;

 private:
  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  /// The piece that next_line is reading, and how far it has come.
  std::string lines_;
  std::size_t consumed_ = 0;
  index_t lines_read_ = 0;
  std::string unfinished_line_;
};

/// What is wrong with a line, thrown by code that does not know the line's number.
struct line_fault {
  std::string cause;
};

}  // namespace krylite::detail
