#include "passes/own/run/expect.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "passes/harness/transfer.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

enum class Fault : std::uint8_t { unwritten, not_a_number, infinite, unrepeatable };

using Texel = std::span<const float, 4>;

std::optional<Fault> fault_of(Texel first, Texel second, std::size_t channels, Format format) {
  const auto any = [&](Texel texel, auto test) {
    return std::any_of(texel.begin(), texel.begin() + static_cast<std::ptrdiff_t>(channels), test);
  };
  const auto is_nan = [](float value) { return std::isnan(value); };
  if (any(second, is_nan)) return Fault::not_a_number;
  if (any(second, [](float value) { return std::isinf(value); })) return Fault::infinite;
  if (std::ranges::equal(first.first(channels), second.first(channels))) return std::nullopt;
  const bool still_zero = second[0] == 0 && second[1] == 0 && second[2] == 0;
  return still_zero && holds_poison(first, format) ? Fault::unwritten : Fault::unrepeatable;
}

// Empty if nothing is wrong with these two runs.
std::string faults_in(const Output& first, const Output& second, const Job& job, std::size_t channels) {
  struct Found {
    std::size_t count = 0;
    std::size_t first = 0;
  };
  std::map<Fault, Found> found;
  for (std::size_t pixel = 0; pixel < first.size.pixels(); ++pixel) {
    const auto fault = fault_of(Texel(&first.values[4 * pixel], 4), Texel(&second.values[4 * pixel], 4),
                                channels, job.format);
    if (fault) ++found.try_emplace(*fault, Found{0, pixel}).first->second.count;
  }
  const bool negative =
      found.contains(Fault::not_a_number) &&
      std::ranges::any_of(job.frame->texels(), [](const Rgba& texel) { return std::ranges::min(texel) < 0; });
  const std::array words{"were never written", negative ? "are NaN on negative input" : "are NaN",
                         "are infinite", "differ between two runs, by a race or from what was never written"};
  std::vector<std::string> faults;
  faults.reserve(found.size());
  for (const auto& [fault, where] : found) {
    faults.push_back(fmt::format("{} of {} pixels {}, the first at ({}, {})", where.count,
                                 first.size.pixels(), words.at(static_cast<std::size_t>(fault)),
                                 where.first % first.size.width, where.first / first.size.width));
  }
  return join(faults, "; ");
}

Output rows_of(const Output& whole, RowSample sample) {
  Output part = Output::blank(whole.name, whole.size, whole.channels, sample);
  for (std::size_t row = 0; row < part.rows.size(); ++row)
    std::copy_n(&whole.at(0, part.rows[row], 0), whole.row_length(), &part.at(0, row, 0));
  return part;
}

}  // namespace

std::vector<Expected> expect_of_runs(const Job& job, const Bar& bar, const ReferenceRequest& request) {
  const std::vector<Output>& runs = *request.actual;
  const std::uint32_t channels = bar.ignore_alpha ? 3 : 4;
  std::string fault = faults_in(runs[0], runs[1], job, channels);
  if (fault.empty() && runs.size() > 2) {
    fault = faults_in(runs[2], runs[3], job, channels);
    if (!fault.empty()) fault.insert(0, "its reference is at fault: ");
  }
  std::vector<Expected> expected;
  if (fault.empty() && runs.size() > 2) {
    bar.apply_to(expected.emplace_back(exactly(runs[2])));
  } else {
    expected.push_back(exactly(fault.empty() ? rows_of(runs[1], request.sample) : runs[1]));
    expected[0].rules = {.judged_channels = channels, .fault = fault};
  }
  return expected;
}

}  // namespace rainbench::own
