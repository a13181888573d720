#include "support/os/native.h"
#include "support/os/windows/win32.h"

namespace rainbench::os {

constexpr DWORD longest_path = 1 << 15;

std::filesystem::path own_executable() {
  std::wstring path(longest_path, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
  return path;
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  // Left to itself, the search would take in the working folder.
  const wchar_t* folders = _wgetenv(L"PATH");
  std::wstring path(longest_path, L'\0');
  if (folders == nullptr) return std::nullopt;
  path.resize(SearchPathW(folders, widen(name).c_str(), L".exe", longest_path, path.data(), nullptr));
  return path.empty() ? std::nullopt : std::optional<std::filesystem::path>(path);
}

bool library_is_loaded(const std::string& name) {
  return GetModuleHandleW(widen(name + ".dll").c_str()) != nullptr;
}

std::uint32_t native::process_id() { return GetCurrentProcessId(); }

}  // namespace rainbench::os
