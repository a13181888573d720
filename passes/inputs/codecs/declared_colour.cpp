// Other writers' declarations are named and not applied: a port is judged on the values that its engine
// holds.
#include <fmt/format.h>
#include <stb/stb_image.h>

#include <cmath>
#include <sstream>

#include "passes/inputs/codecs/bytes.h"
#include "passes/inputs/codecs/codecs.h"
#include "support/text.h"

namespace rainbench::codecs {
namespace {

using namespace std::string_view_literals;

// Whole chunks: length, type, content and checksum.
constexpr auto srgb_chunk = "\0\0\0\1sRGB\0\xae\xce\x1c\xe9"sv;
constexpr auto linear_chunk = "\0\0\0\4gAMA\0\1\x86\xa0\x31\xe8\x96\x5f"sv;
constexpr auto writer_chunk = "\0\0\0\x12tEXtSoftware\0rainbench\x69\x1b\xab\x54"sv;
constexpr std::size_t after_png_header = 33;

std::string own_chunks(Transfer transfer) {
  return std::string(transfer == Transfer::srgb ? srgb_chunk : linear_chunk).append(writer_chunk);
}

constexpr Primaries rec709{0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329};
constexpr std::array<std::pair<std::string_view, Primaries>, 5> known_primaries{
    {{"ACEScg (AP1)", {0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767}},
     {"ACES2065-1 (AP0)", {0.7347, 0.2653, 0, 1, 0.0001, -0.077, 0.32168, 0.33767}},
     {"Rec. 2020", {0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329}},
     {"Display P3", {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329}},
     {"Adobe RGB", {0.64, 0.33, 0.21, 0.71, 0.15, 0.06, 0.3127, 0.329}}}};

bool alike(const Primaries& one, const Primaries& other) {
  return std::ranges::equal(one, other, [](double a, double b) { return std::abs(a - b) < 0.002; });
}

// `curve` is empty for colour that --png cannot express.
void compare_colour(const std::string& declared, std::optional<Transfer> curve, Transfer read_as,
                    const Remarks& remarks) {
  // Tools label everything sRGB, so that label does not contradict --png linear.
  if (curve == read_as || curve == Transfer::srgb) return;
  remarks.warn(fmt::format("declares {}, but is read as {}; {}", declared,
                           read_as == Transfer::srgb ? "sRGB" : "linear Rec. 709",
                           curve ? "give --png linear" : "convert it first if that matters"));
}

std::string icc_description(std::string_view profile) {
  constexpr std::size_t tag_count = 128, tag_bytes = 12;
  for (std::size_t i = 0, at = tag_count + 4; i < number_at(profile, tag_count, 4) && at < profile.size();
       ++i, at += tag_bytes) {
    if (bytes_at(profile, at, 4) != "desc") continue;
    const std::string_view tag = bytes_at(profile, number_at(profile, at + 4, 4));
    // Version 4 holds UTF-16, and version 2 ASCII.
    std::string text(tag.starts_with("mluc") ? bytes_at(tag, number_at(tag, 24, 4), number_at(tag, 20, 4))
                                             : bytes_at(tag, 12, number_at(tag, 8, 4)));
    std::erase_if(text, [](char letter) { return letter < ' ' || letter > '~'; });
    return text.substr(0, 80);
  }
  return {};
}

void check_profile(std::string_view profile, std::string_view label, Transfer read_as,
                   const Remarks& remarks) {
  std::string name = icc_description(profile);
  if (name.empty()) name = label;
  const auto says = [&](const char* word) { return to_lower(name).find(word) != std::string::npos; };
  std::optional<Transfer> curve;
  if (says("srgb")) curve = says("linear") || says("g10") ? Transfer::linear : Transfer::srgb;
  compare_colour(fmt::format("the ICC profile '{}'", name), curve, read_as, remarks);
}

// In the order of precedence that the PNG specification gives.
void check_png(std::string_view file, Transfer read_as, const Remarks& remarks) {
  if (const std::string_view points = png_chunk(file, "cICP"); !points.empty()) {
    const std::size_t primaries = number_at(points, 0, 1), transfer = number_at(points, 1, 1);
    std::optional<Transfer> curve;
    if (primaries == 1 && transfer == 13) curve = Transfer::srgb;
    if (primaries == 1 && transfer == 8) curve = Transfer::linear;
    const char* name = transfer == 16   ? " (PQ)"
                       : transfer == 18 ? " (HLG)"
                       : transfer == 8  ? " (linear)"
                                        : "";
    return compare_colour(fmt::format("cICP primaries {} and transfer curve {}{}", primaries, transfer, name),
                          curve, read_as, remarks);
  }
  if (const std::string_view chunk = png_chunk(file, "iCCP"); !chunk.empty()) {
    const std::string_view label = chunk.substr(0, std::min<std::size_t>(chunk.find('\0'), 79));
    const std::string_view packed = bytes_at(chunk, label.size() + 2);
    std::string profile(1 << 20, '\0');
    profile.resize(std::max(0, stbi_zlib_decode_buffer(profile.data(), static_cast<int>(profile.size()),
                                                       packed.data(), static_cast<int>(packed.size()))));
    return check_profile(profile, label, read_as, remarks);
  }
  if (!png_chunk(file, "sRGB").empty()) return;
  const auto fraction = [&](std::string_view type, std::size_t index) {
    return static_cast<double>(number_at(png_chunk(file, type), 4 * index, 4)) / 100000;
  };
  Primaries primaries{};
  for (std::size_t i = 0; i < 8; ++i) primaries[i] = fraction("cHRM", (i + 2) % 8);  // white comes first
  check_primaries(primaries, remarks);
  // Gamma 2.2 is how a writer without the sRGB chunk says sRGB.
  if (const double power = fraction("gAMA", 0); power > 0 && std::abs(1 / power - 2.2) > 0.03) {
    compare_colour(fmt::format("gamma {:.3g}{} in its gAMA chunk", 1 / power, power == 1 ? " (linear)" : ""),
                   power == 1 ? std::optional(Transfer::linear) : std::nullopt, read_as, remarks);
  }
}

}  // namespace

void check_primaries(const Primaries& primaries, const Remarks& remarks) {
  if (alike(primaries, rec709) || primaries == Primaries{}) return;
  std::string_view name = "other";
  for (const auto& [known_name, known] : known_primaries) name = alike(primaries, known) ? known_name : name;
  remarks.warn(
      fmt::format("declares {} primaries (chromaticities {:.4g}), but is read as Rec. 709; "
                  "convert it first if that matters",
                  name, fmt::join(primaries, " ")));
}

std::string with_declared_colour(std::string png, Transfer transfer) {
  png.insert(after_png_header, own_chunks(transfer));
  return png;
}

std::optional<Transfer> own_transfer(std::string_view bytes) {
  for (const Transfer transfer : {Transfer::srgb, Transfer::linear}) {
    if (is_png(bytes) && bytes_at(bytes, after_png_header).starts_with(own_chunks(transfer))) return transfer;
  }
  return std::nullopt;
}

void check_declared_colour(std::string_view bytes, Transfer transfer, const Remarks& remarks) {
  if (own_transfer(bytes) == Transfer::srgb && transfer == Transfer::linear)
    remarks.warn("was written by rainbench as sRGB, but is read as linear; leave out --png");
  if (is_png(bytes)) check_png(bytes, transfer, remarks);
  if (const std::string_view segment = jpeg_segment(bytes, {"ICC_PROFILE\0", 12}); !segment.empty())
    check_profile(bytes_at(segment, 2), "unnamed", transfer, remarks);
  if (is_radiance(bytes)) {
    std::istringstream numbers{std::string(radiance_value(bytes, "PRIMARIES="))};
    Primaries primaries{};
    for (double& number : primaries) numbers >> number;
    check_primaries(primaries, remarks);
  }
}

}  // namespace rainbench::codecs
