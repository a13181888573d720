#include "cli/shared_flags.h"

#include <fmt/core.h>

#include <cmath>

#include "reference/params/formats.h"
#include "reference/params/names.h"
#include "runner/output/console.h"

namespace rainbench::cli {
namespace {

std::string format_names(std::string_view separator) {
  return join(mapped(format_table, [](const FormatInfo& row) { return std::string(row.name); }), separator);
}

// Leaves out repeats, which would give two rows one name.
void list_flag(Flags& flags, const char* name, const std::string& help, auto& values, auto parse) {
  flags.repeated({name, "LIST", help}, [&values, parse](const std::string& list) {
    for (const std::string& text : split(list, ',')) {
      if (const auto value = parse(text); std::ranges::count(values, value) == 0) values.push_back(value);
    }
  });
}

bench::Cache parse_cache(const std::string& text) {
  if (text != "cold" && text != "hot") throw_unknown("cache mode", text, Words{"cold", "hot"});
  return text == "cold" ? bench::Cache::cold : bench::Cache::hot;
}

DepthPlanes parse_planes(const std::string& text) {
  constexpr std::string_view flag = "--depth-planes";
  if (const Words two = split(text, ','); two.size() == 2) {
    const DepthPlanes planes{parse_number(two[0], flag),
                             to_lower(two[1]) == "inf" ? INFINITY : parse_number(two[1], flag)};
    if (planes.near_metres > 0 && planes.far_metres > planes.near_metres) return planes;
  }
  throw InputError(fmt::format("{}: '{}' is not NEAR,FAR in metres, with 0 < NEAR < FAR", flag, text));
}

DepthBuffer parse_depth_buffer(const std::string& text) {
  Words names;
  for (const DepthBuffer& buffer : all_depth_buffers()) {
    if (names.emplace_back(buffer.name()) == text) return buffer;
  }
  throw_unknown("--depth-format", text, names);
}

Extent parse_grid(const std::string& text) {
  constexpr std::string_view flag = "--normals-grid";
  const Words two = split(to_lower(text), 'x');
  if (two.size() != 2) throw InputError(fmt::format("{}: '{}' is not COLSxROWS", flag, text));
  return {parse_whole(two[0], flag, 1, max_pages), parse_whole(two[1], flag, 1, max_pages)};
}

// The planes may be those of the file, of the depth buffer, or of both.
void share_planes(SourceFiles& files) {
  std::optional<DepthPlanes>& planes = files.depth_layout.planes;
  if (planes && files.depth_buffer) {
    files.depth_buffer->near_metres = planes->near_metres;
    files.depth_buffer->far_metres = planes->far_metres;
    // Within these, floats hold the line from a stored depth to 1 / metres.
    if (planes->near_metres < 1e-6 || 1 / planes->near_metres - 1 / planes->far_metres < 1e-6)
      throw InputError(
          "--depth-planes: --depth-format needs NEAR and 1 / NEAR - 1 / FAR to be 0.000001 or more");
    if (!is_projected(files.depth_layout.encoding.value_or(DepthEncoding::metres))) planes.reset();
  }
  if (planes && !files.depth) throw InputError("--depth-planes requires --depth or --depth-format");
}

// `export` wrote it as the pass reads it, and the command in a kit's README has no flag that says so.
bool in_kit(const std::filesystem::path& file, std::string_view name_start) {
  std::error_code ignored;
  return file.filename().string().starts_with(name_start) &&
         std::filesystem::exists(file.parent_path() / "interface.json", ignored);
}

}  // namespace

Flag one_format() { return {"--format", format_names("|"), "How the frame is stored (default rgba16f)"}; }

void filter_flag(Flags& flags, Request& request) {
  request.takes_filters = true;
  flags.repeated({"--filter", "REGEX", "Only the names that it matches; repeat for any of several"},
                 [&](const std::string& text) { request.filters.emplace_back(text, "--filter"); });
}

void timeout_flag(Flags& flags, Request& request, const char* help) {
  flags.number({"--timeout", "SECONDS", help}, request.timeout_seconds, 0.001, 86400);
}

void pass_flag(Flags& flags, Request& request) {
  flags.texts({"--pass", "FILE", "Your own pass: a manifest, or a shader alone; repeat for several"},
              request.manifests);
}

std::vector<CLI::Option*> bar_flags(Flags& flags, Bar& bar) {
  const Flag precision{"--precision", "float|half",
                       "Derive the bounds for colour arithmetic in this (default float)"};
  const Flag max_error{"--max-error", "X", "Your own bar, in place of the derived bounds: the largest error"};
  return {flags.choice<bool>(precision, bar.half, {"float", "half"}),
          flags.number(max_error, bar.max_error, 0, 1e6),
          flags.number({"--min-psnr", "DB", "Or the least PSNR, with a peak of 1"}, bar.min_psnr, 0, 300),
          flags.toggle("--ignore-alpha", "Judge colour only", bar.ignore_alpha)};
}

void own_pass_flags(Flags& flags, Request& request) {
  flags.heading("Your own passes");
  pass_flag(flags, request);
  flags.heading("Your own passes", &request.words.device);
  for (CLI::Option* option : bar_flags(flags, request.bar)) option->needs("--pass");
}

void device_choice_flags(Flags& flags, Request& request) {
  flags.text(
      {"--device", "INDEX|NAME|DRIVER", "As 'rainbench devices' lists them (default: a real GPU if any)"},
      request.device.device);
  flags.toggle("--require-gpu", "Refuse a software device", request.device.require_gpu);
}

void device_flags(Flags& flags, Request& request, bool tunes) {
  flags.heading("Device", &request.words.device);
  device_choice_flags(flags, request);
  flags.toggle("--validate", "Use the validation layer, and fail on any message of it",
               request.device.validate);
  if (tunes) return;
  flags.heading("Device");
  flags.text({"--shaders", "DIR", "Its .spv files replace the embedded shaders of the same name"},
             request.shader_folder);
  flags.text({"--tuning", "FILE", "The tile shapes that 'rainbench tune' found"}, request.tuning_file);
}

void input_flags(Flags& flags, Request& request) {
  SourceFiles& files = request.files;
  DepthLayout& depth = files.depth_layout;
  NormalsLayout& normals = files.normals_layout;
  flags.heading("Inputs", &request.words.inputs);
  flags.text({"--input", "FILE", "Your frame: PNG, JPEG, TGA, HDR or EXR (default: a built-in scene)"},
             files.input);
  flags.text({"--input-layer", "NAME", "The EXR layer or part that holds the frame"}, files.input_layer)
      ->needs("--input");
  flags.text({"--depth", "FILE", "Its depth: an EXR of the same size"}, files.depth);
  flags
      .text({"--depth-channel", "NAME", "The channel's full name (default: the one that says depth)"},
            depth.channel)
      ->needs("--depth");
  flags
      .choice<DepthEncoding>(
          {"--depth-encoding", "KIND", "metres (default), centimetres, inverse, hardware or reversed-z"},
          depth.encoding, depth_encoding_names)
      ->needs("--depth");
  flags.parsed({"--depth-planes", "NEAR,FAR",
                "In metres, for hardware, reversed-z and --depth-format; FAR may be inf"},
               depth.planes, parse_planes);
  flags.parsed({"--depth-format", "d32|d24|d16[-reversed]",
                "Hold depth as a depth buffer (default: as metres; planes 0.1,1000)"},
               files.depth_buffer, parse_depth_buffer);
  flags.text(
      {"--shelter", "FILE|street", "An EXR of the heights that keep rain and snow out, seen from above"},
      files.shelter);
  flags
      .text({"--shelter-channel", "NAME", "The channel's full name (default: chosen as a depth's is)"},
            files.shelter_channel)
      ->needs("--shelter");
  flags.texts({"--normals", "FILE", "A page of the splash's flip book; repeat for each page"}, files.normals);
  flags.choice<Green>({"--normals-green", "down|up", "Where the pages' green points (default down)"},
                      files.green, {"down", "up"});
  flags
      .choice<NormalChannels>(
          {"--normals-channels", "rgb|rg|ag", "Where x and y are: rg for BC5, ag for DXT5nm (default rgb)"},
          normals.channels, {"rgb", "rg", "ag"})
      ->needs("--normals");
  flags
      .parsed({"--normals-grid", "COLSxROWS", "The file is an atlas of pages, row by row"}, normals.grid,
              parse_grid)
      ->needs("--normals");
  flags.text({"--texture", "FILE", "A seamless streak texture, for the passes that scroll one"},
             files.texture);
  flags
      .choice<TextureChannel>(
          {"--texture-channel", "r|g|b|a", "Default: the one channel that varies, else the first"},
          files.texture_channel, {"r", "g", "b", "a"})
      ->needs("--texture");
  flags.choice<Transfer>(
      {"--png", "srgb|linear", "How 8-bit colour files are read and written (default srgb; ours say which)"},
      files.png, {"srgb", "linear"});
  flags.callback([&] {
    share_planes(files);
    depth.from_kit = in_kit(files.depth.value_or(""), "depth.exr");
    if (!normals.channels && !files.normals.empty() && in_kit(files.normals.front(), "normals-0"))
      normals.channels = NormalChannels::rgb;
  });
}

void parameter_flags(Flags& flags, Request& request) {
  flags.heading("Parameters", &request.words.job);
  flags.texts({"--set", "NAME=VALUE", "As 'rainbench passes' lists them; vectors as 1,2,3"}, request.set);
  flags.text({"--config", "FILE", "A JSON object of the same names, and a timeline; --set overrides it"},
             request.config_file);
}

void suite_flags(Flags& flags, Request& request, bool tunes) {
  SuiteOptions& suite = request.options.suite;
  flags.heading("Suite");
  flags.choice<Suite>(
      {"--suite", "quick|full", "Default: full, but quick on a software device or a slow GPU"}, request.suite,
      {"quick", "full"});
  flags.heading("Suite", &request.words.job);
  flags.number<unsigned>({"--seed", "N", "Of the random parameters and sampled rows (default 0)"}, suite.seed,
                         0, UINT32_MAX);
  list_flag(flags, "--size", "WxH, 720p, 1080p, 1440p, 4k or 8k, in place of the suite's sizes", suite.sizes,
            parse_extent);
  list_flag(flags, "--format", format_names(", "), suite.formats, parse_format);
  if (!tunes) list_flag(flags, "--variant", join(all_variants(), ", "), suite.variants, to_lower);
}

void axis_flags(Flags& flags, Request& request, bool tunes) {
  flags.heading("Benchmarks", &request.words.axes);
  list_flag(flags, "--count", "Particles a region, or players, as 65536 or 2^16", request.options.counts,
            [](const std::string& text) { return parse_whole(text, "--count", 0, max_particles); });
  if (!tunes) list_flag(flags, "--cache", "cold, hot", request.options.caches, parse_cache);
}

void frames_flags(Flags& flags, Request& request, const char* help, std::uint32_t most_frames) {
  flags.number<unsigned>({"--frames", "N", help}, request.frames, 1, most_frames);
  flags.number({"--fps", "F", "Frames a second of that timeline (default 30)"}, request.fps, 0.001, 1000)
      ->needs("--frames");
}

void over_time_flags(Flags& flags, Request& request, bool sustains) {
  constexpr std::uint32_t most_frames = 20000;  // each is stored, in every row
  flags.heading("Over time", &request.words.axes);
  frames_flags(flags, request, "Time that many frames of the timeline of --config, or of your pass's clock",
               most_frames);
  if (!sustains) return;
  flags.number(
      {"--sustain", "SECONDS", "Run each selected row that long, to see whether the device slows down"},
      request.options.sustain_seconds, 0.1, 86400);
}

void revision_flag(Flags& flags, Request& request) {
  flags.once({"--revision", "REV", "Your commit, as in HEAD, by which 'history' names and orders runs"},
             [&](const std::string& name) {
               constexpr std::size_t longest = 200;
               if (name.empty() || name.size() > longest)
                 throw InputError(fmt::format("--revision must have 1 to {} bytes", longest));
               request.revision = find_revision(name);
               if (request.revision.date.empty())
                 print_warning(fmt::format(
                     "git does not know '{}' here, so this run is ordered by its own date", name));
             });
}

void tables_flag(Flags& flags, bool& tables) {
  flags.toggle("--tables", "Print every table, and not only a first screen", tables);
}

void report_flags(Flags& flags, Request& request) {
  flags.heading("Reports");
  tables_flag(flags, request.tables);
  flags.once({"--label", "TEXT", "The machine's name in reports"}, [&](const std::string& label) {
    constexpr std::size_t longest = 200;
    if (label.size() > longest)
      throw InputError(fmt::format("--label is over the limit of {} bytes", longest));
    request.label = label;
  });
  revision_flag(flags, request);
  flags.number({"--refresh", "HZ", "The rate of the frame that shares are of (default 60)"}, request.refresh,
               1, 10000);
}

void row_flags(Flags& flags, Request& request) {
  device_flags(flags, request);
  input_flags(flags, request);
  parameter_flags(flags, request);
  suite_flags(flags, request);
  axis_flags(flags, request);
  own_pass_flags(flags, request);
}

void one_job_flags(Flags& flags, OneJob& job) {
  flags.text(pass_argument, job.pass_name)->required();
  flags.parsed(one_size, job.size, parse_extent);
  flags.parsed(one_format(), job.format, parse_format);
  input_flags(flags, job.request);
  parameter_flags(flags, job.request);
}

}  // namespace rainbench::cli
