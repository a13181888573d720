#include "kernels/wetness/wetness.h"

#include <algorithm>
#include <cmath>

#include "kernels/common/dispatch.h"
#include "reference/params/settings.h"

namespace rainbench::kernels {
namespace {

struct WetnessEntry {
  std::uint32_t step;
  float pitch;
  float rain;
  std::uint32_t flags;
};

struct WetnessPush {
  std::uint32_t players;
  std::uint32_t steps;
  std::uint32_t every;
  float start;
  float dt;
  float wet_seconds;
  float dry_seconds;
  std::uint32_t first_step;
  std::uint32_t end_step;
};

constexpr std::uint32_t tuned_own_columns = 8;
constexpr std::size_t carried_bytes = 12;
// Keeps a dispatch far below the time after which a desktop resets its GPU.
constexpr std::uint32_t longest_leg = 16384;
// Sizes the table's parts; a part whose players have many more is refused at its dispatch.
constexpr std::size_t usual_entries = 8;

std::uint32_t step_at(double seconds, std::uint32_t rate) {
  return static_cast<std::uint32_t>(std::clamp(std::ceil(seconds * rate - 1e-6), 0.0, 1e9));
}

// Any exposure at all stops the drying, so rounding must not take it to 0.
WetnessEntry encode_entry(std::uint32_t step, const Exposure& exposure) {
  constexpr float umbrella_limit = 35;
  const float pitch = narrow(exposure.pitch);
  return {step,
          exposure.pitch > umbrella_limit ? std::max(pitch, std::nextafter(umbrella_limit, 90.0F)) : pitch,
          exposure.rain > 0 ? std::max(narrow(exposure.rain), 1e-30F) : 0,
          (exposure.outdoors ? 1U : 0U) | (exposure.umbrella ? 2U : 0U)};
}

void append_timeline(std::vector<WetnessEntry>& entries, Timeline timeline, const WetnessParams& params) {
  const auto step_of = [&](const TimedExposure& entry) { return step_at(entry.time, params.rate); };
  if (!std::ranges::is_sorted(timeline, {}, step_of)) std::ranges::stable_sort(timeline, {}, step_of);
  entries.push_back(encode_entry(0, params.initial));
  for (const TimedExposure& entry : timeline) {
    if (entries.back().step == step_of(entry)) entries.pop_back();
    entries.push_back(encode_entry(step_of(entry), entry.exposure));
  }
}

std::string_view wetness_shader(Variant variant) {
  return variant == Variant::tuned ? "wetness_tuned" : "wetness_plain";
}

}  // namespace

Wetness::Wetness(gpu::Recorder& setup, const WetnessParams& params, const TimelineOf& timeline_of,
                 Variant variant)
    : params_(check_ranges(params)),
      variant_(variant),
      steps_(step_at(params.seconds, params.rate)),
      steps_per_leg_(std::min(longest_leg, setup.device().limits().loop_iterations.value_or(UINT32_MAX) / 2)),
      curves_(setup.device(), {.rows = params.players,
                               .columns = gpu::divide_up(steps_, params.every) + 1,
                               .least_row_bytes = usual_entries * sizeof(WetnessEntry)}) {
  for (const DeviceTable::Part& part : curves_.parts()) {
    std::vector<WetnessEntry> entries;
    std::vector<std::uint32_t> first_entries{0};
    for (std::uint32_t row = 0; row < part.rows; ++row) {
      append_timeline(entries, timeline_of(part.first_row + row), params);
      first_entries.push_back(static_cast<std::uint32_t>(entries.size()));
    }
    inputs_.push_back(
        {buffer_holding(setup, std::as_bytes(std::span(entries))),
         buffer_holding(setup, std::as_bytes(std::span(first_entries))),
         gpu::Buffer(setup.device(), variant == Variant::plain ? part.rows * carried_bytes : 0)});
  }
}

Wetness::Wetness(gpu::Recorder& setup, const Wetness& model)
    : params_(model.params_),
      variant_(model.variant_),
      steps_(model.steps_),
      steps_per_leg_(model.steps_per_leg_),
      curves_(setup.device(), model.curves_.shape()) {
  for (const Inputs& given : model.inputs_) {
    inputs_.push_back({copy_of(setup, given.entries), copy_of(setup, given.first_entries),
                       gpu::Buffer(setup.device(), given.carried.bytes())});
  }
}

std::uint32_t Wetness::legs() const {
  return variant_ == Variant::plain ? std::max(gpu::divide_up(steps_, steps_per_leg_), 1U) : 1;
}

void Wetness::compile(gpu::Device& device, Variant variant) { device.pipeline(wetness_shader(variant)); }

void Wetness::record(gpu::Recorder& recorder) const {
  const bool tuned = variant_ == Variant::tuned;
  const gpu::Pipeline& pipeline = recorder.device().pipeline(wetness_shader(variant_));
  const std::uint64_t items_per_player =
      tuned ? gpu::divide_up(curves_.shape().columns, tuned_own_columns) : 1;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const DeviceTable::Part& part = curves_.parts()[i];
    for (std::uint32_t leg = 0; leg < legs(); ++leg) {
      const WetnessPush push{.players = part.rows,
                             .steps = steps_,
                             .every = params_.every,
                             .start = narrow(params_.start),
                             .dt = narrow(1.0 / params_.rate),
                             .wet_seconds = narrow(params_.wet_seconds),
                             .dry_seconds = narrow(params_.dry_seconds),
                             .first_step = leg * steps_per_leg_,
                             .end_step = std::min((leg + 1) * steps_per_leg_, steps_)};
      recorder.dispatch(pipeline,
                        {gpu::storage(inputs_[i].entries), gpu::storage(inputs_[i].first_entries),
                         gpu::storage(part.values), gpu::storage(inputs_[i].carried)},
                        push, gpu::each_of(recorder.device(), pipeline, part.rows * items_per_player));
    }
  }
}

}  // namespace rainbench::kernels
