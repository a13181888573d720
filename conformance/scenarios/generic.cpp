#include <fmt/core.h>

#include <algorithm>

#include "conformance/scenarios/scenario.h"

namespace rainbench::conformance {
namespace {

// What the specification guarantees, and no more.
void least_limits(gpu::DeviceLimits& limits) {
  limits.group_invocations = 128;
  limits.shared_bytes = 16384;
  limits.groups_per_axis = 65535;
  limits.storage_buffer_bytes = std::uint64_t{1} << 27;
  limits.subgroup_operations = VK_SUBGROUP_FEATURE_BASIC_BIT;
}

void add_frames(Scenarios& list, const std::string& cheap) {
  for (const Extent size : {Extent{1, 1}, Extent{5, 3}}) {
    list.push_back({"default", cheap, size, Content::noise, both_texel_sizes()});
  }
  list.push_back({"default", cheap, {67, 45}, Content::noise, all_formats()});
  list.push_back({"default", cheap, {45, 259}});
  list.push_back({"default", cheap, {1031, 19}});
  list.push_back({"default", cheap, {1, 70}});
  list.push_back({"default", cheap, {128, 64}});
  list.push_back({"default", "", {320, 180}, Content::scene, all_formats()});
  list.push_back({"half-max", cheap, {131, 97}, Content::extreme, {Format::rgba16f, Format::r11g11b10}});
  // Where the sRGB curve is a line, and a code is least.
  list.push_back({"dark", cheap, {67, 45}, Content::dark, {Format::srgb8}});
  list.push_back({"negative", cheap, {67, 45}, Content::negative});

  const auto full = [&](Extent size, Content content, Format format) {
    list.push_back({"default", "", size, content, {format}, Suite::full});
  };
  full({4096, 33}, Content::noise, Format::rgba16f);
  full({33, 4096}, Content::noise, Format::rgba8);
  full({1081, 1923}, Content::scene, Format::rgba16f);
  full({2560, 1080}, Content::scene, Format::rgba8);
  full({3840, 2160}, Content::scene, Format::rgba16f);
  full({1920, 1080}, Content::scene, Format::r11g11b10);
}

// The definitions do not ask a port to clamp, and some drivers store an overflow as NaN. No pass doubles a
// colour.
void halve_colours(Job& job, Dice& /*dice*/) {
  job.frame = painted_frame(job.frame->size(), job.format, [&](std::uint32_t x, std::uint32_t y) {
    const auto [red, green, blue, alpha] = job.frame->at(x, y);
    return Rgba{red / 2, green / 2, blue / 2, alpha};
  });
}

// The user's frame at its own size, and the user's sizes, parameters and timeline.
void add_users_job(Scenarios& list, const Pass& pass, const SuiteOptions& options, const Sources& sources) {
  const Settings settings = settings_for(pass, options.settings);
  const bool own_timeline = pass.reads.timeline && !options.timeline.empty();
  std::vector<Extent> sizes;
  if (pass.reads.frame) {
    std::vector<Extent> wanted = options.sizes;
    if (sources.own_size()) wanted.push_back(*sources.own_size());
    for (const Extent size : wanted) {
      if (std::find(sizes.begin(), sizes.end(), size) == sizes.end()) sizes.push_back(size);
    }
  }
  if (sizes.empty() && (!settings.empty() || own_timeline)) sizes.push_back({640, 360});
  for (const Extent size : sizes) {
    const auto users = [settings, timeline = options.timeline](Job& job, Dice&) {
      job.settings = settings;
      job.timeline = timeline;
    };
    const Scenario job{"input", "", size, Content::scene,
                       options.formats.empty() ? std::vector{Format::rgba16f} : all_formats()};
    list.push_back(job.with(users).but(&Scenario::requested, true));
  }
}

}  // namespace

// There half arithmetic overflows, and a bar on the absolute error says nothing.
bool takes_extreme_frames(const Pass& pass) {
  return !pass.bar.half && !pass.bar.is_users() && !pass.bar.only_repeats;
}

Scenarios generic_scenarios(const Pass& pass, const SuiteOptions& options, const Sources& sources) {
  const std::string cheap =
      pass.model().is_own ? "" : settings_text(settings_for(pass.model(), {{"count", "8192"}}));
  Scenarios list;
  if (pass.writes_image()) {
    add_frames(list, cheap);
  } else {
    list.push_back({"default"});
  }
  if (pass.has_plain_clock)
    list.push_back({"later", std::string("time=") + later_time, {320, 180}, Content::scene});
  list.push_back({.label = "least-limits", .settings = cheap, .lower_limits = least_limits});
  for (int number = 1; number <= 12; ++number) {
    list.push_back({.label = fmt::format("random-{}", number),
                    .formats = {number % 3 == 0 ? Format::rgba8 : Format::rgba16f},
                    .suite = number <= 4 ? Suite::quick : Suite::full,
                    .random = true});
  }
  if (pass.writes_image()) {
    for (const char* label : {"random-13", "random-14"})
      list.push_back({.label = label, .formats = all_formats(), .suite = Suite::full, .random = true});
  }
  add_users_job(list, pass, options, sources);
  return list;
}

Scenarios suited_to(const Pass& pass, Scenarios list) {
  if (!pass.is_own) return list;
  // It has no fallback for lower limits, and no ranges for its own parameters.
  std::erase_if(list, [&](const Scenario& scenario) {
    return scenario.lower_limits || scenario.judged_rows || (scenario.random && pass.implements == nullptr) ||
           (scenario.content == Content::extreme && !takes_extreme_frames(pass));
  });
  for (Scenario& scenario : list) {
    if (scenario.content == Content::extreme) scenario.adjust = halve_colours;
  }
  return list;
}

}  // namespace rainbench::conformance
