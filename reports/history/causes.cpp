#include <fmt/core.h>

#include <algorithm>

#include "reports/history/history.h"
#include "reports/results/groups.h"
#include "reports/results/order.h"
#include "reports/results/selection.h"
#include "reports/verdict/compare.h"

// What else changed where a row did.
namespace rainbench::reports {
namespace {

// Those from `index` on, in one direction, as long as the level holds.
std::vector<const Reading*> readings_beside(const RowHistory& row, std::size_t index, int direction) {
  constexpr std::size_t most = 5;
  std::vector<const Reading*> some;
  const double level = row.readings[index].level_time();
  for (; index < row.readings.size() && some.size() < most && row.readings[index].level_time() == level;
       index += direction)
    some.push_back(&row.readings[index]);
  return some;
}

// The logarithm of a row's ratio between two runs, if it has a level in both.
std::optional<double> change_between(const RowHistory& row, std::size_t from, std::size_t to) {
  const auto level_in = [&](std::size_t run) {
    const auto found = std::ranges::lower_bound(row.readings, run, {}, &Reading::run);
    return found != row.readings.end() && found->run == run ? found->level : std::nullopt;
  };
  const std::optional<Level> before = level_in(from), after = level_in(to);
  return before && after ? std::optional(after->value - before->value) : std::nullopt;
}

// Not all work is bound by what binds the copy, so no closer match can be asked.
bool moves_with(double change, double of_copy) { return change / of_copy > 0.4 && change / of_copy < 2.5; }

// The copy's change between two runs, if nine rows in ten went with it; else 0.
double change_of_machine(const DeviceHistory& device, std::size_t from, std::size_t to) {
  std::vector<double> copies, passes;
  for (const auto& [name, row] : device.rows) {
    const std::optional<double> change = change_between(row, from, to);
    if (change && is_cost(row.works[0]))
      (row.works[0].role == Role::unit ? copies : passes).push_back(*change);
  }
  if (copies.empty() || passes.empty()) return 0;
  const double of_copy = estimate_median(copies).value;
  const std::size_t along =
      std::ranges::count_if(passes, [&](double one) { return moves_with(one, of_copy); });
  return 10 * along >= 9 * passes.size() ? of_copy : 0;
}

std::vector<std::string> causes_of_step(const DeviceHistory& device, const RowHistory& row,
                                        const Move& step) {
  const Reading &before = row.readings[step.before], &after = row.readings[step.first];
  const Context &earlier = device.context_of(before), &later = device.context_of(after);
  const BenchmarkRow &old_work = row.works[before.work], &new_work = row.works[after.work];
  std::vector<std::string> causes{method_difference(old_work.method, new_work.method)};
  if (old_work.clock != new_work.clock) causes.emplace_back("another clock timed it");
  if (!have_same_inputs(old_work, new_work)) {
    causes.emplace_back("the inputs changed");
  } else if (const std::string work = workload_difference(old_work, new_work); !work.empty()) {
    causes.push_back("the parameters changed: " + work);
  }
  for (const std::string& change : context_changes(earlier, later)) causes.push_back("the " + change);
  if (build_label(earlier) != build_label(later)) {
    causes.push_back(
        fmt::format("rainbench's build changed from {} to {}", build_label(earlier), build_label(later)));
  }
  if (earlier.device.driver_version == later.device.driver_version &&
      moves_with(std::log(before.clock_speed / after.clock_speed), step.size))
    causes.emplace_back(step.size > 0 ? "the GPU's clock fell" : "the GPU's clock rose");
  std::erase(causes, "");
  if (causes.empty() && is_same_revision(earlier.revision, later.revision))
    causes.emplace_back("no commit, since the revision stayed the same");
  return causes;
}

}  // namespace

void explain_moves(DeviceHistory& device) {
  std::map<std::pair<std::size_t, std::size_t>, double> of_machine;
  for (auto& [name, row] : device.rows) {
    for (Move& move : row.moves) {
      const auto stages = [](const Reading* reading) { return reading->stages; };
      move.stage = moved_stages(each(readings_beside(row, move.before, -1), stages),
                                each(readings_beside(row, move.last, 1), stages), std::exp(move.size));
      if (move.kind == MoveKind::step) move.causes = causes_of_step(device, row, move);

      const std::pair runs(row.readings[move.before].run, row.readings[move.last].run);
      if (!of_machine.contains(runs)) of_machine[runs] = change_of_machine(device, runs.first, runs.second);
      if (moves_with(move.size, of_machine[runs]))
        move.causes.emplace_back("the machine, since the rows all moved with the copy");
    }
  }
}

}  // namespace rainbench::reports
