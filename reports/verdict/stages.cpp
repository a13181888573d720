#include "reports/verdict/stages.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "reports/results/median.h"
#include "reports/results/units.h"
#include "support/text.h"

namespace rainbench::reports {

std::string moved_stages(const std::vector<Stages>& before, const std::vector<Stages>& after, double ratio) {
  std::map<std::string, std::array<double, 2>> times;  // 0 on a side that lacks the stage
  std::array<double, 2> total{};
  for (const std::size_t side : {0, 1}) {
    std::map<std::string, std::vector<double>> samples;
    for (const Stages& stages : side == 0 ? before : after) {
      for (const Stage& stage : stages) {
        if (std::isfinite(stage.time)) samples[stage.name].push_back(stage.time);
      }
    }
    for (const auto& [name, some] : samples) total[side] += times[name][side] = estimate_median(some).value;
  }
  // They are timed in another batch, where the change may not show.
  const double growth = std::log(total[1] / total[0]);
  if (!std::isfinite(growth) || growth / std::log(ratio) < 0.25) return {};

  std::vector<std::string> moved;
  const TimeUnit unit{total[0], total[1]};
  bool alike = times.size() > 1;
  for (const auto& [name, time] : times) {
    const double own = std::log(time[1] / time[0]) / growth;
    alike = alike && own > 0.5 && own < 2;
    if ((time[1] - time[0]) / (total[1] - total[0]) >= 0.25)
      moved.push_back(fmt::format("{} ({} to {})", name, unit(time[0]), unit(time[1])));
  }
  if (alike) return "in all stages alike";
  if (moved.empty()) return "in many stages";
  return fmt::format("in the stage{} {}", moved.size() > 1 ? "s" : "", join(moved, " and "));
}

}  // namespace rainbench::reports
