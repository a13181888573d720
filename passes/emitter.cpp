#include "reference/emitter.h"

#include <fmt/core.h>

#include "kernels/emitter/emitter.h"
#include "passes/catalogue.h"
#include "passes/harness/streak_pass.h"

namespace rainbench {
namespace {

EmitterParams emitter_params(const Settings& settings) {
  const EmitterParams params = with_settings(EmitterParams{}, settings);
  return kernels::check_emitter(params);
}

class PreparedEmitter : public PreparedImage {
 public:
  PreparedEmitter(gpu::Headless& gpu, const Job& job, Variant variant, std::size_t set_count,
                  const kernels::Emitter* model = nullptr)
      : PreparedImage("emitter", gpu, job, set_count),
        params_(emitter_params(job.settings)),
        variant_(variant),
        kernel_(set_up(gpu, [&](gpu::Recorder& setup) {
          const Extent size = job.frame->size();
          return model != nullptr ? kernels::Emitter(setup, size, *model, variant)
                                  : kernels::Emitter(setup, size, params_, variant);
        })) {}

  void record(gpu::Recorder& recorder, std::size_t set) override {
    kernel_.record(recorder, sets.frames(set), sets.depth(set));
  }

  std::vector<std::string> notes() override {
    const std::size_t buffers = kernel_.buffer_count();
    std::vector<std::string> notes = streak_notes(headless, kernel_.painter(), params_.rain);
    if (buffers > 1)
      notes.push_back(fmt::format("split among {} buffers and drawn by the plain scatter", buffers));
    return notes;
  }

  [[nodiscard]] std::uint64_t uploaded_bytes() const override { return kernel_.uploaded_bytes(); }

  [[nodiscard]] std::unique_ptr<Prepared> twin(const Job& job, std::size_t set_count) const override {
    return std::make_unique<PreparedEmitter>(headless, job, variant_, set_count, &kernel_);
  }

 private:
  EmitterParams params_;
  Variant variant_;
  kernels::Emitter kernel_;
};

Workload emitter_workload(const Settings& settings, Extent size, Format format) {
  const ParticleParams rain = emitter_params(settings).rain;
  Workload workload = streak_workload(rain, size, format);
  workload.bytes_read += rain.count * sizeof(kernels::Spawn);
  return workload;
}

std::vector<Expected> expect_emitter(const Job& job, const ReferenceRequest& request) {
  return one_stage(
      reference::emitter(canvas_of(job, request), job.depth.get(), emitter_params(job.settings)));
}

}  // namespace

Pass emitter_pass() {
  return {.name = "emitter",
          .summary = "a rival of the regions: particles that the CPU respawns and uploads each frame",
          .reads{.frame = true, .depth = true},
          .shaders = streak_shaders("emitter", {"emitter_upload"}),
          .parameters = parameters_of<EmitterParams>(),
          .workload = emitter_workload,
          .reference = expect_emitter,
          .prepare = prepare_as<PreparedEmitter>};
}

}  // namespace rainbench
