#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "passes/harness/suite.h"
#include "passes/inputs/timeline.h"

namespace rainbench::bench {

enum class Cache { cold, hot };

inline constexpr std::size_t most_swept_rows = 10000;

// Such a row has the street's shelter, in place of the user's.
inline constexpr const char* sheltered_label = "sheltered";

// A parameter and its values, as the user wrote them. A vector's numbers are parted by colons.
struct Sweep {
  std::string name;
  std::vector<std::string> values;
};

// A timeline to time frame by frame.
struct Play {
  std::vector<TimelineEntry> entries;
  std::uint32_t frames = 0;
  double fps = 0;

  // Which part of the timeline no frame shows, and what would; empty if there is none.
  [[nodiscard]] std::string part_left_out() const;
};

// Where each suite measures when the user names no list. A full product would mostly repeat itself.
struct SuiteAxes {
  std::vector<Extent> sizes;
  std::vector<Extent> detailed_sizes;    // these have hot rows too
  std::vector<Format> detailed_formats;  // and these formats, where other sizes have rgba16f alone
  Extent sweep_size;                     // here every count is measured, and elsewhere the usual one
  std::uint32_t usual_count = 0;
  std::vector<std::uint32_t> particle_counts;
  std::vector<std::uint32_t> player_counts;
  Extent sheltered_size;
};

const SuiteAxes& suite_axes(Suite suite);

struct Options {
  SuiteOptions suite;
  std::vector<std::uint32_t> counts;  // empty for the suite's own
  std::vector<Cache> caches;
  std::vector<Sweep> sweeps;
  std::function<bool(const std::string&)> selects;  // the names of swept rows, which may be very many
  std::shared_ptr<const Play> play;                 // for the headline's rows
  double sustain_seconds = 0;                       // for each row but the ceilings
  bool explain = false;                             // likewise
  bool sweeps_counts = true;                        // else a row has the usual count, or the user's
};

// One point on a pass's axes.
struct RowSpec {
  const Pass* pass = nullptr;
  std::string variant = usual_variant;
  std::optional<Extent> size;  // none for a table
  Format format = Format::rgba16f;
  std::optional<std::uint32_t> count;
  std::string label;
  Cache cache = Cache::cold;
  Settings settings;       // the user's share, with the count and the label's own
  bool requested = false;  // the user named its size or count

  std::optional<DepthBuffer> depth_buffer;  // which its label names, in place of the user's

  std::vector<std::pair<std::string, std::string>> sweep;  // the names and values that end its name
  bool count_is_swept = false;                             // and so is not named twice
  std::shared_ptr<const Play> play;
  double sustain_seconds = 0;
  bool explain = false;
  bool rough = false;  // one placement and no check of the output: it steers a search, and is no result

  [[nodiscard]] std::string name() const;

  // Its pass's parameters that a user's name stands for, but for those that its label fixes.
  [[nodiscard]] std::vector<std::string> reached_by(const std::string& given) const;
  // One step along a sweep of `given`, which reaches these `parameters`.
  [[nodiscard]] RowSpec at(const std::string& given, const std::vector<std::string>& parameters,
                           const std::string& value) const;

  [[nodiscard]] bool sheltered() const { return label == sheltered_label; }
  [[nodiscard]] bool billboards() const { return variant == billboards_variant; }
  [[nodiscard]] bool in_place() const { return variant == in_place_variant || billboards(); }

  // The ceiling that a row with a size is measured in.
  [[nodiscard]] RowSpec its_copy() const {
    return {.pass = &copy_pass(), .size = size, .format = format, .cache = cache};
  }

  // Whether the two must give the same output.
  [[nodiscard]] bool same_job(const RowSpec& other) const;
};

std::string to_string(Cache cache);

// A swept value as Settings hold it.
std::string swept_setting(std::string value);

// In the order to run them: by frame, then job, then variant. Throws InputError for too many swept rows.
std::vector<RowSpec> plan_rows(const Options& options, const std::vector<Pass>& passes = all_passes());

std::vector<std::string> row_names(const Options& options);
// `selected`, the ceilings that its rows are related to, and our tuned rows beside the user's own, in the
// order of row_names().
std::vector<RowSpec> with_ceilings(Options options, const std::vector<RowSpec>& selected);

}  // namespace rainbench::bench
