#pragma once

#include <fmt/core.h>

#include "passes/inputs/codecs/codecs.h"
#include "support/error.h"
#include "support/files.h"

// What the readers of frames, depth and textures share.
namespace rainbench {

// Gives the file's bytes to `decode`, and puts the file's name and role before whatever goes wrong.
template <class Decode>
auto decode_file(const std::filesystem::path& path, std::string_view role, Decode decode) {
  const std::string bytes = read_file(path, std::uint64_t{1} << 30);
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("cannot use '{}' as {}: {}", path.string(), role, cause));
  };
  if (bytes.empty()) throw refusal("the file is empty");
  try {
    return decode(bytes);
  } catch (const std::bad_alloc&) {
    throw refusal("there is not enough memory to decode it");
  } catch (const std::exception& error) {
    throw refusal(error.what());
  }
}

// Puts the file's name before each remark.
Remarks about(const std::filesystem::path& path, const Remarks& remarks);

Decoded decode_image(std::string_view bytes, const codecs::Request& request, const Remarks& remarks);
Image decode_finite_image(std::string_view bytes, const codecs::Request& request, const Remarks& remarks);

}  // namespace rainbench
