#include "support/os/folders.h"

#include <fmt/core.h>

#include "support/error.h"
#include "support/os/native.h"
#include "support/os/write.h"

#include <random>

namespace rainbench::os {

void check_writable(const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::is_other(file, ignored)) return;
  if (!file.has_filename() || std::filesystem::is_directory(file, ignored))
    throw_unwritable(file, make_error_code(std::errc::is_a_directory));
  std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  while (!std::filesystem::exists(folder, ignored) && folder.has_relative_path())
    folder = folder.parent_path();
  if (!std::filesystem::is_directory(folder, ignored))
    throw_unwritable(file, make_error_code(std::errc::not_a_directory));
  if (const std::error_code error = native::write_refusal(folder)) throw_unwritable(file, error);
}

FolderLock::FolderLock(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error) error = native::write_refusal(folder);
  if (!error) lock_ = native::lock_folder(folder, error);
  if (error) throw_unwritable(folder, error);
  if (!lock_) {
    throw InputError(
        fmt::format("another rainbench is writing to '{}': give each its own --out", folder.string()));
  }
}

TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::temp_directory_path() /
            ("rainbench-" + std::to_string(std::random_device()()))) {
  if (std::error_code error; !std::filesystem::create_directory(path_, error))
    throw InputError("cannot make the temporary folder '" + path_.string() + "': " + error.message());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

LineLog::LineLog(std::filesystem::path path) : path_(std::move(path)) {
  if (const std::error_code error = write_and_close(path_, "wb", "")) throw_unwritable(path_, error);
}

// The file is closed between lines, since Windows cannot remove an open one.
void LineLog::append(std::string_view line) {
  if (const std::error_code error = write_and_close(path_, "ab", std::string(line) + '\n')) {
    std::error_code ignored;
    std::filesystem::resize_file(path_, size_, ignored);
    throw_unwritable(path_, error);
  }
  size_ += line.size() + 1;
}

}  // namespace rainbench::os
