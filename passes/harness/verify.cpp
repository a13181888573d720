#include "passes/harness/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "kernels/headless/headless.h"
#include "reference/numerics/storage.h"
#include "support/parallel.h"

namespace rainbench {
namespace {

std::span<const float> actual_row(const Output& actual, const Expected& expected, std::uint32_t y) {
  const auto row = std::ranges::lower_bound(actual.rows, y);
  if (actual.size != expected.size || actual.channels != expected.channels || row == actual.rows.end() ||
      *row != y) {
    throw std::logic_error(
        fmt::format("the output of {} does not have the shape of its reference", expected.name));
  }
  return std::span(actual.values)
      .subspan((row - actual.rows.begin()) * actual.row_length(), actual.row_length());
}

// A store may take either neighbour, so some value of every image comes close to its whole bound. What tells
// devices apart is the error that the store cannot explain, as a share of the bound before the store.
double share_used(float actual, Allowed allowed, std::optional<Format> storage, std::size_t channel) {
  const double share = share_of_bound(actual, allowed);
  if (share == 0 || share > 1 || !storage || allowed.for_store == 0) return share;
  const Channel kind = info_of(*storage).channels[channel];
  const double error = std::abs(double{actual} - allowed.value);
  if (2 * error <= reference::spacing(actual, kind)) return 0;  // no step is under half of the next
  const double unexplained = error - reference::spacing(std::nextafter(actual, allowed.value), kind);
  return unexplained > 0 ? std::min(unexplained / (allowed.bound - allowed.for_store), 1.0) : 0;
}

double psnr_of(const ErrorSums& sums) {
  return sums.count > 0 ? -10 * std::log10(sums.squares / sums.count) : HUGE_VAL;
}

// What some rows of a stage add to a verdict.
struct Tally : OutputCheck {
  ErrorSums colour, alpha;
};

[[gnu::flatten]] Tally judge_rows(std::size_t stage, const Expected& expected, const Output& actual,
                                  std::optional<Format> storage, std::size_t first, std::size_t end) {
  const Rules& rules = expected.rules;
  const std::uint32_t channels = std::min(expected.channels, rules.judged_channels);
  Tally tally;
  for (std::size_t row = first; row < end; ++row) {
    const std::span<const float> values = actual_row(actual, expected, expected.rows[row]);
    for (std::uint32_t x = 0; x < expected.size.width; ++x) {
      for (std::uint32_t channel = 0; channel < channels; ++channel) {
        const std::size_t at = std::size_t{x} * expected.channels + channel, index = row * values.size() + at;
        const float value = values[at];
        const Allowed allowed = best_fit(expected, index, value);
        const double error = share_of_bound(value, {allowed.value, 1});
        tally.largest_error = std::max(tally.largest_error, error);
        (channel == 3 ? tally.alpha : tally.colour).add({error * error, 1});
        // Another run's infinity vouches for nothing. Only a reference can allow one, as an alternative.
        const double share = std::isfinite(expected.values[index].value)
                                 ? share_used(value, allowed, storage, channel)
                                 : HUGE_VAL;
        tally.wrong += (rules.bounds_bind ? share > 1 : std::isinf(share)) ? 1 : 0;
        if (tally.compared++ > 0 && share <= tally.worst.share) continue;
        tally.worst = {stage, x, expected.rows[row], channel, allowed.value, value, allowed.bound, 0, share};
      }
    }
  }
  return tally;
}

double float_spacing(double value) {
  const auto size = static_cast<float>(std::abs(value));
  return std::nextafter(size, std::numeric_limits<float>::infinity()) - size;
}

std::string how_far_off(const WorstValue& worst) {
  if (std::isnan(worst.actual)) return "so it was never written, or was computed as NaN";
  if (std::isinf(worst.actual)) return "so it overflowed, or was divided by zero";
  const std::string ulps = fmt::format("{:.4g} ULP off", worst.ulps);
  if (worst.bound == 0) return ulps + ", where it must be exact";
  if (worst.share <= 1) return fmt::format("{}, within its bound of {:.3g}", ulps, worst.bound);
  return fmt::format("{}, {:.4g} times its bound of {:.3g}", ulps, worst.share, worst.bound);
}

}  // namespace

Allowed best_fit(const Expected& expected, std::size_t index, float actual) {
  const Allowed usual = expected.values[index];
  const auto other = std::ranges::lower_bound(expected.alternatives, index, {}, &Alternative::index);
  const bool fits_better = other != expected.alternatives.end() && other->index == index &&
                           share_of_bound(actual, other->allowed) < share_of_bound(actual, usual);
  return fits_better ? other->allowed : usual;
}

double share_of_bound(float actual, Allowed allowed) {
  if (actual == allowed.value) return 0;
  const double share = std::abs(double{actual} - allowed.value) / allowed.bound;
  return std::isnan(share) ? std::numeric_limits<double>::infinity() : share;
}

void Judge::add(const Expected& expected, const Output& actual, std::size_t stage) {
  // Bands of a fixed size, joined in order, so that the verdict does not depend on the cores.
  constexpr std::size_t band_values = 1U << 15;
  const std::size_t band = 1 + band_values / std::max<std::size_t>(expected.row_length(), 1);
  std::vector<Tally> tallies((expected.rows.size() + band - 1) / band);
  parallel_for(tallies.size(), [&](std::size_t index) {
    tallies[index] = judge_rows(stage, expected, actual, storage_, index * band,
                                std::min((index + 1) * band, expected.rows.size()));
  });

  if (stage == stages_.size()) stages_.push_back({expected.name, expected.rules});
  for (const Tally& tally : tallies) {
    if (check_.compared == 0 || tally.worst.share > check_.worst.share) check_.worst = tally.worst;
    check_.compared += tally.compared;
    check_.wrong += tally.wrong;
    check_.largest_error = std::max(check_.largest_error, tally.largest_error);
    stages_.at(stage).colour.add(tally.colour);
    stages_.at(stage).alpha.add(tally.alpha);
  }
}

OutputCheck Judge::so_far() const {
  OutputCheck check = check_;
  for (const Stage& stage : stages_) {
    const double psnr = std::min(psnr_of(stage.colour), psnr_of(stage.alpha));
    check.psnr = std::min(check.psnr, psnr);
    check.psnr_too_low = check.psnr_too_low || psnr < stage.rules.least_psnr.value_or(-HUGE_VAL);
  }
  return check;
}

OutputCheck Judge::verdict() const {
  OutputCheck verdict = so_far();
  if (verdict.compared == 0) {
    verdict.message = "the output is empty";
    return verdict;
  }
  WorstValue& worst = verdict.worst;
  worst.ulps = std::abs(worst.actual - worst.expected) /
               (storage_ ? reference::spacing(worst.expected, info_of(*storage_).channels[worst.channel])
                         : float_spacing(worst.expected));
  verdict.message =
      fmt::format("{} of {} values out of bounds; worst in {} at ({}, {}) channel {}: {:.7g} for {:.7g}, {}",
                  verdict.wrong, verdict.compared, stages_[worst.stage].name, worst.x, worst.y, worst.channel,
                  worst.actual, worst.expected, how_far_off(worst));
  const Rules& rules = stages_[worst.stage].rules;
  if (!rules.fault.empty()) {
    verdict.wrong = std::max<std::uint64_t>(verdict.wrong, 1);
    verdict.message = rules.fault;
  } else if (rules.least_psnr && verdict.wrong == 0) {
    verdict.message =
        fmt::format("the PSNR is {:.2f} dB, against your bar of {} dB", verdict.psnr, *rules.least_psnr);
    if (!rules.bounds_bind) worst.share = std::pow(10, (*rules.least_psnr - verdict.psnr) / 20);
  }
  return verdict;
}

OutputCheck judge(const std::vector<Expected>& expected, const std::vector<Output>& actual,
                  std::optional<Format> storage) {
  Judge all(storage);
  for (std::size_t stage = 0; stage < expected.size(); ++stage)
    all.add(expected[stage], actual.at(stage), stage);
  return all.verdict();
}

bool passes_unchanged(const Image& frame, const Expected& expected) {
  if (frame.size() != expected.size) return false;
  Judge unchanged;
  unchanged.add(expected, to_output("", frame, {0, 0, expected.rows}));
  return unchanged.so_far().passed();
}

bool judges_nothing(const Job& job, const std::vector<Expected>& expected) {
  const Expected& stage = expected.front();
  return stage.rules.blended && passes_unchanged(*job.frame, stage) &&
         values_of(stage).values != to_output("", *job.frame, {0, 0, stage.rows}).values;
}

bool shows_own_pass(const Pass& pass, const Job& job, const std::vector<Expected>& expected) {
  if (!pass.is_own || !pass.writes_image()) return pass.is_own;
  const Expected& shown = expected.at(pass.shown_stage(job.settings));
  const bool must_draw =
      pass.bar.is_users() || shown.rules.blended || (pass.bar.only_repeats && !pass.rows.technique.empty());
  return !(must_draw && passes_unchanged(*job.frame, shown));
}

Sketch sketch_of(const Output& picture, const Job& job) {
  const std::span texels = job.frame->texels();
  return sketch_of(picture.values, {texels.front().data(), 4 * texels.size()});
}

KernelRun run_kernel(gpu::Headless& gpu, Prepared& kernel, RowSample sample) {
  kernel.poison();
  gpu.run([&](gpu::Recorder& recorder) { kernel.record(recorder, 0); });
  return {kernel.read(0, sample), kernel.notes()};
}

KernelRun run_kernel(gpu::Headless& gpu, const Pass& pass, const Job& job, const std::string& variant,
                     RowSample sample) {
  return run_kernel(gpu, *pass.prepare(gpu, job, variant, 1), sample);
}

Precision precision_of(const gpu::Headless& gpu, std::string_view variant) {
  return {.subtexel_bits = gpu.info().limits.subtexel_bits,
          .blended = variant == billboards_variant,
          .subpixel_bits = gpu.info().reported.limits.subPixelPrecisionBits};
}

std::optional<Format> storage_of(const Pass& pass, const Job& job) {
  return pass.writes_image() ? std::optional(job.format) : std::nullopt;
}

}  // namespace rainbench
