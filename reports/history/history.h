#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/history/levels.h"
#include "reports/results/order.h"
#include "reports/verdict/change.h"
#include "reports/verdict/stages.h"

// What became of every row and case of each device, over many runs.
namespace rainbench::reports {

struct PastRun {
  Context context;
  Verdict verdict;
  std::string other_fault;  // why it fails, beside its cases and rows
  double place = 0;         // among the runs that timed anything
};

// A row in one run.
struct Reading {
  std::size_t run = 0;
  std::size_t work = 0;
  Estimate time;
  double clock_speed = 0;
  Stages stages;
  std::optional<Level> level;

  [[nodiscard]] double level_time() const { return level ? std::exp(level->value) : time.value; }
};

// A step or creep, by indices into the readings.
struct Move : Shift {
  std::string stage;
  std::vector<std::string> causes;

  [[nodiscard]] const char* kind_name() const { return kind == MoveKind::step ? "step" : "creep"; }
};

// A row against its best earlier level.
struct Standing {
  Change change = Change::added;
  std::size_t best = 0;  // a reading
  double now = 0;
  std::string note;
};

struct RowHistory {
  std::vector<BenchmarkRow> works;  // one for each workload and timing method
  std::vector<Reading> readings;
  std::vector<Move> moves;
  Standing standing;
  double blur = 0;  // of its latest work
};

// Runs in which a case or row failed, with no pass between them.
struct Spell {
  Entry entry;
  std::optional<std::size_t> passed;  // the last run before it that did
  std::size_t first = 0;
  std::size_t last = 0;
  std::optional<std::size_t> mended;
};

struct DeviceHistory {
  std::string name;
  std::vector<PastRun> runs;  // oldest first
  std::map<std::string, RowHistory> rows;
  std::vector<Spell> spells;
  std::size_t accepted = 0;  // the first run that counts

  [[nodiscard]] const Context& context_of(const Reading& reading) const { return runs[reading.run].context; }
  [[nodiscard]] bool stands(const Spell& spell) const { return !spell.mended && spell.last >= accepted; }
};

// Takes whole runs in any order, and keeps only a few percent of each.
class Chronicle {
 public:
  void add(const Results& run);
  std::vector<DeviceHistory> in_order() &&;

 private:
  struct Outcomes {
    std::vector<bool> passed;                   // by run, as far as it passed in any
    std::map<std::size_t, std::string> failed;  // with the reason
  };
  struct Device {
    DeviceHistory history;
    std::map<std::pair<std::string, std::string>, Outcomes> outcomes;  // by kind and name
  };

  static DeviceHistory sorted(Device device);

  std::map<std::string, Device> devices_;
};

struct HistoryOptions {
  double threshold = default_threshold;
  std::vector<Revision> accepted;
};

struct History {
  double threshold = default_threshold;
  std::vector<DeviceHistory> devices;
  Verdict verdict;
};

// Throws InputError for an accepted revision that has no place among the runs.
History history_of(Chronicle chronicle, const HistoryOptions& options = {});
History history_of(const std::vector<Results>& runs, const HistoryOptions& options = {});

// The part of those that gives each move its stage and its likely causes.
void explain_moves(DeviceHistory& device);

}  // namespace rainbench::reports
