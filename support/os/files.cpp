#include "support/files.h"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>

#include "support/error.h"
#include "support/os/folders.h"
#include "support/os/native.h"

namespace rainbench {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

[[noreturn]] void throw_unreadable(const std::filesystem::path& path, int code) {
  throw InputError(fmt::format("cannot read '{}': {}", path.string(), std::strerror(code)));
}

[[noreturn]] void throw_unwritable(const std::filesystem::path& path, std::error_code error) {
  throw InputError(fmt::format("cannot write '{}': {}", path.string(), error.message()));
}

std::error_code write_and_close(const std::filesystem::path& path, const char* mode,
                                std::string_view content) {
  std::FILE* file = os::native::open_file(path, mode);
  if (file == nullptr) return {errno, std::generic_category()};
  const bool written = content.empty() || std::fwrite(content.data(), content.size(), 1, file) == 1;
  const int write_error = written ? 0 : errno;
  return {std::fclose(file) != 0 ? errno : write_error, std::generic_category()};
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes) {
  const std::unique_ptr<std::FILE, CloseFile> file(os::native::open_file(path, "rb"));
  if (!file) throw_unreadable(path, errno);
  const auto check_size = [&](std::uint64_t bytes) {
    if (bytes <= max_bytes) return;
    throw InputError(fmt::format("cannot read '{}': it is over the limit of {:g} MiB", path.string(),
                                 static_cast<double>(max_bytes) / (1 << 20)));
  };
  std::string content;
  std::error_code sizeless;
  if (const std::uintmax_t size = std::filesystem::file_size(path, sizeless); !sizeless) {
    check_size(size);
    content.reserve(size);
  }
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    check_size(content.size() + count);  // a pipe has no size to check beforehand
    content.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) throw_unreadable(path, errno);
  return content;
}

std::string read_text_file(const std::filesystem::path& path, std::uint64_t max_bytes) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string text = read_file(path, max_bytes);
  if (text.find('\0') != std::string::npos)
    throw InputError(fmt::format("cannot read '{}': it is not UTF-8 text", path.string()));
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) throw_unwritable(path, error);

  // Renaming over a device or pipe, such as /dev/stdout, would replace it.
  if (std::filesystem::is_other(path, error)) {
    if (const std::error_code failure = write_and_close(path, "wb", content)) throw_unwritable(path, failure);
    return;
  }
  const std::filesystem::path linked = std::filesystem::canonical(path, error);
  const std::filesystem::path target = error ? path : linked;
  static std::atomic<unsigned> drafts = 0;
  const std::filesystem::path draft =
      target.parent_path() / fmt::format(".rainbench-{}-{}.part", os::native::process_id(), drafts++);
  error = write_and_close(draft, "wb", content);
  if (!error) std::filesystem::rename(draft, target, error);
  if (error) {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    throw_unwritable(path, error);
  }
}

// The file is closed between lines, since Windows cannot remove an open one.
void os::append_line(const std::filesystem::path& file, std::string_view line) {
  std::error_code absent;
  const std::uintmax_t size = std::filesystem::file_size(file, absent);
  if (const std::error_code error = write_and_close(file, "ab", std::string(line) + '\n')) {
    std::filesystem::resize_file(file, absent ? 0 : size, absent);
    throw_unwritable(file, error);
  }
}

void os::check_writable(const std::filesystem::path& file) {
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

std::shared_ptr<void> os::lock_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error) error = native::write_refusal(folder);
  if (auto lock = error ? nullptr : native::lock_folder(folder, error)) return lock;
  if (error) throw_unwritable(folder, error);
  throw InputError(
      fmt::format("another rainbench is writing to '{}': give each its own --out", folder.string()));
}

os::TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::temp_directory_path() /
            ("rainbench-" + std::to_string(std::random_device()()))) {
  if (std::error_code error; !std::filesystem::create_directory(path_, error))
    throw InputError("cannot make the temporary folder '" + path_.string() + "': " + error.message());
}

os::TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace rainbench
