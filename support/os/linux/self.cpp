#include <dlfcn.h>
#include <unistd.h>

#include "support/os/native.h"

namespace rainbench::os {

std::filesystem::path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

bool library_is_loaded(const std::string& name) {
  void* library = dlopen(("lib" + name + ".so").c_str(), RTLD_NOW | RTLD_NOLOAD);
  return library != nullptr && dlclose(library) == 0;
}

std::uint32_t native::process_id() { return getpid(); }

}  // namespace rainbench::os
