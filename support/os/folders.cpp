#include "support/os/folders.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <cerrno>
#include <cstring>

#include "support/error.h"
#include "support/os/descriptor.h"

namespace rainbench::os {
namespace {

[[noreturn]] void throw_unwritable(const std::filesystem::path& path, int code) {
  throw InputError(fmt::format("cannot write '{}': {}", path.string(), std::strerror(code)));
}

}  // namespace

void check_writable(const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::is_other(file, ignored)) return;
  if (!file.has_filename() || std::filesystem::is_directory(file, ignored)) throw_unwritable(file, EISDIR);
  std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  while (!std::filesystem::exists(folder, ignored) && folder.has_relative_path())
    folder = folder.parent_path();
  if (!std::filesystem::is_directory(folder, ignored)) throw_unwritable(file, ENOTDIR);
  if (access(folder.c_str(), W_OK | X_OK) != 0) throw_unwritable(file, errno);
}

FolderLock::FolderLock(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw_unwritable(folder, error.value());
  folder_ = std::make_shared<Descriptor>(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!*folder_ || access(folder.c_str(), W_OK | X_OK) != 0) throw_unwritable(folder, errno);
  if (flock(folder_->get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(
        fmt::format("another rainbench is writing to '{}': give each its own --out", folder.string()));
  }
}

LineLog::LineLog(std::filesystem::path path)
    : path_(std::move(path)),
      file_(std::make_shared<Descriptor>(
          open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666))) {
  if (!*file_) throw_unwritable(path_, errno);
}

void LineLog::append(std::string_view line) {
  const off_t earlier_end = lseek(file_->get(), 0, SEEK_END);
  const std::string whole = std::string(line) + '\n';
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t written = write(file_->get(), rest.data(), rest.size());
    if (written < 0) {
      const int code = errno;
      throw_unwritable(path_, ftruncate(file_->get(), earlier_end) == 0 ? code : errno);
    }
    rest.remove_prefix(written);
  }
}

}  // namespace rainbench::os
