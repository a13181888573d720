#include "conformance/soak/soak.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "conformance/cross_check.h"
#include "conformance/scenarios/scenario.h"
#include "kernels/headless/headless.h"
#include "passes/harness/host_work.h"
#include "reference/params/names.h"

namespace rainbench::conformance {
namespace {

// Each input has dice of its own, so that it stays the same while a job is shrunk.
Job make_inputs(const Recipe& recipe, Sources& sources) {
  const HostWork work;
  const Pass& pass = *recipe.pass;
  Job job = sources.job(pass, {}, {1, 1}, recipe.format);
  job.settings = recipe.settings;
  job.depth = nullptr;
  job.depth_buffer = recipe.depth_buffer;
  if (Dice dice("frame", recipe.noise); pass.reads.frame)
    job.frame = repeated(*made_frame(recipe.content, patch_size, recipe.format, dice), recipe.size);
  if (Dice dice("depth", recipe.noise); pass.reads.depth && recipe.depth_metres > 0)
    job.depth = repeated(*noise_depth(patch_size, recipe.depth_metres, dice), recipe.size);
  job.shelter = nullptr;
  if (Dice dice("shelter", recipe.noise); recipe.shelter) {
    const ParticleParams params = pass.particles(recipe.settings);
    job.shelter =
        noise_shelter(*recipe.shelter, params.camera[1], params.sight / 4, recipe.noise % 2 * 0.1, dice);
  }
  if (Dice dice("texture", recipe.noise); recipe.texture) {
    if (pass.reads.pages) job.pages = noise_pages(*recipe.texture, recipe.pages, dice);
    if (pass.reads.streaks) job.streaks = noise_streaks(*recipe.texture, dice);
  }
  if (Dice dice("timeline", recipe.noise); pass.reads.timeline) {
    const double seconds = value_of("seconds", pass.parameters(job.settings));
    job.timeline = random_timeline(recipe.timeline_entries, seconds, dice);
  }
  return job;
}

double draw_frame(gpu::Headless& gpu, Prepared& kernel) {
  return gpu.run([&](gpu::Recorder& recorder) { kernel.record(recorder, 0); });
}

std::vector<Output> run_variant(Trial& trial, const Recipe& recipe, const std::string& variant) {
  SharedJob& shared = trial.session().shared;
  if (recipe.margin && variant == recipe.variant && variant != rainbench::to_string(Variant::plain))
    return run_in_corner(trial, *recipe.pass, variant, shared.job, *recipe.margin);
  const std::unique_ptr<Prepared> kernel = recipe.pass->prepare(trial.gpu(), shared.job, variant, 1);
  for (std::uint32_t frame = 0; frame < recipe.frames; ++frame) {
    kernel->poison();
    shared.seconds[variant] = draw_frame(trial.gpu(), *kernel);
  }
  return kernel->read(0, {});
}

// A first frame may be timed with its compilation, and any frame with another program's work. So a suspect
// is timed again, and by its best frame.
void note_if_slow(Trial& trial, const Pass& pass) {
  constexpr double far = 4;
  const double least_seconds = trial.gpu().info().software() ? 0.05 : 0.001;
  const auto is_slow = [&](double tuned, double plain) {
    return tuned > least_seconds && tuned > far * plain;
  };
  const SharedJob& shared = trial.session().shared;
  const std::string plain = rainbench::to_string(Variant::plain);
  if (!shared.seconds.contains(usual_variant) || !shared.seconds.contains(plain) ||
      !is_slow(shared.seconds.at(usual_variant), shared.seconds.at(plain)))
    return;
  const auto best_seconds = [&](const std::string& variant) {
    const std::unique_ptr<Prepared> kernel = pass.prepare(trial.gpu(), shared.job, variant, 1);
    double best = HUGE_VAL;
    for (int frame = 0; frame < 3; ++frame) best = std::min(best, draw_frame(trial.gpu(), *kernel));
    return best;
  };
  const double tuned_seconds = best_seconds(usual_variant);
  const double plain_seconds = best_seconds(plain);
  trial.gpu().take_recorded_replacements();  // nobody judges these frames
  if (is_slow(tuned_seconds, plain_seconds))
    trial.note(
        fmt::format("{}, {:.4g} ms against {:.4g}", slow_note, 1e3 * tuned_seconds, 1e3 * plain_seconds));
}

void judge_recipe(Trial& trial, const Recipe& recipe) {
  Session& session = trial.session();
  Recipe of_any_variant = recipe;
  if (!recipe.margin) of_any_variant.variant.clear();
  if (const std::string key = to_string(of_any_variant); session.shared.key != key) {
    session.shared = {};
    session.shared = {key, make_inputs(recipe, session.sources)};
  }
  const std::array<Lower, 4> lower{nullptr, small_buffers, short_loops,
                                   few_registers};  // in the order of Limits
  const auto limits = lowered(trial.gpu().device(), lower.at(static_cast<std::size_t>(recipe.limits)));
  const auto run = [&](const std::string& variant) { return run_variant(trial, recipe, variant); };
  cross_check(trial, *recipe.pass, recipe.variant, run, recipe.noise);
  if (recipe.variant == usual_variant && recipe.limits == Limits::own) note_if_slow(trial, *recipe.pass);
}

}  // namespace

Case case_of(const Recipe& recipe) {
  return {soak_case(fmt::format("{}/{}", recipe.kernel(), rainbench::to_string(recipe.format))),
          [recipe](Trial& trial) { judge_recipe(trial, recipe); }};
}

}  // namespace rainbench::conformance
