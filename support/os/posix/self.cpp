#include <dlfcn.h>

#include <unistd.h>
#include <cstdlib>

#include "support/os/native.h"
#include "support/text.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace rainbench::os {

#ifdef __APPLE__
constexpr const char* library_suffix = ".dylib";

std::filesystem::path own_executable() {
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.c_str());
}
#else
constexpr const char* library_suffix = ".so";

std::filesystem::path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }
#endif

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* folders = std::getenv("PATH");
  for (const std::filesystem::path folder : split(folders != nullptr ? folders : "", ':')) {
    if (!folder.empty() && access((folder / name).c_str(), X_OK) == 0) return folder / name;
  }
  return std::nullopt;
}

bool library_is_loaded(const std::string& name) {
  void* library = dlopen(("lib" + name + library_suffix).c_str(), RTLD_NOW | RTLD_NOLOAD);
  return library != nullptr && dlclose(library) == 0;
}

std::uint32_t native::process_id() { return getpid(); }

}  // namespace rainbench::os
