#include "support/files.h"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "support/error.h"
#include "support/os/native.h"
#include "support/os/write.h"

namespace rainbench {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

[[noreturn]] void throw_unreadable(const std::filesystem::path& path, int code) {
  throw InputError(fmt::format("cannot read '{}': {}", path.string(), std::strerror(code)));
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
  if (error) os::throw_unwritable(path, error);

  // Renaming over a device or pipe, such as /dev/stdout, would replace it.
  if (std::filesystem::is_other(path, error)) {
    if (const std::error_code failure = os::write_and_close(path, "wb", content))
      os::throw_unwritable(path, failure);
    return;
  }
  const std::filesystem::path linked = std::filesystem::canonical(path, error);
  const std::filesystem::path target = error ? path : linked;
  static std::atomic<unsigned> drafts = 0;
  const std::filesystem::path draft =
      target.parent_path() / fmt::format(".rainbench-{}-{}.part", os::native::process_id(), drafts++);
  error = os::write_and_close(draft, "wb", content);
  if (!error) std::filesystem::rename(draft, target, error);
  if (error) {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    os::throw_unwritable(path, error);
  }
}

}  // namespace rainbench
