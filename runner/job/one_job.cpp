#include "runner/job/one_job.h"

#include <fmt/core.h>

#include <utility>

#include "passes/harness/settings.h"
#include "reference/params/names.h"
#include "runner/output/console.h"

namespace rainbench {
namespace {

// One config serves a suite, a chain and each of its passes: "lens.edge" is the lens's own, and no other's.
Settings own_settings(const Pass& pass, const Settings& settings) {
  const Settings others = unread_by({&pass}, settings);
  for (const auto& setting : others) {
    // A bare name can only be meant for this pass, which refuses it with the nearest of its own.
    if (setting.first.find('.') == std::string::npos) pass.parameters({setting});
  }
  check_settings(others);
  if (!others.empty()) {
    print_warning(
        fmt::format("{} does not read {}{}", pass.name, others.begin()->first,
                    others.size() > 1 ? fmt::format(" and {} more of other passes", others.size() - 1) : ""));
  }
  return settings_for(pass, settings);
}

}  // namespace

void OneJob::load() {
  rainbench::load(request);
  pass = &find_pass(pass_name);
  for (const std::string& file : request.manifests) {
    if (!pass->is_own && std::filesystem::path(file).filename().string().starts_with(pass_name + '.') &&
        std::ranges::count(all_passes(), "my-" + pass_name, &Pass::name) > 0)
      throw InputError(
          fmt::format("'{0}' is rainbench's own pass, and that of '{1}' is called my-{0}", pass_name, file));
  }
  sources = read_sources(request);
  if (!size) size = sources.own_size().value_or(parse_extent("1080p"));
  const auto warn_unread = [&](std::string_view flag, bool given, bool read) {
    if (given && !read) print_warning(fmt::format("{} does not read {}", pass->name, flag));
  };
  const SourceFiles& files = request.files;
  warn_unread("--input", files.input.has_value(), pass->reads.frame);
  warn_unread("--depth", files.depth.has_value(), pass->reads.depth);
  warn_unread("--depth-format", files.depth_buffer.has_value(), pass->reads.depth);
  warn_unread("--shelter", files.shelter.has_value(), pass->reads.shelter);
  warn_unread("--normals", !files.normals.empty(), pass->reads.pages);
  warn_unread("--texture", files.texture.has_value(), pass->reads.streaks);
  if (pass->reads.depth) sources.check_depth_fits(*size);
}

Job OneJob::take_job() {
  const Config& config = request.config;
  Job made =
      std::exchange(sources, Sources()).job(*pass, own_settings(*pass, config.settings), *size, format);
  if (pass->reads.timeline) {
    made.timeline = exposure_timeline(config.timeline, made.settings);
  } else if (!config.timeline.empty()) {
    print_warning(fmt::format(
        "one frame of {} does not read the timeline; 'render frame --frames N' plays it", pass->name));
  }
  return made;
}

}  // namespace rainbench
