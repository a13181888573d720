#include <fmt/core.h>

#include "passes/catalogue.h"
#include "passes/harness/image_pass.h"

namespace rainbench {
namespace {

EmitterParams emitter_params(const Settings& settings) {
  return kernels::check_emitter(with_settings(EmitterParams{}, settings));
}

class PreparedEmitter : public PreparedFilter<kernels::Emitter, EmitterParams> {
 public:
  using PreparedFilter::PreparedFilter;

  static kernels::Emitter make(const Making& from) {
    if (from.like != nullptr) return {from.setup, from.job.frame->size(), *from.like, from.variant};
    return {from.setup, from.job.frame->size(), from.params, from.variant};
  }

  void change(const Settings& /*settings*/) override {
    throw std::logic_error("an emitter's parameters are fixed");
  }

  std::vector<std::string> notes() override {
    const std::size_t buffers = kernel(0).buffer_count();
    std::vector<std::string> notes = streak_notes(headless, kernel(0).painter(), params.rain);
    if (buffers > 1)
      notes.push_back(fmt::format("split among {} buffers and drawn by the plain scatter", buffers));
    return notes;
  }

  [[nodiscard]] std::uint64_t uploaded_bytes() const override { return kernel(0).uploaded_bytes(); }
};

Workload emitter_workload(const Settings& settings, Extent size, Format format) {
  const ParticleParams rain = emitter_params(settings).rain;
  Workload workload = streak_workload(rain, size, format);
  workload.bytes_read += rain.count * sizeof(kernels::Spawn);
  return workload;
}

std::vector<Expected> expect_emitter(const Job& job, const ReferenceRequest& request) {
  return one_stage(reference::emitter(canvas_of(job, request), depth_of(job), emitter_params(job.settings)));
}

}  // namespace

Pass emitter_pass() {
  return {.name = "emitter",
          .summary = "a rival of the regions: particles that the CPU respawns and uploads each frame",
          .reads{.frame = true, .depth = true},
          .has_scratch = true,
          .rows{.technique = "emitter"},
          .implementations = plain_and_tuned(
              PreparedEmitter::preparing<PreparedEmitter>({"emitter", PreparedEmitter::make})),
          .shaders = streak_shaders(kernels::emitter_shaders, {"emitter_upload"}),
          .parameters = parameters_of<EmitterParams>(),
          .workload = emitter_workload,
          .particles = [](const Settings& settings) { return with_settings(EmitterParams{}, settings).rain; },
          .reference = expect_emitter};
}

}  // namespace rainbench
