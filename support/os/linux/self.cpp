#include <dlfcn.h>

#include <unistd.h>
#include <cstdlib>

#include "support/os/native.h"
#include "support/text.h"

namespace rainbench::os {

std::filesystem::path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* folders = std::getenv("PATH");
  for (const std::filesystem::path folder : split(folders != nullptr ? folders : "", ':')) {
    if (!folder.empty() && access((folder / name).c_str(), X_OK) == 0) return folder / name;
  }
  return std::nullopt;
}

bool library_is_loaded(const std::string& name) {
  void* library = dlopen(("lib" + name + ".so").c_str(), RTLD_NOW | RTLD_NOLOAD);
  return library != nullptr && dlclose(library) == 0;
}

std::uint32_t native::process_id() { return getpid(); }

}  // namespace rainbench::os
