#pragma once

#include <fmt/core.h>

#include <cerrno>

#include "support/error.h"
#include "support/os/native.h"

namespace rainbench::os {

[[noreturn]] inline void throw_unwritable(const std::filesystem::path& path, std::error_code error) {
  throw InputError(fmt::format("cannot write '{}': {}", path.string(), error.message()));
}

inline std::error_code write_and_close(const std::filesystem::path& path, const char* mode,
                                       std::string_view content) {
  std::FILE* file = native::open_file(path, mode);
  if (file == nullptr) return {errno, std::generic_category()};
  const bool written = content.empty() || std::fwrite(content.data(), content.size(), 1, file) == 1;
  const int write_error = written ? 0 : errno;
  return {std::fclose(file) != 0 ? errno : write_error, std::generic_category()};
}

}  // namespace rainbench::os
