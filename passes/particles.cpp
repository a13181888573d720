#include "kernels/particles/billboards.h"
#include "kernels/streaks/extras.h"
#include "passes/catalogue.h"
#include "passes/harness/image_pass.h"

namespace rainbench {
namespace {

class PreparedParticles : public PreparedFilter<kernels::Particles, ParticleParams> {
 public:
  using PreparedFilter::PreparedFilter;

  std::vector<std::string> notes() override { return streak_notes(headless, kernel(0).painter(), params); }
};

// As in an engine, the quads are tested against a depth buffer, and fade by a copy of the depth.
class PreparedBillboards : public PreparedFilter<kernels::Billboards, ParticleParams> {
 public:
  PreparedBillboards(const Kind& kind, gpu::Headless& gpu, Job job, Variant variant, std::size_t set_count,
                     const kernels::Billboards* model)
      : PreparedFilter(kind, gpu, job, variant, set_count, model) {
    if (!job.depth) return;
    job.depth_buffer = job.depth_buffer.value_or(DepthBuffer{});
    range_ = job.depth_buffer->range();
    tested_ = (job.pool ? job.pool : std::make_shared<FramePool>(gpu, job))->depths(job, set_count);
  }

  static Implementation implementation(const std::string& name, const ParticleParams& defaults) {
    const auto make = [](const Making& from) { return kernels::Billboards(from.setup); };
    return {billboards_variant, [prepare = preparing<PreparedBillboards>({name, make, defaults})](
                                    gpu::Headless& gpu, Job job, std::size_t set_count) {
              kernels::Billboards::pipeline(gpu.device(),
                                            job.format);  // refuses before anything is allocated
              job.in_place = true;
              return prepare(gpu, job, Variant::tuned, set_count);
            }};
  }

  void record(gpu::Recorder& recorder, std::size_t set) override {
    std::optional<kernels::TestedDepth> tested;
    if (!tested_.empty()) tested = {tested_.at(set)->view(), range_};
    kernel(set).record(recorder, frames(set), sets.depth(set), params, sets.shelter(), tested);
  }

 private:
  FramePool::Images tested_;
  DepthRange range_;
};

Pass particle_pass(const std::string& name, const std::string& summary, const ParticleParams& defaults,
                   const std::string& technique = "", const std::vector<DepthBuffer>& depth_rows = {}) {
  const auto make = [](const PreparedParticles::Making& from) {
    return kernels::Particles(from.setup, from.job.frame->size(), from.params, from.variant);
  };
  std::vector<Implementation> implementations =
      plain_tuned_and_in_place(PreparedParticles::preparing<PreparedParticles>({name, make, defaults}));
  implementations.push_back(PreparedBillboards::implementation(name, defaults));
  return {
      .name = name,
      .summary = summary,
      .reads{.frame = true, .depth = true, .shelter = true},
      .has_scratch = true,
      .rows{.technique = technique, .depth_buffers = depth_rows, .weathers = !technique.empty()},
      .implementations = implementations,
      .shaders = streak_shaders(
          kernels::region_shaders,
          {kernels::extras_shader, kernels::billboards_vertex_shader, kernels::billboards_fragment_shader}),
      .parameters = parameters_of(defaults),
      .workload =
          [=](const Settings& settings, Extent size, Format format) {
            return streak_workload(with_settings(defaults, settings), size, format);
          },
      .particles = [=](const Settings& settings) { return with_settings(defaults, settings); },
      .reference =
          [=](const Job& job, const ReferenceRequest& request) {
            return one_stage(reference::particles(canvas_of(job, request), depth_of(job),
                                                  with_settings(defaults, job.settings), job.shelter.get()));
          }};
}

}  // namespace

Pass rain_pass() {
  return particle_pass("rain", "slanted streaks, in regions that follow the camera", {}, "regions",
                       {{DepthFormat::d32, true}, {DepthFormat::d24, false}, {DepthFormat::d16, false}});
}

Pass snow_pass() {
  return particle_pass("snow", "drifting flakes, in regions that follow the camera", snow_params());
}

}  // namespace rainbench
