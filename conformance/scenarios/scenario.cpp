#include "conformance/scenarios/scenario.h"

#include <fmt/core.h>

#include <algorithm>

#include "conformance/cross_check.h"
#include "kernels/gpu/errors.h"
#include "kernels/headless/headless.h"
#include "passes/harness/host_work.h"
#include "passes/harness/verify.h"
#include "reference/params/names.h"

namespace rainbench::conformance {
namespace {

// A reference holds 48 bytes a pixel, so frames beyond 4K are judged on as many pixels as 4K has.
constexpr std::size_t most_judged_pixels = std::size_t{3840} * 2160;
constexpr std::size_t costly_scene_pixels = std::size_t{1280} * 720;

struct Subject {
  const Pass* pass;
  Scenario scenario;
  Format format;

  [[nodiscard]] std::string name(std::string_view variant) const {
    const std::string size = scenario.random ? "any" : to_string(scenario.size);
    const std::string frame = pass->writes_image() ? fmt::format("{}/{}/", size, to_string(format)) : "";
    return fmt::format("{}/{}/{}{}", pass->name, variant, frame, scenario.label);
  }
};

void replace_content(Job& job, const Scenario& scenario, Dice& dice) {
  const bool patched = scenario.large || scenario.judged_rows;
  const Extent size = patched ? patch_size : scenario.size;
  job.frame = made_frame(scenario.content, size, job.format, dice);
  job.shelter = nullptr;
  job.depth = scenario.content == Content::open ? nullptr : noise_depth(size, 20, dice);
  if (!patched) return;
  job.frame = repeated(*job.frame, scenario.size);
  if (job.depth) job.depth = repeated(*job.depth, scenario.size);
}

Job job_of(const Subject& subject, Session& session) {
  const HostWork work;
  const auto& [pass, scenario, format] = subject;
  Dice dice(subject.name(""), scenario.random ? session.options.seed : 0);
  if (scenario.random) return random_job(pass->model(), format, dice, pass->reads);

  // The sources would generate a scene only for it to be replaced, so they are asked for a small one.
  const bool own_content = pass->reads.frame && scenario.content != Content::scene;
  Job job = session.sources.job(*pass, {}, own_content ? Extent{1, 1} : scenario.size, format);
  job.settings = parse_settings(scenario.settings);
  if (own_content) replace_content(job, scenario, dice);
  if (scenario.adjust) scenario.adjust(job, dice);
  return job;
}

RowSample rows_to_judge(const Scenario& scenario, const Job& job, std::uint32_t seed) {
  if (scenario.judged_rows) return {*scenario.judged_rows, seed};
  if (!job.frame || job.frame->size().pixels() <= most_judged_pixels) return {};
  return {static_cast<std::uint32_t>(most_judged_pixels / job.frame->width()), seed};
}

void compare_changing_frames(Trial& trial, const Subject& subject, const std::string& variant) {
  const Pass& pass = *subject.pass;
  Job job = job_of(subject, trial.session());
  const auto limits = lowered(trial.gpu().device(), subject.scenario.lower_limits);
  const std::unique_ptr<Prepared> kernel = pass.prepare(trial.gpu(), job, variant, 1);
  std::vector<std::string> frames = subject.scenario.later;
  frames.insert(frames.begin(), subject.scenario.settings);
  for (const std::string& settings : frames) {
    if (trial.result().status == reports::Status::fail) return;  // so the last note is of the wrong frame
    trial.note(settings);
    kernel->change(job.settings = parse_settings(settings));
    const KernelRun run = run_kernel(trial.gpu(), *kernel);
    for (const std::string& note : run.notes) trial.note(note);
    trial.expect_reference(
        pass, job, pass.reference(job, {precision_of(trial.gpu(), variant), {}, &run.outputs}), run.outputs);
  }
}

void compare_with_reference(Trial& trial, const Subject& subject, const std::string& variant) {
  const Pass& pass = *subject.pass;
  Session& session = trial.session();
  SharedJob& shared = session.shared;
  if (const std::string key = subject.name(""); shared.key != key) {
    shared = {};
    shared = {key, job_of(subject, session), {}};
  }
  const Job& job = shared.job;
  if (subject.scenario.random && job.frame) trial.note("size " + to_string(job.frame->size()));
  if (!job.settings.empty()) trial.note(settings_text(job.settings));

  if (subject.scenario.large) {
    const auto run = [&](const std::string& each) { return trial.run(pass, job, each); };
    cross_check(trial, pass, variant, run, session.options.seed);
    return;
  }
  const RowSample sample = rows_to_judge(subject.scenario, job, session.options.seed);
  if (sample.at_most != RowSample{}.at_most) trial.note(fmt::format("judged on {} rows", sample.at_most));
  const auto limits = lowered(trial.gpu().device(), subject.scenario.lower_limits);
  std::vector<Output> actual = trial.run(pass, job, variant, sample);
  const HostWork work;
  const Precision precision = precision_of(trial.gpu(), variant);
  if (!shared.expected || shared.blended != precision.blended ||
      (pass.chained && !std::ranges::equal(actual, shared.fed, {}, &Output::values, &Output::values))) {
    shared.expected.reset();
    shared.fed.clear();
    shared.blended = precision.blended;
    shared.expected = pass.reference(job, {precision, sample, &actual});
  }
  trial.expect_reference(pass, job, *shared.expected, actual);
  if (pass.chained) shared.fed = std::move(actual);
}

void compare(Trial& trial, const Subject& subject, const std::string& variant) {
  const std::optional<std::uint32_t> loop_limit = trial.gpu().info().limits.loop_iterations;
  if (subject.scenario.long_loops && loop_limit)
    throw gpu::Unsupported(fmt::format("this device ends a shader's loops after {} turns", *loop_limit));
  (subject.scenario.later.empty() ? compare_with_reference : compare_changing_frames)(trial, subject,
                                                                                      variant);
}

// Billboards have no tiles and split no work. Their bounds need a reference of their own, which for the full
// suite's scenes takes seconds.
bool suits_billboards(const Scenario& scenario) {
  return !scenario.aims_at_tuned && !scenario.lower_limits &&
         (scenario.suite == Suite::quick || scenario.content != Content::scene);
}

std::vector<Format> chosen_formats(const Pass& pass, const Scenario& scenario, const SuiteOptions& options) {
  if (!pass.writes_image()) return {Format::rgba16f};
  std::vector<Format> formats = scenario.formats;
  std::erase_if(formats, [&](Format format) { return !options.selects(format); });
  return formats;
}

std::vector<Subject> subjects_of(const SuiteOptions& options, const Sources& sources) {
  std::vector<Subject> subjects;
  for (const Pass& pass : all_passes()) {
    Scenarios list = generic_scenarios(pass, options, sources);
    for (const auto group : {screen_scenarios, particle_scenarios, engine_view_scenarios, wetness_scenarios})
      extend(list, group(pass.model().name));
    for (const auto group : {boundary_scenarios, field_limit_scenarios, remainder_scenarios}) {
      for (const Scenario& scenario : group(pass.name)) list.emplace_back(scenario).aims_at_tuned = true;
    }
    extend(list, shelter_scenarios(pass));
    extend(list, real_scale_scenarios(pass));
    for (const Scenario& scenario : suited_to(pass, list)) {
      if (scenario.suite > options.suite) continue;
      for (const Format format : chosen_formats(pass, scenario, options))
        subjects.push_back({&pass, scenario, format});
    }
  }
  // Large scenes come last, and together, so that each is generated once. After them come the largest jobs,
  // which take seconds: workers also start from the end, so none is left with those while the others idle.
  const auto turn = [](const Subject& subject) {
    if (subject.scenario.judged_rows && subject.scenario.suite == Suite::full)
      return std::pair(std::size_t{SIZE_MAX}, Format::rgba16f);
    const std::size_t pixels = subject.scenario.size.pixels();
    const bool costly = subject.scenario.content == Content::scene && pixels >= costly_scene_pixels;
    return costly ? std::pair(pixels, subject.format) : std::pair(std::size_t{0}, Format::rgba16f);
  };
  std::ranges::stable_sort(subjects, {}, turn);
  return subjects;
}

}  // namespace

void add_reference_cases(Cases& cases, const SuiteOptions& options, const Sources& sources) {
  for (const Subject& subject : subjects_of(options, sources)) {
    for (const std::string& variant : options.variants_of(*subject.pass)) {
      const bool tuned = variant == usual_variant || variant == in_place_variant;
      if (subject.scenario.aims_at_tuned && !tuned && options.suite == Suite::quick) continue;
      if (subject.scenario.judged_rows && variant != usual_variant) continue;
      if (variant == billboards_variant && !suits_billboards(subject.scenario)) continue;
      // A replacement shader need not work in place, nor a device draw, unless the variant is asked for by
      // name.
      const bool optional = variant == in_place_variant || variant == billboards_variant;
      const bool requested = subject.scenario.requested && (!optional || !options.variants.empty());
      cases.push_back({subject.name(variant),
                       [subject, variant, requested](Trial& trial) {
                         trial.result().requested = requested;
                         compare(trial, subject, variant);
                       },
                       subject.pass, subject.name(""), subject.scenario.label == "input"});
    }
  }
}

}  // namespace rainbench::conformance
