#pragma once

#include <cstddef>
#include <optional>
#include <vector>

// Finds the levels of one series of times, and the steps and creeps between them. All values are logarithms.
namespace rainbench::reports {

struct Level {
  double value = 0;
  double error = 0;  // a standard error
};

struct Measured : Level {
  double place = 0;  // of its run; it rises
};

enum class MoveKind { step, creep };

// By indices into the series. For a step, `last` is `first`.
struct Shift {
  MoveKind kind = MoveKind::step;
  std::size_t before = 0;
  std::size_t first = 0;
  std::size_t last = 0;
  double size = 0;
};

struct Levels {
  std::vector<std::optional<Level>> of_runs;  // none for a run that stands alone
  std::vector<Shift> shifts;
  double blur = 0;  // the largest step in the middle that the noise could hide
};

// `expected_scatter` is that between runs, until the series shows its own. A low `threshold` has smaller
// steps named.
Levels find_levels(std::vector<Measured> series, double expected_scatter, double threshold);

// Whether noise cannot explain their difference, and it is large enough to name.
bool surely_differ(const Level& one, const Level& other, double threshold);

}  // namespace rainbench::reports
