#include "cli/flags/shared.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/flags/budget.h"
#include "cli/flags/config.h"
#include "kernels/tuning/tunables.h"
#include "passes/inputs/replacement_shaders.h"
#include "passes/own/own_pass.h"
#include "reference/params/formats.h"
#include "reference/params/names.h"
#include "reports/results/units.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

// Leaves out repeats, which would give two rows one name.
template <class Parse>
auto read_axis(const Arguments& arguments, std::string_view flag, Parse parse) {
  std::vector<decltype(parse(std::string()))> values;
  for (const std::string& text : arguments.list(flag)) {
    if (const auto value = parse(text); std::ranges::count(values, value) == 0) values.push_back(value);
  }
  return values;
}

bench::Cache parse_cache_mode(const std::string& text) {
  if (text != "cold" && text != "hot")
    throw_unknown("cache mode", text, std::vector<std::string>{"cold", "hot"});
  return text == "cold" ? bench::Cache::cold : bench::Cache::hot;
}

std::vector<std::string> variant_names() {
  std::vector<std::string> names;
  for (const Pass& pass : all_passes()) {
    for (const std::string& name : pass.variants()) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

std::string parse_variant_name(const std::string& text) {
  if (std::ranges::count(variant_names(), to_lower(text)) == 0)
    throw_unknown("variant", text, variant_names());
  return to_lower(text);
}

// A file gives way to a flag, but one flag does not give way to another.
void check_counts_agree(const Settings& set, const std::vector<std::uint32_t>& counts) {
  for (const Pass& pass : all_passes()) {
    const Settings share = settings_for(pass, set);
    const auto count = share.find(pass.rows.count);
    if (counts.empty() || count == share.end()) continue;
    if (std::ranges::count(counts, parse_number(count->second, count->first)) == 0) {
      throw InputError(fmt::format("--count and --set both give the {} of {}, and differ: give only one",
                                   count->first, pass.name));
    }
  }
}

}  // namespace

std::string format_names(std::string_view separator) {
  std::string text;
  for (const FormatInfo& row : format_table) text.append(text.empty() ? "" : separator).append(row.name);
  return text;
}

FlagGroup device_flags() {
  return {
      "Device",
      {{"--device", "INDEX|NAME|DRIVER", "As 'rainbench devices' lists them (default: a real GPU if any)"},
       {"--require-gpu", "", "Refuse a software device"},
       {"--validate", "", "Use the validation layer, and fail on any message of it"},
       {"--shaders", "DIR", "Its .spv files replace the embedded shaders of the same name"},
       {"--tuning", "FILE", "The tile shapes that 'rainbench tune' found"}}};
}

kernels::Tuning read_tuning(const std::filesystem::path& file) {
  const std::string text = read_text_file(file, 1 << 16);
  try {
    return kernels::parse_tuning(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot use the tuning '{}': {}", file.string(), error.what()));
  }
}

gpu::HeadlessOptions read_device(const Arguments& arguments) {
  gpu::HeadlessOptions options{.device = arguments.text("--device").value_or(""),
                               .require_gpu = arguments.has("--require-gpu"),
                               .validate = arguments.has("--validate"),
                               .own_shaders = own_shaders()};
  if (const auto folder = arguments.text("--shaders")) options.shaders = load_replacement_shaders(*folder);
  const auto unchanged = [](const auto& shader) {
    return shader.second == gpu::embedded_spirv(shader.first);
  };
  if (!options.shaders.empty() && std::ranges::all_of(options.shaders, unchanged))
    print_warning("no file of --shaders differs from the built-in shader of its name");
  if (const auto file = arguments.text("--tuning")) options.tuning = read_tuning(*file);
  for (const auto& shader : options.shaders) {
    for (const auto& [name, shape] : options.tuning.shapes) {
      if (shader.first.starts_with(name) && !unchanged(shader))
        throw InputError(fmt::format(
            "--shaders replaces {}, so --tuning cannot shape it: remove it from either", shader.first));
    }
  }
  return options;
}

reports::DeviceIdentity identity_of(const gpu::DeviceInfo& info) {
  return {info.name,        info.type,      info.driver,   info.driver_version,
          info.api_version, info.vendor_id, info.device_id};
}

std::string device_banner(const reports::DeviceIdentity& device) {
  return fmt::format("Device: {}; driver: {}", reports::device_label(device), reports::driver_label(device));
}

FlagGroup settings_flags() {
  return {"Parameters",
          {{"--set", "NAME=VALUE", "As 'rainbench passes' lists them; vectors as 1,2,3", true},
           {"--config", "FILE", "A JSON object of the same names, and a timeline; --set overrides it"}}};
}

FlagGroup suite_flags() {
  return {"Suite",
          {{"--suite", "quick|full", "Default: full, but quick on a software device or a slow GPU"},
           {"--seed", "N", "Of the random parameters and sampled rows (default 0)"},
           {"--size", "LIST", "WxH, 720p, 1080p, 1440p, 4k or 8k, in place of the suite's sizes", true},
           {"--format", "LIST", format_names(", "), true},
           {"--variant", "LIST", join(variant_names(), ", "), true}}};
}

SuiteOptions read_suite(const Arguments& arguments, bool software_device) {
  const Config config = read_config(arguments);
  check_settings(config.settings);
  const bool full =
      arguments.has("--suite") ? arguments.choice("--suite", {"quick", "full"}) == "full" : !software_device;
  return {.suite = full ? Suite::full : Suite::quick,
          .seed = arguments.whole("--seed", 0, UINT32_MAX).value_or(0),
          .settings = config.settings,
          .timeline = exposure_timeline(config.timeline, config.settings),
          .sizes = read_axis(arguments, "--size", parse_extent),
          .formats = read_axis(arguments, "--format", parse_format),
          .variants = read_axis(arguments, "--variant", parse_variant_name)};
}

Suite default_suite(const reports::Context& context) {
  // Below this a GPU would skip most rows of the full suite, and its host spend an hour on the cases.
  constexpr double slow_bytes_per_second = 12e9;
  return context.write_speed.value_or(0) < slow_bytes_per_second ? Suite::quick : Suite::full;
}

std::string left_out_by_default(const reports::Context& context) {
  if (!context.write_speed || default_suite(context) == Suite::full) return {};
  return fmt::format(
      "This GPU writes about {:.1f} GB/s, so the default suite is quick. That leaves out the cases and rows "
      "of 720p to 8K and of large counts; --size and --count add some, and --suite full all.",
      *context.write_speed / 1e9);
}

FlagGroup axis_flags() {
  return {"Benchmarks",
          {{"--count", "LIST", "Particles a region, or players, as 65536 or 2^16", true},
           {"--cache", "LIST", "cold, hot", true}}};
}

bench::Options read_bench(const Arguments& arguments, bool software_device) {
  const auto parse_count = [](const std::string& text) {
    return parse_whole(text, "--count", 0, max_particles);
  };
  bench::Options options{.suite = read_suite(arguments, software_device),
                         .counts = read_axis(arguments, "--count", parse_count),
                         .caches = read_axis(arguments, "--cache", parse_cache_mode)};
  check_counts_agree(read_set(arguments), options.counts);
  read_budget_axes(arguments, options);
  return options;
}

}  // namespace rainbench::cli
