#include "reports/history/levels.h"

#include <algorithm>
#include <cmath>

#include "reports/verdict/change.h"

namespace rainbench::reports {
namespace {

// In standard errors. Normal noise goes so far twice in 10⁹ tries, and a suite's history makes about 10⁴. The
// rest is room for the error in the estimate of the noise.
constexpr double surely = 6;

// What a further piece, or a slope, must take off the sum of squares. It is below `surely` squared, so that
// the fit misses nothing that could be named.
constexpr double price = 20;

constexpr std::size_t shortest_slope = 5;
constexpr std::size_t longest_piece = 128;  // which keeps the time in proportion to the runs

// A GPU's own clock moves rows by less, for minutes on end.
double least_step(double threshold) { return std::log1p(std::min(2 * process_noise, threshold)); }

double squared(double value) { return value * value; }

// The variance between runs beyond their own intervals. It comes from the differences of neighbours, which a
// step changes only once, and without the few large ones that steps and bad nights make.
double variance_between(const std::vector<Measured>& series, double expected_scatter) {
  std::vector<double> gaps, own;
  for (std::size_t i = 0; i < series.size(); ++i) {
    if (i > 0) gaps.push_back(series[i].value - series[i - 1].value);
    own.push_back(squared(series[i].error));
  }
  std::ranges::sort(own);
  std::ranges::sort(gaps);
  double trend = gaps.size() >= shortest_slope ? gaps[gaps.size() / 2] : 0;
  // Two steps among so few runs would be their median, so only what all have in common counts.
  if (series.size() == shortest_slope) trend = std::clamp(0.0, gaps.front(), gaps.back());
  for (double& gap : gaps) gap = std::abs(gap - trend);
  std::ranges::sort(gaps);

  const double usual_own = own[own.size() / 2];
  double sum = 0, kept = 0, between = 0;
  for (std::size_t i = 0;; ++i) {
    constexpr double expected_runs = 4;  // that the expected scatter counts as
    between = std::max({squared(process_noise / 2), sum / std::max(kept, 1.0) - usual_own,
                        squared(expected_scatter) * expected_runs / (expected_runs + kept)});
    if (i == gaps.size()) return between;
    // Small jumps on every fourth night are noise, as in a pool of unequal machines.
    const bool is_common = i < gaps.size() / 2 || (i < gaps.size() * 3 / 4 && gaps[i] < default_threshold);
    if (!is_common && gaps[i] > 4 * std::sqrt(2 * (between + usual_own))) return between;
    sum += squared(gaps[i]) / 2;
    ++kept;
  }
}

// A run far beyond both its neighbours counts as the nearer one.
void tame_lone_runs(std::vector<Measured>& series) {
  for (std::size_t i = 1; i + 1 < series.size(); ++i) {
    const auto [low, high] = std::minmax(series[i - 1].value, series[i + 1].value);
    const double tamed = std::clamp(series[i].value, low, high);
    if (std::abs(series[i].value - tamed) <= 3 * series[i].error) continue;
    series[i].error = std::max(series[i].error, series[tamed == series[i - 1].value ? i - 1 : i + 1].error);
    series[i].value = tamed;
  }
}

// Neighbouring runs, and the flat or sloping line that fits them by weighted least squares.
struct Piece {
  std::size_t begin = 0, end = 0;
  double weight = 0, mean_place = 0, mean = 0;
  double xx = 0, xy = 0, yy = 0;  // sums about those means

  void prepend(const Measured& run) {
    const double more = 1 / squared(run.error), dx = run.place - mean_place, dy = run.value - mean;
    const double share = more / (weight + more);
    xx += weight * share * dx * dx;
    xy += weight * share * dx * dy;
    yy += weight * share * dy * dy;
    mean_place += share * dx;
    mean += share * dy;
    weight += more;
    --begin;
  }
  [[nodiscard]] std::size_t runs() const { return end - begin; }
  [[nodiscard]] bool slopes() const { return runs() >= shortest_slope && xy * xy > price * xx; }
  [[nodiscard]] double slope() const { return slopes() ? xy / xx : 0; }
  [[nodiscard]] double cost() const { return price + yy + (slopes() ? price - xy * xy / xx : 0); }
  [[nodiscard]] Level at(double place) const {
    const double dx = place - mean_place;
    return {mean + slope() * dx, std::sqrt(1 / weight + (slopes() ? dx * dx / xx : 0))};
  }
};

// The pieces that cost least in all, by dynamic programming.
std::vector<Piece> cheapest_pieces(const std::vector<Measured>& series) {
  std::vector<double> costs{0};  // of the first so many runs
  std::vector<Piece> last_pieces(series.size() + 1);
  for (std::size_t end = 1; end <= series.size(); ++end) {
    costs.push_back(HUGE_VAL);
    for (Piece piece{end, end}; piece.begin > 0 && piece.runs() < longest_piece;) {
      piece.prepend(series[piece.begin - 1]);
      if (costs[piece.begin] + piece.cost() > costs[end]) continue;
      costs[end] = costs[piece.begin] + piece.cost();
      last_pieces[end] = piece;
    }
  }
  std::vector<Piece> pieces;
  for (std::size_t end = series.size(); end > 0; end = last_pieces[end].begin)
    pieces.push_back(last_pieces[end]);
  std::ranges::reverse(pieces);
  return pieces;
}

// A level needs two runs. On a staircase, the run that goes further bears out the one before it.
std::vector<Piece> borne_out(const std::vector<Piece>& pieces, const std::vector<Measured>& series) {
  std::vector<Piece> kept;
  for (const Piece& piece : pieces) {
    const bool is_a_stair =
        piece.begin > 0 && piece.end < series.size() &&
        (piece.mean - series[piece.begin - 1].value) * (series[piece.end].value - piece.mean) > 0;
    if (piece.runs() > 1 || is_a_stair) kept.push_back(piece);
  }
  return kept;
}

// Names the steps between pieces. Slopes, and jumps that are no steps, add up to a creep.
class ShiftFinder {
 public:
  ShiftFinder(Levels& levels, double threshold) : levels_(levels), threshold_(threshold) {}

  void cross(const Piece& from, const Piece& to, double gap) {
    const Level before = *levels_.of_runs[from.end - 1], after = *levels_.of_runs[to.begin];
    const double jump = after.value - before.value, error = std::hypot(before.error, after.error);
    const double size = jump - gap * (from.slope() + to.slope()) / 2;
    // A creep goes on through a night or two without a run.
    const auto [least, most] = std::minmax({0.0, 3 * gap * from.slope(), 3 * gap * to.slope()});
    // Noise has long tails, so the smaller a step, the longer it must last.
    const auto runs = static_cast<double>(std::max<std::size_t>(2, std::min(from.runs(), to.runs())));
    if (std::abs(jump - std::clamp(jump, least, most)) > surely * error &&
        std::abs(size) >= least_step(threshold_) &&
        runs * std::abs(size) >= std::min(threshold_, default_threshold)) {
      if (from.slope() * to.slope() > 0) {
        creep_.size += jump - size;
      } else {
        end_creep();
      }
      levels_.shifts.push_back({MoveKind::step, from.end - 1, to.begin, to.begin, size});
    } else if (std::abs(jump) > 3 * error) {
      creep_on(from.end - 1, to.begin, jump);
      largest_jump_ = std::max(largest_jump_, std::abs(jump));
    } else if (creep_.size != 0) {
      creep_.size += jump;
    }
  }

  void follow(const Piece& piece) {
    const double rise = levels_.of_runs[piece.end - 1]->value - levels_.of_runs[piece.begin]->value;
    if (piece.slopes()) creep_on(piece.begin, piece.end - 1, rise);
  }

  void end_creep() {
    const double size = std::abs(creep_.size);
    if (size >= 2 * least_step(threshold_) && largest_jump_ < size * 2 / 3 &&
        size >
            surely * std::hypot(levels_.of_runs[creep_.before]->error, levels_.of_runs[creep_.last]->error))
      levels_.shifts.push_back(creep_);
    creep_ = {};
    largest_jump_ = 0;
  }

 private:
  void creep_on(std::size_t from, std::size_t to, double size) {
    if (size * creep_.size < 0) end_creep();
    if (creep_.size == 0) creep_ = {MoveKind::creep, from, from + 1};
    creep_.last = to;
    creep_.size += size;
  }

  Levels& levels_;
  double threshold_;
  Shift creep_;
  double largest_jump_ = 0;
};

}  // namespace

bool surely_differ(const Level& one, const Level& other, double threshold) {
  return std::abs(one.value - other.value) >
         std::max(least_step(threshold), surely * std::hypot(one.error, other.error));
}

Levels find_levels(std::vector<Measured> series, double expected_scatter, double threshold) {
  if (series.empty()) return {};
  const double between = variance_between(series, expected_scatter);
  double weight = 0;
  for (Measured& run : series) {
    run.error = std::sqrt(squared(run.error) + between);
    weight += 1 / squared(run.error);
  }
  tame_lone_runs(series);

  Levels levels{.blur = 2 * surely / std::sqrt(weight)};
  levels.of_runs.resize(series.size());
  ShiftFinder finder(levels, threshold);
  const Piece* previous = nullptr;
  for (const Piece& piece : borne_out(cheapest_pieces(series), series)) {
    for (std::size_t i = piece.begin; i < piece.end; ++i) levels.of_runs[i] = piece.at(series[i].place);
    if (previous != nullptr)
      finder.cross(*previous, piece, series[piece.begin].place - series[previous->end - 1].place);
    finder.follow(piece);
    previous = &piece;
  }
  finder.end_creep();
  return levels;
}

}  // namespace rainbench::reports
