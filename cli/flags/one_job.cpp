#include "cli/flags/one_job.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/flags/shared.h"
#include "passes/harness/settings.h"
#include "reference/params/names.h"

namespace rainbench::cli {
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

std::vector<FlagGroup> one_job_flags(std::vector<Flag> own) {
  own.insert(own.end(),
             {{.name = "PASS", .help = "One of those that 'rainbench passes' lists", .required = true},
              {"--size", "WxH", "Or 720p, 1080p, 1440p, 4k, 8k (default: that of --input, or 1080p)"},
              {"--format", format_names("|"), "How the frame is stored (default rgba16f)"}});
  return {{"Job", own}, source_flags(), settings_flags()};
}

OneJob::OneJob(const Arguments& arguments)
    : pass(find_pass(*arguments.text("PASS"))),
      config(read_config(arguments)),
      format(parse_format(arguments.text("--format").value_or("rgba16f"))),
      files(read_source_files(arguments)),
      sources(read_sources(arguments)),
      size(arguments.has("--size") ? parse_extent(*arguments.text("--size"))
                                   : sources.own_size().value_or(parse_extent("1080p"))) {
  const auto warn_unread = [&](std::string_view flag, bool read) {
    if (arguments.has(flag) && !read) print_warning(fmt::format("{} does not read {}", pass.name, flag));
  };
  warn_unread("--input", pass.reads.frame);
  warn_unread("--depth", pass.reads.depth);
  warn_unread("--depth-format", pass.reads.depth);
  warn_unread("--normals", pass.reads.pages);
  warn_unread("--texture", pass.reads.streaks);
  if (pass.reads.depth) sources.check_depth_fits(size);
}

Job OneJob::job() {
  Job made = sources.job(pass, own_settings(pass, config.settings), size, format);
  if (pass.reads.timeline) {
    made.timeline = exposure_timeline(config.timeline, made.settings);
  } else if (!config.timeline.empty()) {
    print_warning(fmt::format(
        "one frame of {} does not read the timeline; 'render frame --frames N' plays it", pass.name));
  }
  return made;
}

}  // namespace rainbench::cli
