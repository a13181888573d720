#include <cerrno>

#include "support/os/native.h"
#include "support/os/windows/win32.h"

namespace rainbench::os::native {

std::FILE* open_file(const std::filesystem::path& path, const char* mode) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    errno = EISDIR;  // Windows would say "Permission denied"
    return nullptr;
  }
  return _wfopen(path.c_str(), widen(mode).c_str());
}

// Either right will do: users may make folders at the root of a drive, but not files.
std::error_code write_refusal(const std::filesystem::path& folder) {
  for (const DWORD right : {FILE_ADD_FILE, FILE_ADD_SUBDIRECTORY}) {
    if (own(CreateFileW(folder.c_str(), right, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                        nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr)))
      return {};
  }
  return last_error();
}

// Windows cannot lock a folder. This file is shared with nobody, and goes when its process does.
std::shared_ptr<void> lock_folder(const std::filesystem::path& folder, std::error_code& error) {
  const std::filesystem::path file = folder / ".rainbench.lock";
  Handle lock = own(CreateFileW(file.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE, nullptr));
  if (!lock && GetLastError() != ERROR_SHARING_VIOLATION) error = last_error();
  return lock;
}

}  // namespace rainbench::os::native
