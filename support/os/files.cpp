#include "support/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "support/error.h"

namespace rainbench {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

[[noreturn]] void throw_file_error(std::string_view verb, const std::filesystem::path& path, int code) {
  throw InputError(fmt::format("cannot {} '{}': {}", verb, path.string(), std::strerror(code)));
}

// Returns errno, or 0.
int write_and_close(const std::filesystem::path& path, std::string_view content) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return errno;
  const bool written = content.empty() || std::fwrite(content.data(), content.size(), 1, file) == 1;
  const int write_error = written ? 0 : errno;
  return std::fclose(file) != 0 ? errno : write_error;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes) {
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rb"));
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) throw_file_error("read", path, errno);
  const auto check_size = [&](std::uint64_t bytes) {
    if (bytes <= max_bytes) return;
    throw InputError(fmt::format("cannot read '{}': it is over the limit of {:g} MiB", path.string(),
                                 static_cast<double>(max_bytes) / (1 << 20)));
  };
  check_size(status.st_size);
  std::string content;
  content.reserve(status.st_size);
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    check_size(content.size() + count);  // a pipe has no size to check beforehand
    content.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) throw_file_error("read", path, errno);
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
  if (error) throw_file_error("write", path, error.value());

  // Renaming over a device or pipe, such as /dev/stdout, would replace it.
  if (std::filesystem::is_other(path, error)) {
    if (const int code = write_and_close(path, content)) throw_file_error("write", path, code);
    return;
  }
  const std::filesystem::path linked = std::filesystem::canonical(path, error);
  const std::filesystem::path target = error ? path : linked;
  const std::filesystem::path draft =
      target.parent_path() / fmt::format(".rainbench-{}-{}.part", getpid(), gettid());
  int code = write_and_close(draft, content);
  if (code == 0 && std::rename(draft.c_str(), target.c_str()) != 0) code = errno;
  if (code != 0) {
    unlink(draft.c_str());
    throw_file_error("write", path, code);
  }
}

}  // namespace rainbench
