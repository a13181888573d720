#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "reference/image/image.h"
#include "reference/numerics/srgb.h"

// Every function throws InputError that names the file and the cause.
namespace rainbench {

enum class Transfer { srgb, linear };  // how a PNG's, JPEG's or TGA's codes stand for light

// Who hears of the choices made in reading a file, and of what may be wrong with it.
struct Remarks {
  using Listener = std::function<void(const std::string&)>;
  Listener note = [](const std::string&) {};
  Listener warn = [](const std::string&) {};
};

// PNG, JPEG, TGA, Radiance HDR or EXR, as linear light. Refuses NaN and infinity. Without `transfer`,
// codes are sRGB, but for a PNG that we wrote as linear.
Image read_colour(const std::filesystem::path& path, std::optional<Transfer> transfer,
                  const std::optional<std::string>& layer = {}, const Remarks& remarks = {});

struct Decoded {
  Image image;
  std::string lossy_compression;         // an EXR's, by name; empty if it keeps every value
  Transfer transfer = Transfer::linear;  // as which it was read
};

// The same without that refusal, for an output that is about to be judged.
Decoded read_rendered(const std::filesystem::path& path, std::optional<Transfer> transfer,
                      const Remarks& remarks = {});

// Refuses an extension that write_colour cannot write, before any work is spent.
void check_image_extension(const std::filesystem::path& path);

// PNG, or 32-bit float EXR, by the extension.
void write_colour(const std::filesystem::path& path, const Image& image, Transfer transfer);
void write_depth(const std::filesystem::path& path, const Plane& depth);
void write_page(const std::filesystem::path& path, const NormalPage& page);
void write_streaks(const std::filesystem::path& path, const StreakTexture& streaks);

// The bytes of a PNG file.
std::string encode_png(const Image& image, Transfer transfer);

}  // namespace rainbench
