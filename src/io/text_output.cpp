#include "io/text_output.hpp"

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/check.hpp"

namespace krylite::detail {

namespace fs = std::filesystem;

text_output::text_output(const fs::path& path) : name_(path), target_(path) {
  // Replace what a link points to, not the link. /dev/stdout and its kin lead through /proc, and
  // name a file that is already open.
  std::error_code ignored;
  bool is_open_file = false;
  for (int links = 0; fs::is_symlink(target_, ignored); ++links) {
    errno = ELOOP;
    check(links < 40);
    const fs::path folder = fs::weakly_canonical(fs::absolute(target_).parent_path(), ignored);
    is_open_file = is_open_file || folder.string().starts_with("/proc/");
    target_ = folder / fs::read_symlink(target_, ignored);
  }

  const bool replaceable =
      !is_open_file && (!fs::exists(path, ignored) || fs::is_regular_file(path, ignored));
  descriptor_ =
      replaceable ? open_temporary() : open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  check(descriptor_ >= 0);
  stream_ = gzdopen(descriptor_, path.extension() == ".gz" ? "wb1" : "wbT");
  check(stream_ != nullptr);
}

int text_output::open_temporary() {
  struct stat existing{};
  const bool exists = stat(target_.c_str(), &existing) == 0;
  if (exists && access(target_.c_str(), W_OK) != 0) return -1;

  const fs::path name =
      target_.parent_path() / fmt::format(".krylite-{:x}", std::random_device{}());
  const mode_t mode = exists ? existing.st_mode & 0777 : 0666;
  const int descriptor = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) return -1;
  temporary_ = name;
  if (exists) fchmod(descriptor, mode);  // undoes the umask
  return descriptor;
}

text_output::~text_output() { discard(); }

void text_output::write(std::string_view text) {
  check(gzfwrite(text.data(), 1, text.size(), stream_) == text.size());
}

void text_output::commit() {
  check(gzflush(stream_, Z_FINISH) == Z_OK);
  if (!temporary_.empty()) check(fsync(descriptor_) == 0);
  descriptor_ = -1;
  check(gzclose(std::exchange(stream_, nullptr)) == Z_OK);
  if (!temporary_.empty()) check(rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

void text_output::discard() noexcept {
  if (stream_ != nullptr) {
    gzclose(stream_);
  } else if (descriptor_ >= 0) {
    close(descriptor_);
  }
  if (!temporary_.empty()) unlink(temporary_.c_str());
  stream_ = nullptr;
  descriptor_ = -1;
  temporary_.clear();
}

void text_output::check(bool succeeded) {
  if (succeeded) return;
  const std::string cause = std::generic_category().message(errno);
  discard();
  fail<file_error>("{}: cannot write: {}", name_.string(), cause);
}

}  // namespace krylite::detail
