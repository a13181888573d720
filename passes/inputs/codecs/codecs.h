#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "passes/inputs/image_files.h"

// Between a file's bytes and texels. Failures are exceptions that name the cause; the caller adds the file.
namespace rainbench::codecs {

enum class Role { frame, output, data };  // data is not colour: normals and streaks

struct Request {
  Role role = Role::data;
  std::optional<Transfer> transfer = Transfer::linear;  // without it, own_transfer() or else sRGB
  std::optional<std::string> layer;
};

// PNG, JPEG, TGA and Radiance HDR.
Image decode_with_stb(std::string_view bytes, Transfer transfer);

// `codes` holds rows of 1, 3 or 4 channels.
std::string encode_png_codes(std::span<const std::uint8_t> codes, Extent size);

// Adds the chunks that give a PNG's transfer curve, and name us as its writer.
std::string with_declared_colour(std::string png, Transfer transfer);
// The curve of such a PNG. Other writers' declarations are not relied on.
std::optional<Transfer> own_transfer(std::string_view bytes);

// Refuse the forms that stb misreads or does not know, and headers that promise more than the file holds:
// stb would fill in the whole image first.
void check_form(std::string_view bytes);
void check_length(std::string_view bytes, Extent size);

// Turns the texels the way that a JPEG's Exif orientation or a TGA's header asks, as every viewer does.
Image upright(Image image, std::string_view file_bytes);

// Both warn if the file declares other colour than it is read as.
using Primaries = std::array<double, 8>;  // x and y of red, green, blue and white
void check_primaries(const Primaries& primaries, const Remarks& remarks);
void check_declared_colour(std::string_view bytes, Transfer transfer, const Remarks& remarks);

// An EXR's image is its display window.
bool is_exr(std::string_view bytes);
Decoded decode_exr_colour(std::string_view bytes, const Request& request, const Remarks& remarks);
// `to_metres` gets the values that the file holds, and their channel's name. The other pixels are infinite.
Plane decode_exr_depth(std::string_view bytes, const std::optional<std::string>& channel,
                       const std::function<void(std::span<float>, const std::string&)>& to_metres,
                       const Remarks& remarks, std::string_view flag = "--depth-channel");
std::string encode_exr(const Image& image);
std::string encode_exr(const Plane& depth);

}  // namespace rainbench::codecs
