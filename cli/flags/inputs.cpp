#include "cli/flags/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/console.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

// `names` are in the order of the enumerators.
template <class Enum>
std::optional<Enum> read_enum(const Arguments& arguments, std::string_view flag,
                              const std::vector<std::string>& names) {
  if (!arguments.has(flag)) return std::nullopt;
  return static_cast<Enum>(std::ranges::find(names, arguments.choice(flag, names)) - names.begin());
}

std::optional<DepthPlanes> read_planes(const Arguments& arguments) {
  constexpr std::string_view flag = "--depth-planes";
  if (!arguments.has(flag)) return std::nullopt;
  if (const std::vector<std::string> two = arguments.list(flag); two.size() == 2) {
    const DepthPlanes planes{parse_number(two[0], flag),
                             to_lower(two[1]) == "inf" ? INFINITY : parse_number(two[1], flag)};
    if (planes.near_metres > 0 && planes.far_metres > planes.near_metres) return planes;
  }
  throw InputError(
      fmt::format("{}: '{}' is not NEAR,FAR in metres, with 0 < NEAR < FAR", flag, *arguments.text(flag)));
}

std::optional<DepthBuffer> read_depth_buffer(const Arguments& arguments) {
  const std::vector<DepthBuffer> buffers = all_depth_buffers();
  std::vector<std::string> names(buffers.size());
  std::ranges::transform(buffers, names.begin(), &DepthBuffer::name);
  const auto index = read_enum<std::size_t>(arguments, "--depth-format", names);
  if (!index) return std::nullopt;
  DepthBuffer buffer = buffers[*index];
  if (const std::optional<DepthPlanes> planes = read_planes(arguments)) {
    buffer.near_metres = planes->near_metres;
    buffer.far_metres = planes->far_metres;
  }
  // Within these, floats hold the line from a stored depth to 1 / metres.
  if (buffer.near_metres < 1e-6 || 1 / buffer.near_metres - 1 / buffer.far_metres < 1e-6)
    throw InputError(
        "--depth-planes: --depth-format needs NEAR and 1 / NEAR - 1 / FAR to be 0.000001 or more");
  return buffer;
}

Extent read_grid(const Arguments& arguments) {
  constexpr std::string_view flag = "--normals-grid";
  const std::vector<std::string> two = split(to_lower(arguments.text(flag).value_or("1x1")), 'x');
  if (two.size() != 2)
    throw InputError(fmt::format("{}: '{}' is not COLSxROWS", flag, *arguments.text(flag)));
  return {parse_whole(two[0], flag, 1, max_pages), parse_whole(two[1], flag, 1, max_pages)};
}

// `export` wrote it as the pass reads it, and the command in a kit's README has no flag that says so.
bool in_kit(const std::filesystem::path& file, std::string_view name_start) {
  std::error_code ignored;
  return file.filename().string().starts_with(name_start) &&
         std::filesystem::exists(file.parent_path() / "interface.json", ignored);
}

}  // namespace

FlagGroup source_flags() {
  return {"Inputs",
          {{"--input", "FILE", "Your frame: PNG, JPEG, TGA, HDR or EXR (default: a built-in scene)"},
           {"--input-layer", "NAME", "The EXR layer or part that holds the frame"},
           {"--depth", "FILE", "Its depth: an EXR of the same size"},
           {"--depth-channel", "NAME", "The channel's full name (default: the one that says depth)"},
           {"--depth-encoding", "KIND", "metres (default), centimetres, inverse, hardware or reversed-z"},
           {"--depth-planes", "NEAR,FAR",
            "In metres, for hardware, reversed-z and --depth-format; FAR may be inf"},
           {"--depth-format", "d32|d24|d16[-reversed]",
            "Hold depth as a depth buffer (default: as metres; planes 0.1,1000)"},
           {"--normals", "FILE", "A page of the splash's flip book; repeat for each page", true},
           {"--normals-green", "down|up", "Where the pages' green points (default down)"},
           {"--normals-channels", "rgb|rg|ag", "Where x and y are: rg for BC5, ag for DXT5nm (default rgb)"},
           {"--normals-grid", "COLSxROWS", "The file is an atlas of pages, row by row"},
           {"--texture", "FILE", "A seamless streak texture, for the passes that scroll one"},
           {"--texture-channel", "r|g|b|a", "Default: the one channel that varies, else the first"},
           {"--png", "srgb|linear",
            "How 8-bit colour files are read and written (default srgb; ours say which)"}}};
}

SourceFiles read_source_files(const Arguments& arguments) {
  const auto encoding = read_enum<DepthEncoding>(arguments, "--depth-encoding", depth_encoding_names);
  const bool planes_of_buffer_alone =
      arguments.has("--depth-format") && !(encoding && is_projected(*encoding));
  for (const std::string_view flag :
       {"--input-layer", "--depth-channel", "--depth-encoding", "--depth-planes", "--normals-channels",
        "--normals-grid", "--texture-channel"}) {
    if (flag == "--depth-planes" && planes_of_buffer_alone) continue;
    const std::string_view file = flag.substr(0, flag.rfind('-'));
    if (arguments.has(flag) && !arguments.has(file)) throw InputError(fmt::format("{} needs {}", flag, file));
  }
  const std::vector<std::string> normals = arguments.all("--normals");
  auto channels = read_enum<NormalChannels>(arguments, "--normals-channels", {"rgb", "rg", "ag"});
  if (!channels && !normals.empty() && in_kit(normals.front(), "normals-0")) channels = NormalChannels::rgb;
  return {.input = arguments.text("--input"),
          .depth = arguments.text("--depth"),
          .normals = {normals.begin(), normals.end()},
          .texture = arguments.text("--texture"),
          .png = read_enum<Transfer>(arguments, "--png", {"srgb", "linear"}),
          .green = read_enum<Green>(arguments, "--normals-green", {"down", "up"}).value_or(Green::down),
          .input_layer = arguments.text("--input-layer"),
          .depth_layout{.channel = arguments.text("--depth-channel"),
                        .encoding = encoding,
                        .planes = planes_of_buffer_alone ? std::nullopt : read_planes(arguments),
                        .from_kit = in_kit(arguments.text("--depth").value_or(""), "depth.exr")},
          .normals_layout{channels, read_grid(arguments)},
          .texture_channel = read_enum<TextureChannel>(arguments, "--texture-channel", {"r", "g", "b", "a"}),
          .depth_buffer = read_depth_buffer(arguments)};
}

Remarks console_remarks() {
  return {.note = [](const std::string& text) { print_progress("note: " + text); }, .warn = print_warning};
}

Sources read_sources(const Arguments& arguments) {
  return Sources(read_source_files(arguments), print_warning, console_remarks().note);
}

}  // namespace rainbench::cli
