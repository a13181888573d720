#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/streaks/extras.h"
#include "passes/catalogue.h"
#include "passes/harness/image_pass.h"
#include "reference/numerics/storage.h"
#include "support/parallel.h"

namespace rainbench {
namespace {

// Whether the rain, the splash and the lens are drawn.
std::array<bool, 3> stages_drawn(const FrameParams& params) {
  return {!kernels::changes_nothing(params.rain), !kernels::changes_nothing(params.splash),
          !kernels::changes_nothing(params.lens)};
}

class PreparedFrame : public PreparedFilter<kernels::Frame, FrameParams> {
 public:
  using PreparedFilter::PreparedFilter;

  static kernels::Frame make(const Making& from) {
    const auto& [setup, job, variant, heaviest, like] = from;
    if (like != nullptr) return {setup, heaviest, *like};
    return {setup,  job.frame->size(), job.format, heaviest, texels_of(*job.pages), job.pages->front().size(),
            variant};
  }

  void record(gpu::Recorder& recorder, std::size_t set) override {
    if (!in_place) return PreparedFilter::record(recorder, set);
    kernel(set).record_in_place(recorder, frames(set), sets.depth(set), params, sets.shelter());
  }

  std::vector<Output> read(std::size_t set, RowSample sample) override {
    // An idle stage leaves the frame where it is, and the last that draws writes the output.
    const auto [rain, splash, lens] = stages_drawn(params);
    const gpu::Image& output = *sets.outputs().at(set);
    const gpu::Image& after_rain = !rain            ? sets.input_image(set)
                                   : splash || lens ? kernel(set).after_rain()
                                                    : output;
    const gpu::Image& after_splash = !splash ? after_rain : lens ? kernel(set).after_splash() : output;
    std::vector<Output> outputs = PreparedFilter::read(set, sample);
    if (lens) {
      const kernels::Blur& blur = kernel(set).lens().blur();
      outputs.push_back(read_image(headless, "quarter", blur.quarter(), format, sample));
      outputs.push_back(read_image(headless, "sixteenth", blur.sixteenth(), format, sample));
    }
    if (in_place && splash && lens) splash_again(set);
    outputs.insert(outputs.begin(), read_image(headless, "splash", after_splash, format, {}));
    outputs.insert(outputs.begin(), read_image(headless, "rain", after_rain, format, {}));
    return outputs;
  }

  std::vector<std::string> notes() override {
    return streak_notes(headless, kernel(0).rain().painter(), params.rain);
  }

 private:
  [[nodiscard]] gpu::ImageView overwritten(std::size_t set) const override {
    return kernel(set).after_rain().view();
  }

  // The lens has overwritten the splash's result, so the same shader draws it once more from the same rain.
  void splash_again(std::size_t set) {
    FrameParams no_rain = params;
    no_rain.rain.opacity = 0;
    headless.run([&](gpu::Recorder& recorder) { kernel(set).record(recorder, frames(set), {}, no_rain); });
  }
};

// Each stage that draws passes over the frame, or else a copy does; the blur can share the splash's pass.
Workload chain_workload(const Settings& settings, Extent size, Format format) {
  const FrameParams params = with_settings(FrameParams{}, settings);
  const std::array<bool, 3> drawn = stages_drawn(params);
  const std::uint64_t passes = std::max<std::ptrdiff_t>(std::ranges::count(drawn, true), 1);
  Workload workload = streak_workload(params.rain, size, format);
  const std::uint64_t between = (passes - 1) * workload.bytes_written +
                                (drawn.back() ? blur_workload({}, size, format).bytes_written : 0);
  workload.bytes_in_place *= passes - 1;
  workload.bytes_read *= passes;
  workload.bytes_written += between;
  workload.set_bytes += between;
  return workload;
}

// Makes one stage's output the next one's input.
void take_over(const Output& stage, Format format, Image& input) {
  if (input.size() != stage.size) input = Image(stage.size);
  parallel_for(stage.rows.size(), [&](std::size_t row) {
    for (std::uint32_t x = 0; x < input.width(); ++x) {
      for (std::uint32_t c = 0; c < 4; ++c) {
        // A stage that wrote NaN has failed already, and the next one's reference needs numbers.
        const float value = stage.at(x, row, c);
        input.at(x, stage.rows[row])[c] = std::isnan(value) ? 0 : value;
      }
    }
  });
  reference::quantise(input, format);
}

std::vector<Expected> expect_chain(const Job& job, const ReferenceRequest& request) {
  const FrameParams params = with_settings(FrameParams{}, job.settings);
  std::vector<Expected> stages;
  Image before;
  const auto next_canvas = [&](bool last) {
    if (!stages.empty() && request.actual != nullptr)
      take_over(request.actual->at(stages.size() - 1), job.format, before);
    if (!stages.empty() && request.actual == nullptr) take_over(values_of(stages.back()), job.format, before);
    const bool feeds_next = request.actual == nullptr && !last;
    return reference::Canvas{stages.empty() ? *job.frame : before, job.format, request.precision,
                             feeds_next ? RowSample{} : request.sample};
  };
  stages.push_back(reference::particles(next_canvas(false), depth_of(job), params.rain, job.shelter.get()));
  stages.push_back(reference::splash(next_canvas(false), *job.pages, params.splash));
  const reference::Canvas last = next_canvas(true);
  stages.push_back(reference::lens(last, params.lens));
  if (kernels::changes_nothing(params.lens)) return stages;
  // The lens's own bound could hide a fault in its soft copies, whose alpha it does not read.
  for (Expected& copy : reference::blur(last, reference::Texels::being_stored)) {
    copy.rules.judged_channels = 3;
    stages.push_back(std::move(copy));
  }
  return stages;
}

}  // namespace

Pass frame_pass() {
  return {.name = "frame",
          .summary = "everything together: rain, then splash, then lens",
          .reads{.frame = true, .depth = true, .pages = true, .shelter = true},
          .chained = true,
          .has_scratch = true,
          .rows{.count = "rain.count",
                .counted = RowAxes::Counted::none,
                .labels{{"usual", {{"splash.age", "9"}, {"splash.duration", "2.5"}}}},
                .headline = true,
                .depth_buffers{{DepthFormat::d32, true}}},
          .implementations = plain_tuned_and_in_place(
              PreparedFrame::preparing<PreparedFrame>({"lens", PreparedFrame::make})),
          .shaders = streak_shaders(kernels::region_shaders,
                                    with_copy_shaders({kernels::extras_shader, "splash_plain", "blur_plain",
                                                       "lens_plain", "splash_blur", "streaks_draw_blur",
                                                       "lens_tuned", "splash_tuned", "blur_tuned"})),
          .parameters = parameters_of<FrameParams>(),
          .workload = chain_workload,
          .particles = [](const Settings& settings) { return with_settings(FrameParams{}, settings).rain; },
          .reference = expect_chain,
          .shown_stage = [](const Settings&) { return 2; }};
}

}  // namespace rainbench
