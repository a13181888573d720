#include "support/os/native.h"
#include "support/os/windows/win32.h"

namespace rainbench::os {

std::filesystem::path own_executable() {
  constexpr DWORD longest_path = 1 << 15;
  std::wstring path(longest_path, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
  return path;
}

bool library_is_loaded(const std::string& name) {
  return GetModuleHandleW(widen(name + ".dll").c_str()) != nullptr;
}

std::uint32_t native::process_id() { return GetCurrentProcessId(); }

}  // namespace rainbench::os
