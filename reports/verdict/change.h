#pragma once

#include <span>
#include <string_view>

#include "reports/results/median.h"
#include "reports/results/results.h"
#include "reports/verdict/ledger.h"

// What became of one row or compiled shader between two runs or builds. `compare` and `gate` both fail by
// these rules.
namespace rainbench::reports {

// In the order of a verdict's counts.
enum class Change {
  slower,
  wrong,         // the new side's output
  crashed,       // the new side
  different,     // a pass without a reference draws another picture
  invalid,       // a time that cannot be true
  missing,       // the base has it or the user asked for it, and the new side does not measure it
  spilling,      // a shader, more than before, whatever the threshold
  worse,         // a shader: more instructions or registers, or less occupancy
  incomparable,  // the two do different work, or the base keeps crashing
  unsure,
  faster,
  better,  // a shader
  same,
  added,     // the base lacks it or never gets it right, which must not block the change that mends it
  skipped,   // neither side can measure it
  unjudged,  // the base has no figure for the shader
};

// Whether the two were set against each other. A comparison with no such row fails.
bool has_ratio(Change change);
// `doubt_fails` is for --strict, where the row may be slower.
bool fails(Change change, bool doubt_fails);

inline constexpr double default_threshold = 0.05;

// Separate processes on a GPU give medians that differ by up to this share, beyond their own intervals.
inline constexpr double process_noise = 0.005;

// The standard deviation between processes that is assumed until their own is known.
inline double expected_bias(bool software) { return software ? 0.04 : process_noise / 2; }

// Where drift cannot be seen, only a ratio beyond this is evidence.
inline constexpr double blind_ratio = 4;

std::string change_name(Change change);

// 0.05 for "5%". Throws InputError.
double parse_threshold(std::string_view text);

struct TimeChange {
  Change change = Change::unsure;
  Estimate ratio;  // new over base
};

// Of a row with a valid time. An unstable row's interval is wider than the one that it stores.
Estimate time_estimate(const BenchmarkRow& row);

// Both rows must have valid times.
TimeChange judge_time(const BenchmarkRow& base, const BenchmarkRow& next, double threshold, bool software);

// On a software device, whose speed drifts. `others` are the ratios of other rows, which show that drift.
bool stands_out(const Estimate& ratio, std::vector<double> others, double threshold);

// It is ticked only if it has a ratio.
void enter_change(Ledger& ledger, const std::string& name, Change change, bool failing,
                  const char* kind = kinds::row);

// "; a slow-down of up to 48% could have been missed", from the ratios of the unsure rows.
std::string doubt_of(std::span<const Estimate> unsure, double threshold);

// "the timing method changed from 3 to 4"; empty if it did not.
std::string method_difference(std::uint32_t base, std::uint32_t next);

}  // namespace rainbench::reports
