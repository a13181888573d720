#include "passes/own/run/prepare.h"

#include <fmt/core.h>

#include "kernels/gpu/recorder_state.h"
#include "passes/harness/transfer.h"
#include "passes/harness/verify.h"
#include "passes/own/run/images.h"
#include "passes/own/run/pipelines.h"
#include "passes/own/values.h"

namespace rainbench::own {
namespace {

struct BoundStep {
  const Step* step;
  const gpu::Pipeline* pipeline;
  std::vector<gpu::Buffer> uniforms;
  std::vector<std::byte> push;
  std::vector<std::vector<gpu::Binding>> bindings;  // of each set
};

std::vector<BoundStep> compile_steps(gpu::Headless& gpu, const Program& program, Format format) {
  std::vector<BoundStep> steps;
  steps.reserve(program.steps.size());
  for (const Step& step : program.steps)
    steps.push_back({&step, &compile_step(gpu.logical(), program, step, format)});
  return steps;
}

class PreparedProgram : public Prepared {
 public:
  // The steps come first, since one that the device cannot take says why.
  PreparedProgram(gpu::Headless& gpu, const Program& program, const Job& job, std::size_t sets)
      : gpu_(&gpu),
        program_(&program),
        job_(job),
        steps_(compile_steps(gpu, program, job.format)),
        images_(gpu, program, job, sets) {
    for (BoundStep& step : steps_) bind(step, sets);
    PreparedProgram::change(job.settings);
    images_.rewind();
  }

  void record(gpu::Recorder& recorder, std::size_t set) override {
    images_.record_blur(recorder, set);
    for (const BoundStep& bound : steps_) {
      for (const std::string& name : bound.step->chains) images_.record_levels(recorder, name, set);
      const gpu::ImageView target = images_.view(bound.step->target, set);
      if (bound.step->interface.draws) {
        recorder.state().draw(*bound.pipeline, bound.bindings[set], bound.push, target);
      } else {
        recorder.dispatch(*bound.pipeline, bound.bindings[set], bound.push, gpu::each_pixel(target.size));
      }
    }
  }

  void change(const Settings& settings) override {
    job_.settings = settings;
    const KnownValues known(*program_, settings, Shapes::of(job_));
    gpu_->run([&](gpu::Recorder& setup) {
      for (BoundStep& bound : steps_) {
        auto uniform = bound.uniforms.begin();
        for (const FilledBlock& block : bound.step->blocks) {
          if (block.slot) setup.upload(*uniform++, known.fill(block, *bound.step));
          if (!block.slot) bound.push = known.fill(block, *bound.step);
        }
      }
    });
  }

  void poison() override {
    gpu_->run([&](gpu::Recorder& recorder) { images_.poison(recorder); });
    rewind();
  }

  void rewind() override { images_.rewind(); }
  [[nodiscard]] bool overwrites_input() const override { return program_->works_in_place(); }

  std::vector<Output> read(std::size_t set, RowSample sample) override {
    std::vector<Output> outputs;
    for (const std::string& name : program_->outputs)
      outputs.push_back(read_image(*gpu_, name, images_.image(name, set), job_.format,
                                   judged_by_ours() ? sample : RowSample{}));
    if (judged_by_ours()) return outputs;
    gpu_->run([&](gpu::Recorder& recorder) { images_.zero(recorder, set); });
    rewind();
    gpu_->run([&](gpu::Recorder& recorder) { record(recorder, set); });
    outputs.push_back(read_image(*gpu_, "output", images_.image("output", set), job_.format, {}));
    if (!program_->reference) return outputs;
    // Made only now, so that a row counts none of its memory.
    Job job = job_;
    job.settings = settings_of_reference(*program_, job_.settings);
    PreparedProgram reference(*gpu_, *program_->reference, job, 1);
    for (Output& output : run_kernel(*gpu_, reference).outputs) outputs.push_back(std::move(output));
    return outputs;
  }

 private:
  [[nodiscard]] bool judged_by_ours() const {
    return program_->implements != nullptr && !program_->is_reference;
  }

  [[nodiscard]] gpu::Binding binding_of(const BoundResource& bound, std::size_t set) const {
    if (bound.kind == Kind::sampler) return {.kind = bound.kind, .sampling = bound.sampling};
    const gpu::ImageView image = images_.view(bound.image, set, bound.with_levels);
    if (bound.kind == Kind::storage_image) return gpu::storage(image);
    if (bound.filtered && gpu::filters(bound.sampling) &&
        !gpu_->device().offers(image.format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
      throw gpu::Unsupported(
          fmt::format(R"(the device cannot filter '{0}': bind "{0} nearest-clamp")", bound.image));
    return {.kind = bound.kind,
            .image = image.view,
            .sampling = bound.filtered ? bound.sampling : gpu::Sampling::fetched};
  }

  void bind(BoundStep& bound, std::size_t sets) {
    for (const FilledBlock& block : bound.step->blocks) {
      if (block.slot)
        bound.uniforms.emplace_back(gpu_->device(), block.bytes, gpu::Memory::device,
                                    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    }
    for (std::size_t set = 0; set < sets; ++set) {
      std::vector<gpu::Binding>& bindings = bound.bindings.emplace_back();
      for (const BoundResource& each : bound.step->resources) bindings.push_back(binding_of(each, set));
      for (const gpu::Buffer& buffer : bound.uniforms) bindings.push_back(gpu::uniform(buffer));
    }
  }

  gpu::Headless* gpu_;
  const Program* program_;
  Job job_;
  std::vector<BoundStep> steps_;
  ProgramImages images_;
};

}  // namespace

std::unique_ptr<Prepared> prepare_program(gpu::Headless& gpu, const Program& program, const Job& job,
                                          std::size_t sets) {
  return std::make_unique<PreparedProgram>(gpu, program, job, sets);
}

}  // namespace rainbench::own
