#include "bench/empty_sky.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "kernels/particles/particles.h"
#include "kernels/streaks/geometry.h"
#include "passes/harness/settings.h"
#include "passes/inputs/sequence.h"
#include "support/error.h"

namespace rainbench::bench {

Sky sky_of(const RowSpec& row, const Settings& given) {
  if (!row.pass->particles) return Sky::no_particles;
  const auto sky_under = [&](const Settings& settings) {
    const ParticleParams params = row.pass->particles(settings);
    if (kernels::changes_nothing(params)) return Sky::no_particles;
    return kernels::layer_in_sight(params, *row.size) ? Sky::in_sight : Sky::empty;
  };
  if (!row.play) return sky_under(row.settings);
  Sequence sequence(*row.pass, overridden(given, row.settings), row.play->entries, row.play->frames,
                    row.play->fps);
  Sky fullest = Sky::no_particles;
  for (std::uint32_t frame = 0; frame < row.play->frames && fullest != Sky::in_sight; ++frame)
    fullest = std::max(fullest, sky_under(sequence.next().settings));
  return fullest;
}

void refuse_empty_sky(const RowSpec& row) {
  const ParticleParams params = row.pass->particles(row.settings);
  const bool has_regions = std::ranges::any_of(
      row.pass->parameters({}), [](const Parameter& each) { return each.name.ends_with("regions"); });
  throw InputError(fmt::format(
      "{} would time an empty sky: its particles lie between the heights 0 and {:g} m (ceiling), and {}. "
      "Change ceiling or camera; {}",
      row.name(), params.ceiling,
      row.play ? "no frame of the timeline has them in sight"
               : fmt::format("the camera at {:g} m has none of them in sight", params.camera[1]),
      has_regions ? "or set regions=8, which follow the camera to any height"
                  : "only rain and snow, with regions=8, follow the camera to any height"));
}

void check_skies(const std::vector<RowSpec>& rows, const Settings& given) {
  std::map<const Pass*, std::pair<Sky, RowSpec>> fullest_swept;
  for (const RowSpec& row : rows) {
    if (!row.pass->particles) continue;
    if (row.sweep.empty()) check_settings(*row.pass, given);
    const Sky sky = sky_of(row, given);
    if (sky == Sky::empty && row.sweep.empty()) refuse_empty_sky(row);
    if (auto& fullest = fullest_swept[row.pass]; !row.sweep.empty() && sky > fullest.first)
      fullest = {sky, row};
  }
  for (const auto& [pass, fullest] : fullest_swept) {
    if (fullest.first == Sky::empty) refuse_empty_sky(fullest.second);
  }
}

}  // namespace rainbench::bench
