#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

// All throw InputError with the path and the system's reason.
namespace rainbench::os {

// Refuses a file that could not be written, without making it or its folders.
void check_writable(const std::filesystem::path& file);

// The line outlives a killed process. One that does not fit leaves no part behind.
void append_line(const std::filesystem::path& file, std::string_view line);

// Creates the folder, and keeps other processes from locking it while the result lives.
std::shared_ptr<void> lock_folder(const std::filesystem::path& folder);

// A new folder among the system's temporary files, which goes with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace rainbench::os
