#pragma once

#include <string>
#include <string_view>

#include "passes/inputs/image_files.h"

// Between a file's bytes and texels. Failures are exceptions that name the cause; the caller adds the file.
namespace rainbench::codecs {

// PNG, JPEG, TGA and Radiance HDR.
Image decode_with_stb(std::string_view bytes, Transfer transfer);

// `codes` holds rows of 1, 3 or 4 channels.
std::string encode_png_codes(std::span<const std::uint8_t> codes, Extent size);

// Turns a JPEG's texels the way that its Exif orientation asks, as every viewer does.
Image upright(Image image, std::string_view file_bytes);

// An EXR's image is its data window.
bool is_exr(std::string_view bytes);
Image decode_exr_colour(std::string_view bytes);
Plane decode_exr_depth(std::string_view bytes);
std::string encode_exr(const Image& image);
std::string encode_exr(const Plane& depth);

}  // namespace rainbench::codecs
