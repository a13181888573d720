#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

// All throw InputError with the path and the system's reason.
namespace rainbench::os {

// Refuses a file that could not be written, without making it or its folders.
void check_writable(const std::filesystem::path& file);

// Creates the folder, and keeps other processes from locking it until this one lets go or dies.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);

 private:
  std::shared_ptr<void> lock_;
};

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

// A new file whose lines outlive a killed process. A line that does not fit leaves no part behind.
class LineLog {
 public:
  explicit LineLog(std::filesystem::path path);

  void append(std::string_view line);

 private:
  std::filesystem::path path_;
  std::uintmax_t size_ = 0;
};

}  // namespace rainbench::os
