// A cut-down shader changes no memory, so it runs just before the real one, in a frame that goes on as usual.
// It thus finds the real one's inputs, lists, indirect counts and caches.
#include "bench/explain/explain.h"

#include <algorithm>

#include "bench/explain/cut.h"
#include "bench/timing/sampler.h"
#include "support/lists.h"

namespace rainbench::bench {
namespace {

using reports::Explanation;
using Launch = gpu::Recorder::State::Launch;
using Bindings = std::span<const gpu::Binding>;

// A binding that has no more texels or words than this, in all sets together, stays in any GPU's cache.
constexpr std::uint64_t most_cached_items = 1U << 16;
// One of this many is too small a part of the traffic to stand in the way of a verdict.
constexpr std::uint64_t most_minor_items = 1U << 18;
constexpr std::size_t most_frames = 48, timed_rounds = 5;

struct Experiment {
  std::optional<Cut> cut;
  std::optional<double> Explanation::* time;
};
constexpr std::array<Experiment, 5> experiments{{{std::nullopt, &Explanation::whole},
                                                 {Cut::work, &Explanation::launch},
                                                 {Cut::stores, &Explanation::no_stores},
                                                 {Cut::memory, &Explanation::free_memory},
                                                 {Cut::reads, &Explanation::no_reads}}};

struct Subject {
  reports::Stage* stage = nullptr;
  std::size_t dispatches = 0;  // in a frame
  // The items of each image or buffer that is ever bound in a place.
  std::map<std::uint32_t, std::map<std::pair<VkImageView, VkBuffer>, std::uint64_t>> resources;
  Bound bound;
  Kept kept = Kept::nothing;
  // Nothing waits for the real one, so it is left out, and no cut pays for writing its stores back.
  bool dispensable = false;
  std::map<Cut, gpu::Pipeline> pipelines;
  std::map<std::optional<Cut>, std::vector<double>> times;

  [[nodiscard]] std::uint64_t items_in(std::uint32_t place) const {
    std::uint64_t items = 0;
    for (const auto& resource : resources.at(place)) items += resource.second;
    return items;
  }
};

void note_bindings(Subject& subject, const gpu::Shader& shader, Bindings bindings) {
  for (const auto& [place, declared] : shader.bindings) {
    const gpu::Binding& given = bindings[place];
    subject.resources[place][{given.image, given.buffer.buffer}] =
        given.size.pixels() + given.buffer.range / sizeof(std::uint32_t);
    if (given.sampling != gpu::Sampling::repeating && given.sampling != gpu::Sampling::fetched_repeating &&
        given.sampling != gpu::Sampling::trilinear_repeating)
      continue;
    // A sampler of its own may serve any texture.
    for (const auto& [other, kind] : shader.bindings) {
      if (other == place ||
          (declared.kind == gpu::BindingKind::sampler && kind.kind == gpu::BindingKind::texture))
        subject.bound.repeating.insert(other);
    }
  }
}

// The same as after any dispatch, since one that names more accesses takes microseconds longer.
void barrier_after(gpu::Recorder& recorder, bool draw) {
  const VkPipelineStageFlags stages =
      draw ? VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT : VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  const VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | (draw ? VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT : 0);
  const VkAccessFlags reads = VK_ACCESS_SHADER_READ_BIT | (draw ? VK_ACCESS_COLOR_ATTACHMENT_READ_BIT : 0);
  recorder.state().barrier(stages, writes, stages, writes | reads);
}

class Laboratory {
 public:
  Laboratory(gpu::Headless& gpu, LiveRow& live)
      : gpu_(&gpu), kernel_(live.kernel.get()), plan_(live.timer->plan()) {
    plan_.repeats = std::min(plan_.repeats, most_frames);
    // This batch is never submitted. Its shaders come in the order of the stages.
    gpu.record([&](gpu::Recorder& recorder) {
      for (std::size_t set = 0; set < plan_.sets; ++set) {
        recorder.state().launcher = [&](const gpu::Pipeline& real, Bindings bindings, const Launch&) {
          Subject& subject = subjects_[&real];
          if (subject.stage == nullptr) subject.stage = &live.row.stages.at(subjects_.size() - 1);
          subject.dispatches += set == 0 ? 1 : 0;
          dispatches_ += set == 0 ? 1 : 0;
          note_bindings(subject, real.shader(), bindings);
          last_ = &subject;
        };
        kernel_->record(recorder, set);
      }
    });
  }

  void explain(const std::function<void()>& alive, const std::function<void()>& await_full_speed) {
    for (auto& [real, subject] : subjects_) {
      alive();
      prepare(*real, subject);
    }
    await_full_speed();
    time_fixed_costs();
    // In turns, so that a drift of the clock meets all alike. Some drivers compile in the first.
    for (std::size_t round = 0; round <= timed_rounds; ++round) {
      for (const Experiment& experiment : experiments) {
        alive();
        run(experiment.cut, round > 0);
      }
    }
    for (auto& [real, subject] : subjects_) conclude(subject);
  }

 private:
  void conclude(Subject& subject) const {
    Explanation& result = *subject.stage->explanation;
    result.dispatch = static_cast<double>(subject.dispatches) * dispatch_us_;
    double scatter = 0;
    for (const auto& [cut, time] : experiments) {
      if (!subject.times.contains(cut)) continue;
      std::vector<double>& times = subject.times[cut];
      std::ranges::sort(times);
      result.*time = median(times);
      scatter = std::max(scatter, times[3 * times.size() / 4] - times.front());
    }
    const double margin = 0.2 * subject.times[std::nullopt].front() + result.dispatch;
    const char* doubt = nullptr;
    if (scatter > margin) {
      doubt = "its times scatter, as when another program uses the device";
    } else if (std::max({result.launch, result.free_memory, result.no_reads}) > *result.whole + margin ||
               (result.no_reads && result.launch > *result.no_reads + margin)) {
      doubt = "taking a cost away made it slower";
    } else {
      subject.stage->bound_by = bound_by(result, subject.kept);
    }
    if (doubt != nullptr && result.obstacle.empty()) result.obstacle = doubt;
  }

  void prepare(const gpu::Pipeline& real, Subject& subject) const {
    Explanation& result = subject.stage->explanation.emplace();
    for (const auto& [place, binding] : real.shader().bindings) {
      if (subject.items_in(place) <= most_cached_items) subject.bound.cached.insert(place);
    }
    try {
      if (real.info().drawing.mesh) throw Obstacle("it draws vertices of its own, whose cost no cut removes");
      for (const Cut cut : {Cut::work, Cut::stores, Cut::memory, Cut::reads}) {
        gpu::PipelineInfo info = real.info();
        info.shader.spirv = cut_down(real.shader(), cut, subject.bound);
        subject.pipelines.try_emplace(cut, gpu_->device(), std::move(info));
      }
      own::Module module(real.shader().spirv);
      const Survey survey = survey_of(module, real.shader());
      for (const Read& read : survey.reads) {
        for (const std::uint32_t place : read.steers ? read.places : std::set<std::uint32_t>()) {
          const gpu::ShaderBinding& binding = real.shader().bindings.at(place);
          result.kept.insert(binding.name.empty() ? "binding " + binding.slot.text() : binding.name);
          subject.kept =
              std::max(subject.kept, subject.items_in(place) <= most_minor_items ? Kept::small : Kept::large);
        }
      }
      subject.dispensable = &subject == last_ && subject.dispatches == 1 &&
                            std::ranges::all_of(survey.stores, [](const auto& store) {
                              return store->op == spv::OpImageWrite;
                            });
    } catch (const Obstacle& obstacle) {
      result.obstacle = obstacle.what();
    }
  }

  // One batch, with every stage that has this cut between two timestamps. A frame of one dispatch needs them
  // only at the ends, as its row has them.
  void run(std::optional<Cut> cut, bool counts) {
    const bool alone = dispatches_ == 1 && last_->dispensable;
    gpu::Timestamps timestamps(gpu_->device(), static_cast<std::uint32_t>(2 * plan_.length() * dispatches_));
    std::vector<std::pair<Subject*, std::size_t>> marked;  // with their steps
    std::size_t step = 0;
    const gpu::Batch batch = gpu_->record([&](gpu::Recorder& recorder) {
      timestamps.reset(recorder);
      recorder.state().launcher = [&](const gpu::Pipeline& real, Bindings, const Launch& launch) {
        Subject& subject = subjects_.at(&real);
        if (cut && !subject.pipelines.contains(*cut)) return launch(real);
        if (!alone || step == plan_.lead_in) {
          marked.emplace_back(&subject, step);
          timestamps.mark(recorder);
        }
        launch(cut ? subject.pipelines.at(*cut) : real);
        if (alone) return;
        barrier_after(recorder, real.shader().draws);
        timestamps.mark(recorder);
        if (cut && !subject.dispensable) launch(real);
      };
      if (kernel_->overwrites_input()) next_set_ = 0;
      for (; step < plan_.length(); ++step) kernel_->record(recorder, next_set_++ % plan_.sets);
      if (alone) timestamps.mark(recorder);
    });
    if (marked.empty()) return;
    kernel_->rewind();
    gpu_->run(batch);
    const std::vector<double> intervals_ns = timestamps.intervals_ns();
    std::map<std::pair<Subject*, std::size_t>, double> sums;
    for (std::size_t i = 0; i < marked.size(); ++i)
      sums[marked[i]] += std::max(intervals_ns[2 * i] / 1000 - mark_us_, 0.0);
    for (const auto& [frame, time] : sums) {
      if (counts && frame.second >= plan_.lead_in)
        frame.first->times[cut].push_back(time / static_cast<double>(alone ? plan_.repeats : 1));
    }
  }

  // Of a dispatch of one invocation and of a timestamp, from stretches of one such dispatch and of several.
  void time_fixed_costs() {
    constexpr std::uint32_t pairs = 15, several = 9;
    const gpu::Pipeline least(gpu_->device(), "ceiling_dispatch", gpu::embedded_spirv("ceiling_dispatch"));
    const gpu::Buffer word(gpu_->device(), sizeof(std::uint32_t));
    gpu::Timestamps timestamps(gpu_->device(), 2 * pairs + 1);
    gpu_->run(gpu_->record([&](gpu::Recorder& recorder) {
      recorder.state().observer = {};
      timestamps.reset(recorder);
      timestamps.mark(recorder);
      for (std::uint32_t stretch = 0; stretch < 2 * pairs; ++stretch) {
        for (std::uint32_t i = 0; i < (stretch % 2 == 0 ? 1 : several); ++i)
          recorder.dispatch(least, {gpu::storage(word)}, gpu::Items{});
        timestamps.mark(recorder);
      }
    }));
    std::array<std::vector<double>, 2> times;
    for (std::size_t i = 0; const double interval_ns : timestamps.intervals_ns())
      times.at(i++ % 2).push_back(interval_ns / 1000);
    // A software device's threads wake when they will, so only its best times can be compared.
    const bool software = gpu_->info().software();
    const auto usual = [&](const std::vector<double>& all) {
      return software ? std::ranges::min(all) : median(all);
    };
    dispatch_us_ = std::clamp((usual(times[1]) - usual(times[0])) / (several - 1), 0.0, usual(times[0]));
    mark_us_ = software ? 0 : usual(times[0]) - dispatch_us_;
  }

  gpu::Headless* gpu_;
  Prepared* kernel_;
  BatchPlan plan_;
  std::map<const gpu::Pipeline*, Subject> subjects_;
  const Subject* last_ = nullptr;
  std::size_t dispatches_ = 0, next_set_ = 0;
  double dispatch_us_ = 0, mark_us_ = 0;
};

}  // namespace

void explain_stages(gpu::Headless& gpu, LiveRow& live, const std::function<void()>& alive,
                    const std::function<void()>& await_full_speed) {
  if (!live.timer->clock_fault()) return Laboratory(gpu, live).explain(alive, await_full_speed);
  live.row.notes.emplace_back("it is not explained, since that needs timestamps that can be trusted");
}

std::optional<std::string> bound_by(const Explanation& times, Kept kept) {
  // A GPU's costs overlap, so one binds if it takes nearly all the time alone, or if much goes with it.
  constexpr double nearly_all = 0.8, much_less = 2.0 / 3;
  if (!times.whole || !times.launch) return std::nullopt;
  const double whole = *times.whole;
  if (*times.launch >= nearly_all * whole || times.dispatch >= whole / 2) return "launch";
  if (!times.free_memory || !times.no_reads) return std::nullopt;
  if (*times.free_memory <= much_less * whole) return "memory";
  if (*times.free_memory < nearly_all * whole)
    return kept == Kept::large ? std::nullopt : std::optional("mixed");
  if (*times.no_reads <= much_less * std::min(whole, *times.free_memory)) return "sampling";
  if (kept != Kept::nothing) return std::nullopt;
  return *times.no_reads >= nearly_all * whole ? "arithmetic" : "mixed";
}

}  // namespace rainbench::bench
