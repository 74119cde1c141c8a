#include "io/text_input.hpp"

#include <cerrno>
#include <system_error>

#include "runtime/check.hpp"

namespace krylite::detail {
namespace {

/// Small enough to be parsed while it is still in the cache of the core that read it.
constexpr unsigned read_size = 256 << 10;

std::string cause_of(int zlib_status) {
  if (zlib_status == Z_ERRNO) return std::generic_category().message(errno);
  return zlib_status == Z_BUF_ERROR ? "the gzip data is cut short" : "the gzip data is damaged";
}

}  // namespace

text_input::text_input(const std::filesystem::path& path)
    : name_(path.string()), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) fail<file_error>("{}: cannot open: {}", name_, cause_of(Z_ERRNO));
  gzbuffer(file_.get(), read_size / 4);
}

std::optional<std::string_view> text_input::next_line() try {
  if (consumed_ == lines_.size()) {
    std::string piece;
    if (!next_piece(piece)) return std::nullopt;
    lines_ = std::move(piece);
    consumed_ = 0;
  }
  const std::size_t start = std::exchange(consumed_, lines_.find('\n', consumed_) + 1);
  ++lines_read_;
  return std::string_view(lines_).substr(start, consumed_ - 1 - start);
} catch (const line_fault& fault) {
  fail_at(lines_read_ + 1, fault.cause);
}

bool text_input::next_piece(std::string& piece) {
  if (consumed_ < lines_.size()) {
    piece.assign(lines_, std::exchange(consumed_, lines_.size()));
    return true;
  }

  piece = std::exchange(unfinished_line_, {});
  while (piece.size() <= max_line) {
    const std::size_t before = piece.size();
    piece.resize(before + read_size);
    const int count = gzread(file_.get(), piece.data() + before, read_size);
    if (count <= 0) {
      int status = Z_OK;
      gzerror(file_.get(), &status);
      if (status != Z_OK) throw line_fault{"cannot read: " + cause_of(status)};
      piece.resize(before);
      if (before > 0) piece += '\n';
      return before > 0;
    }
    piece.resize(before + count);
    if (const std::size_t last = piece.rfind('\n'); last != std::string::npos) {
      unfinished_line_.assign(piece, last + 1);
      piece.resize(last + 1);
      return true;
    }
  }
  throw line_fault{fmt::format("the line is longer than {} characters", max_line)};
}

void text_input::fail_at(index_t line, std::string_view cause) const {
  fail<file_error>("{}:{}: {}", name_, line, cause);
}

}  // namespace krylite::detail
