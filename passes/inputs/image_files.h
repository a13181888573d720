#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reference/image/image.h"

// Every function throws InputError that names the file and the cause.
namespace rainbench {

enum class Transfer { srgb, linear };  // how a PNG's, JPEG's or TGA's codes stand for light
enum class Green { down, up };         // where a normal map's green points

// PNG, JPEG, TGA, Radiance HDR or EXR, as linear light. Refuses NaN and infinity.
Image read_colour(const std::filesystem::path& path, Transfer transfer);

// The same without that refusal, for an output that is about to be judged.
Image read_rendered(const std::filesystem::path& path, Transfer transfer);

double light_from_srgb(double code);
double srgb_from_light(double light);

// An EXR's Z, R or Y, else Blender's Depth.Z, else its first channel.
Plane read_depth(const std::filesystem::path& path);

FlipBook read_flip_book(const std::vector<std::filesystem::path>& paths, Green green);
StreakTexture read_streaks(const std::filesystem::path& path);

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
