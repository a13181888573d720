#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reports/results/entry.h"
#include "support/sketch.h"

// Members, under their own names.
#define KEYS(...) #__VA_ARGS__, __VA_ARGS__

// What results.json holds. Times are in microseconds. A record's `keys` serve the writer and the reader, in
// the file's order. A key that a later release adds must be `optional`, so that older files still open. The
// writer alone acts on `derived`, and the reader alone on `expect`.
namespace rainbench::reports {

inline constexpr int format_version = 1;

struct DeviceIdentity {
  std::string name;
  std::string type;  // "discrete", "integrated", "virtual", "software" or "other"
  std::string driver;
  std::string driver_version;
  std::string api_version;
  std::uint32_t vendor_id = 0;
  std::uint32_t device_id = 0;
  std::string uuid;  // tells two of one model apart; of merged shards, a list

  void keys(auto& io) {
    io.required(KEYS(name, type, driver, driver_version))
        .optional(KEYS(api_version, vendor_id, device_id, uuid));
  }
};

struct Shard {
  std::uint32_t index = 1;
  std::uint32_t count = 1;

  void keys(auto& io) {
    io.required(KEYS(index, count));
    io.expect(index >= 1 && index <= count, "an index from 1 to its count");
  }
};

struct OwnPass {
  std::string name;
  std::string implements;  // empty if it is none of ours
  std::string bar;         // what it was judged by, in words
  std::string shaders;     // a digest of its SPIR-V
  std::string reference;   // a digest of the manifest that it is held to, if there is one

  void keys(auto& io) { io.required(KEYS(name)).optional(KEYS(implements, bar, shaders, reference)); }
};

// The random jobs that ran in place of a suite.
struct SoakExtent {
  std::uint64_t jobs = 0;
  double seconds = 0;

  void keys(auto& io) { io.required(KEYS(jobs, seconds)); }
};

struct Context {
  std::string date;  // ISO 8601
  std::string version;
  std::string commit;
  std::string compiler;
  std::string shader_hash;
  DeviceIdentity device;
  std::string suite;  // empty if shaders were only compiled
  std::uint32_t seed = 0;
  Shard shard;
  bool validated = false;
  bool interrupted = false;           // the run ended before its last case
  std::optional<double> write_speed;  // of a GPU, roughly, in bytes a second
  std::string left_out;               // what the default suite dropped to fit the device
  std::vector<std::string> layers;
  std::string job;        // a digest of the user's parameters, timeline and files; empty without any
  std::string selection;  // a digest of the names of all shards together
  std::map<std::string, bool> replacements;  // the user's changed shaders, and whether each was judged
  std::optional<SoakExtent> soak;
  std::vector<OwnPass> own_passes;
  std::string label;              // the user's name for the run
  std::optional<double> refresh;  // in hertz, of the frame that shares are of
  std::string input;              // these two files as the user named them
  std::string config;
  std::vector<std::string> set;  // each --set
  std::string tuning;            // the shapes of --tuning; empty without any
  std::vector<Entry> open;       // what the run must show, less what it is known to have shown
  std::string revision;          // the user's commit
  std::string revision_date;     // its committer date, if git knew it
  bool timeline_in_job = false;  // only `job` holds all of a timeline's settings; not stored

  void keys(auto& io) {
    io.required(KEYS(date)).derived("executable", "rainbench").derived("caches", std::vector<double>());
    io.optional(KEYS(version, commit, compiler, shader_hash));
    io.required(KEYS(device)).optional(KEYS(suite, seed));
    io.required(KEYS(shard)).optional(KEYS(validated));
    io.required(KEYS(interrupted));
    io.optional(KEYS(write_speed, left_out, layers, job, selection, replacements, soak, own_passes, label,
                     refresh, input, config, set, tuning, open, revision, revision_date));
    io.expect(refresh.value_or(1) > 0, "at a refresh rate above 0");
  }
};

// What a case or row has shown of the user's shaders and passes.
struct Evidence {
  std::set<std::string> replacements;  // the shaders whose output was judged
  bool judged_pass = false;            // so was its pass, and by no bar that the input meets unchanged
  std::optional<Sketch> sketch;        // of the output of a user's pass

  // Of other work, so the sketch stays as it is.
  void add(const Evidence& more) {
    replacements.insert(more.replacements.begin(), more.replacements.end());
    judged_pass = judged_pass || more.judged_pass;
  }
  [[nodiscard]] bool empty() const { return replacements.empty() && !judged_pass && !sketch; }

  void keys(auto& io) { io.optional(KEYS(replacements, judged_pass, sketch)); }
};

// deqp-runner's statuses.
enum class Status { pass, fail, skip, crash, timeout, flake, expected_fail, unexpected_pass };

// What a row is to the reports.
enum class Role {
  effect,
  headline,  // all the rain together
  unit,      // the copy, which effects are measured in
  ceiling,   // measures a peak rate of the device
};

// A stage's times with one more cost taken away in each, and without the timestamps' own. They are no rows.
struct Explanation {
  std::optional<double> whole, no_stores, free_memory, no_reads, launch;
  double dispatch = 0;         // what its dispatches would take with one invocation each
  std::set<std::string> kept;  // the images and buffers whose reads stayed, since they decide its work
  std::string obstacle;        // why times are missing

  void keys(auto& io) {
    io.optional(KEYS(whole, no_stores, free_memory, no_reads, launch, dispatch, kept, obstacle));
  }
};

struct Stage {
  std::string name;  // of the shader
  double time = 0;
  std::map<std::string, double> statistics;  // the driver's: registers, instructions
  std::optional<std::string> bound_by;       // none if its explanation does not tell
  std::optional<Explanation> explanation;

  void keys(auto& io) { io.required(KEYS(name, time)).optional(KEYS(statistics, bound_by, explanation)); }
};

struct Budget {
  double limit = 0;
  bool met = true;

  void keys(auto& io) { io.required(KEYS(limit, met)); }
};

// A timeline that was timed frame by frame. The row's own time is of its costliest frame.
struct Played {
  double fps = 0;
  std::vector<double> times;
  std::uint32_t peak = 0;                         // that frame
  std::map<std::string, std::string> parameters;  // what the timeline had changed by then

  void keys(auto& io) {
    io.required(KEYS(fps, peak, parameters, times));
    io.expect(fps > 0 && peak < times.size(), "at a rate above 0, with its peak among its times");
  }
};

// A row that went on running, as a hot device slows down.
struct Sustained {
  std::vector<double> seconds;  // at the end of each stretch
  std::vector<double> times;    // its median
  double window = 0;            // the seconds that `first` and `last` each cover
  double first = 0;
  double last = 0;
  double last_high = 0;  // the upper end of its 95 % interval

  void keys(auto& io) {
    io.required(KEYS(window, first, last, last_high, seconds, times));
    io.expect(!times.empty() && seconds.size() == times.size(), "a time for each of its seconds");
  }
};

enum class FitOutcome { found, everything, nothing, unconfirmed };

// The end of a search. It stands in the row of the answer, or else of the nearest miss.
struct Fit {
  std::string parameter;  // or "size"
  FitOutcome outcome = FitOutcome::nothing;
  std::string value;  // of this row
  std::string lowest;
  std::string highest;
  bool rises = true;          // whether the cost does, with the value
  std::string above;          // the name of the row at the nearest value above that did not fit
  std::vector<double> tried;  // rising, with their rough times; for a size, its height
  std::vector<double> times;

  void keys(auto& io) {
    io.required(KEYS(parameter, outcome, value, lowest, highest, rises)).optional(KEYS(above));
    io.required(KEYS(tried, times));
    io.expect(tried.size() == times.size(), "a time for each value tried");
  }
};

struct BenchmarkRow {
  std::string name;  // "rain/tuned/3840x2160/rgba16f/1048576/cold"
  std::string pass;  // or a peak rate: "copy", "read", "write", "atomics", "dispatch"
  std::string variant;
  std::uint32_t width = 0;  // 0 without a frame
  std::uint32_t height = 0;
  std::string format;
  std::uint64_t count = 0;  // particles or players; 0 without
  std::string cache;        // "cold" or "hot"
  std::string label;        // of a row whose parameters are not the defaults: "dry"
  std::string technique;    // of rows that are rival ways to draw rain: "regions", "emitter"
  std::map<std::string, std::string> parameters;
  std::string input_hash;
  std::string offered_hash;  // for a user's pass: of all the inputs, since an edit may read more of them

  double time = 0;      // the median of `samples`
  double time_low = 0;  // its 95 % confidence interval
  double time_high = 0;
  double host_time = 0;
  std::vector<double> samples;        // in the order taken
  std::uint32_t repeats = 0;          // in each sample
  std::uint32_t placements = 1;       // of its buffers in memory, which the samples visit in turn
  std::optional<double> clock_speed;  // laps a microsecond of a probe that follows the GPU's shader clock
  std::string clock;                  // "gpu", or "host" where timestamps cannot be trusted
  bool unstable = false;
  std::vector<Stage> stages;

  std::uint64_t bytes_read = 0;
  std::uint64_t bytes_written = 0;
  std::uint64_t items = 0;
  std::string item_name;
  std::uint64_t working_set_bytes = 0;
  std::uint64_t memory_bytes = 0;  // on the device, for one set of buffers and the kernel's own
  std::uint64_t uploaded_bytes = 0;

  std::optional<double> copy_ratio;   // time over the copy's, for the same frame and cache mode
  std::optional<double> floor_share;  // the time that its bytes take at the peak rates, over its own
  std::optional<Budget> budget;

  Status status = Status::pass;  // of its output: a wrong kernel keeps its row
  double error_share = 0;
  std::string message;
  std::vector<std::string> notes;  // splits and fallbacks
  std::string driver_output;
  std::string reproduce;
  std::optional<std::vector<std::string>> non_default;  // of `parameters`; the first release does not say
  Role role = Role::effect;
  std::uint32_t method = 1;  // rises when the way that the row is timed changes
  double seconds = 0;
  std::string conditions;                    // as CaseResult's
  std::map<std::string, std::string> sweep;  // the values that end its name
  std::optional<Played> timeline;
  std::optional<Sustained> sustained;
  std::optional<Fit> fit;
  Evidence evidence;
  bool empty_sky = false;  // it has particles, and none is in sight

  // What a budget must hold.
  [[nodiscard]] double time_at_most() const {
    return std::max(
        {time_high, sustained ? sustained->last_high : 0, timeline ? timeline->times[timeline->peak] : 0});
  }

  // These follow the keys of Google Benchmark, which hold its name, label and times.
  void keys(auto& io) {
    io.required(KEYS(status)).optional(KEYS(error_share, message, notes));
    io.optional(KEYS(seconds, conditions, driver_output, reproduce));
    io.required(KEYS(pass)).optional(KEYS(role));
    io.required(KEYS(variant)).optional(KEYS(width, height, format, count));
    io.required(KEYS(cache)).optional(KEYS(technique));
    io.required(KEYS(parameters)).optional(KEYS(non_default));
    io.required(KEYS(input_hash)).optional(KEYS(offered_hash, method));
    io.required(KEYS(time_low, time_high));
    io.optional(KEYS(repeats, placements, clock, clock_speed, unstable, empty_sky, copy_ratio, floor_share,
                     budget, sweep, fit, timeline, sustained, bytes_read, bytes_written, items, item_name,
                     working_set_bytes, memory_bytes, uploaded_bytes, stages, evidence));
    io.required(KEYS(samples));
  }
};

struct UnmeasuredRow {
  std::string name;
  Status status = Status::skip;
  std::string reason;
  std::string driver_output;
  std::string reproduce;
  double seconds = 0;
  bool requested = false;  // these two as CaseResult's
  std::string conditions;

  void keys(auto& io) {
    io.required(KEYS(name, status));
    io.optional(KEYS(reason, requested, seconds, conditions, driver_output, reproduce));
  }
};

struct WorstValue {
  std::string stage;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t channel = 0;
  double expected = 0;  // any of these five may be NaN or infinite
  double actual = 0;
  double bound = 0;
  double ulps = 0;
  double share = 0;

  void keys(auto& io) {
    io.optional(KEYS(stage));
    io.required(KEYS(x, y, channel, expected, actual, bound, ulps, share));
  }
};

struct Picture {
  std::string title;   // a pass's or swept row's name, or "expected", "actual" or "error"
  std::string path;    // of a PNG, relative to the results file
  std::string folder;  // of that file, once it is read or written; not stored

  void keys(auto& io) { io.required(KEYS(title, path)); }
};

// The pass that the name of a case or row starts with.
inline std::string pass_in(const std::string& name) { return name.substr(0, name.find('/')); }

// The case that a run records only when drawing a pass's picture goes wrong.
inline std::string picture_case(const std::string& pass) { return pass + "/picture"; }
inline bool is_picture_case(const std::string& name) { return name.ends_with(picture_case("")); }

// A series that a case measured, for the report to draw.
struct Curve {
  std::string chart;  // "wetness" (seconds, wetness) or "in_view" (m/s, particles)
  std::string label;
  std::vector<double> x;
  std::vector<double> y;

  void keys(auto& io) {
    io.required(KEYS(chart, label, x, y));
    io.expect(x.size() == y.size(), "as long in x as in y");
  }
};

struct CaseResult {
  std::string name;  // starts with its pass, or with "probe"
  Status status = Status::pass;
  double seconds = 0;
  std::string message;
  std::optional<WorstValue> worst;
  std::vector<std::string> notes;
  std::vector<Picture> pictures;
  std::vector<Curve> curves;
  std::string driver_output;
  std::string reproduce;
  std::string export_command;  // that writes a reproducer of its wrong values
  bool requested = false;      // the user's flags describe it, so a skip fails the run
  std::string conditions;      // its seed and the like, if it was merged into a run with others
  Evidence evidence;

  void keys(auto& io) {
    io.required(KEYS(name, status));
    io.optional(KEYS(requested, message, worst, notes, pictures, curves, evidence, seconds, conditions,
                     driver_output, reproduce, export_command));
  }
};

// What the user's own flags describe, and the device could not run.
bool is_unjudged(const auto& entry) { return entry.requested && entry.status == Status::skip; }

// What a driver's compiler made of one pipeline. A figure that the driver does not give is absent.
struct CompiledShader {
  std::string name;                          // "lens_tuned", and "lens_tuned/short" for its short path
  std::map<std::string, double> statistics;  // under the driver's own names
  std::optional<std::uint64_t> instructions;
  std::optional<std::uint64_t> registers;
  std::optional<std::uint64_t> spills;
  std::optional<std::uint64_t> occupancy;
  std::string skipped;  // why the device cannot take it

  void keys(auto& io) {
    io.required(KEYS(name)).optional(KEYS(instructions, registers, spills, occupancy, skipped, statistics));
  }
};

struct Results {
  Context context;
  std::vector<BenchmarkRow> benchmarks;
  std::vector<UnmeasuredRow> unmeasured;
  std::vector<CaseResult> conformance;
  std::vector<Picture> pictures;
  std::vector<CompiledShader> shaders;

  void keys(auto& io) {
    io.derived("format_version", unsigned{format_version});
    io.required(KEYS(context, benchmarks, unmeasured, conformance)).optional(KEYS(pictures, shaders));
  }
};

using Runs = std::vector<const Results*>;

}  // namespace rainbench::reports

#undef KEYS
