#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "support/os/linux/descriptor.h"
#include "support/os/native.h"

namespace rainbench::os::native {

std::FILE* open_file(const std::filesystem::path& path, const char* mode) {
  return std::fopen(path.c_str(), mode);
}

std::error_code write_refusal(const std::filesystem::path& folder) {
  return {access(folder.c_str(), W_OK | X_OK) == 0 ? 0 : errno, std::generic_category()};
}

std::shared_ptr<void> lock_folder(const std::filesystem::path& folder, std::error_code& error) {
  auto lock = std::make_shared<Descriptor>(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!*lock) error = {errno, std::generic_category()};
  if (error || (flock(lock->get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)) return nullptr;
  return lock;
}

}  // namespace rainbench::os::native
