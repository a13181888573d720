#include "passes/own/run/expect.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "passes/harness/transfer.h"
#include "passes/own/run/prepare.h"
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
std::string faults_in(const Output& first, const Output& second, const Job& job, std::size_t channels,
                      bool exact) {
  struct Found {
    std::size_t count = 0;
    std::size_t first = 0;
  };
  std::map<Fault, Found> found;
  for (std::size_t pixel = 0; pixel < first.size.pixels(); ++pixel) {
    const auto fault = fault_of(Texel(&first.values[4 * pixel], 4), Texel(&second.values[4 * pixel], 4),
                                channels, job.format);
    if (fault && (exact || fault != Fault::unrepeatable))
      ++found.try_emplace(*fault, Found{0, pixel}).first->second.count;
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

std::string disagreement(const Output& first, const Output& second) {
  double squares = 0;
  for (std::size_t i = 0; i < first.values.size(); ++i)
    squares += std::pow(first.values[i] - second.values[i], 2);
  const double psnr = -10 * std::log10(squares / static_cast<double>(first.values.size()));
  if (psnr >= least_summed_psnr) return {};
  return fmt::format(
      "two runs differ by more than the order of their draws explains: their sums agree to {:.1f} dB, and "
      "not {}",
      psnr, least_summed_psnr);
}

// So that what is expected shows whether the pass drew anything.
std::uint32_t first_changed_row(const Output& output, const Image& frame) {
  const std::span before(frame.texels().front().data(), output.values.size());
  return static_cast<std::uint32_t>((std::ranges::mismatch(output.values, before).in2 - before.begin()) /
                                    output.row_length());
}

}  // namespace

std::vector<Expected> expect_of_runs(const Program& program, const Job& job, const Bar& bar,
                                     const ReferenceRequest& request) {
  const std::vector<Output>& runs = *request.actual;
  const std::uint32_t channels = bar.ignore_alpha ? 3 : 4;
  std::string fault = faults_in(runs[0], runs[1], job, channels, !program.is_unordered());
  if (fault.empty() && program.is_unordered())
    fault = disagreement(runs[summed_stage], runs[summed_stage + 1]);
  std::vector<Expected> expected;
  if (fault.empty() && program.reference) {
    const Output& reference = runs[runs.size() - 2];
    fault = faults_in(reference, runs.back(), job, channels, !program.reference->is_unordered());
    if (fault.empty()) {
      bar.apply_to(expected.emplace_back(exactly(reference)));
      expected[0].name = runs[0].name;
      return expected;
    }
    fault.insert(0, "its reference is at fault: ");
  }
  const std::array changed{first_changed_row(runs[0], *job.frame)};
  expected.push_back(exactly(
      fault.empty() ? rows_of(runs[0], {request.sample.at_most, request.sample.seed, changed}) : runs[1]));
  expected[0].name = runs[0].name;
  expected[0].rules = {.judged_channels = channels, .fault = fault};
  return expected;
}

}  // namespace rainbench::own
