#include <dirent.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "support/os/native.h"

namespace rainbench::os::native {

std::FILE* open_file(const std::filesystem::path& path, const char* mode) {
  return std::fopen(path.c_str(), mode);
}

std::error_code write_refusal(const std::filesystem::path& folder) {
  return {access(folder.c_str(), W_OK | X_OK) == 0 ? 0 : errno, std::generic_category()};
}

std::shared_ptr<void> lock_folder(const std::filesystem::path& folder, std::error_code& error) {
  DIR* const opened = opendir(folder.c_str());
  if (opened == nullptr) error = {errno, std::generic_category()};
  if (error) return nullptr;
  std::shared_ptr<void> lock(opened, [](DIR* each) { closedir(each); });
  if (flock(dirfd(opened), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
  return lock;
}

}  // namespace rainbench::os::native
