#pragma once

#include <optional>

#include "passes/harness/filler.h"
#include "passes/harness/frame_pool.h"
#include "passes/harness/pass.h"
#include "passes/harness/transfer.h"
#include "reference/answers.h"
#include "support/lists.h"

// What the descriptions of image passes share.
namespace rainbench {

// Pass::parameters for a parameter struct.
template <class Params>
auto parameters_of(Params defaults = {}) {
  return [defaults](const Settings& settings) {
    Params params = with_settings(defaults, settings);
    return describe(fields(params));
  };
}

inline reference::SceneDepth depth_of(const Job& job) { return {job.depth.get(), job.depth_buffer}; }

inline reference::Canvas canvas_of(const Job& job, const ReferenceRequest& request) {
  return {*job.frame, job.format, request.precision, request.sample, request.take_band};
}

inline std::vector<kernels::PageTexels> texels_of(const FlipBook& pages) {
  return mapped(pages, [](const NormalPage& page) { return page.texels(); });
}

// Without the copy that a list in braces would make.
template <class Stage>
std::vector<Stage> one_stage(Stage stage) {
  std::vector<Stage> stages;
  stages.push_back(std::move(stage));
  return stages;
}

// Reads a frame and writes one.
Workload frame_workload(const Settings& settings, Extent size, Format format);

// These three are for the passes that draw particles. The first throws InputError for too large a draw.
Workload streak_workload(const ParticleParams& params, Extent size, Format format);
std::vector<std::string> streak_notes(gpu::Headless& gpu, const kernels::StreakPainter& painter,
                                      const ParticleParams& params);
std::vector<std::string> streak_shaders(const kernels::StreakShaders& own,
                                        std::vector<std::string> more = {});

// Copies of a job's frame and depth on the device, each with an output unless the kernel has its own.
class FrameSets {
 public:
  FrameSets(gpu::Headless& gpu, const Job& job, std::size_t sets, bool with_outputs = true);

  [[nodiscard]] gpu::ImageView input(std::size_t set) const { return inputs_.at(set)->view(); }
  [[nodiscard]] kernels::Frames frames(std::size_t set) const {
    return {input(set), outputs_.at(set)->view(), drawn_};
  }
  [[nodiscard]] std::optional<Extent> drawn() const { return drawn_; }
  [[nodiscard]] const gpu::Image& input_image(std::size_t set) const { return *inputs_.at(set); }
  [[nodiscard]] kernels::Depth depth(std::size_t set) const;
  [[nodiscard]] std::optional<kernels::Shelter> shelter() const;
  [[nodiscard]] const FramePool::Images& outputs() const { return outputs_; }

  // Tells a pass that draws particles how its depth is stored.
  template <class Params>
  [[nodiscard]] Params with_depth_range(Params params) const {
    if constexpr (requires { params.depth_range; }) params.depth_range = depth_range_;
    if constexpr (requires { params.rain.depth_range; }) params.rain.depth_range = depth_range_;
    return params;
  }

 private:
  std::optional<Extent> drawn_;
  std::optional<DepthRange> depth_range_;
  FramePool::Images inputs_;
  FramePool::Images depths_;
  FramePool::Images outputs_;
  std::optional<gpu::Image> shelter_;  // shared by the sets, as textures are
};

// For a kernel that takes a frame, perhaps its depth, and its parameters. One with scratch memory is made
// once for each set, so that a cold row finds that cold too.
template <class Kernel, class Params>
class PreparedFilter : public Prepared {
 public:
  // What a kernel is made from. It may share or copy what is slow to make from `like`, if there is one.
  struct Making {
    gpu::Recorder& setup;
    const Job& job;
    Variant variant;
    const Params& params;
    const Kernel* like;
  };
  struct Kind {
    std::string stage;
    Kernel (*make)(const Making&);
    Params defaults{};
    std::function<std::unique_ptr<Prepared>(const Kind&, gpu::Headless&, const Job&, Variant, std::size_t,
                                            const Kernel*)>
        construct;
  };

  // For plain_and_tuned(). `Self` is this class or one that adds to it.
  template <class Self = PreparedFilter>
  static PrepareVariant preparing(Kind kind) {
    kind.construct = [](auto&&... arguments) { return std::make_unique<Self>(arguments...); };
    return [kind](auto&&... arguments) { return kind.construct(kind, arguments..., nullptr); };
  }

  PreparedFilter(const Kind& kind, gpu::Headless& gpu, const Job& job, Variant variant, std::size_t set_count,
                 const Kernel* model)
      : headless(gpu),
        format(job.format),
        sets(gpu, job, set_count),
        params(sets.with_depth_range(with_settings(kind.defaults, job.settings))),
        in_place(job.in_place),
        kind_(kind),
        variant_(variant) {
    gpu.run([&](gpu::Recorder& setup) {
      while (kernels_.size() < (has_scratch ? set_count : 1))
        kernels_.push_back(kind.make({setup, job, variant, params, kernels_.empty() ? model : &kernel(0)}));
    });
  }

  void record(gpu::Recorder& recorder, std::size_t set) override {
    const kernels::Frames given = frames(set);
    if constexpr (requires { kernel(set).record(recorder, given, params); }) {
      kernel(set).record(recorder, given, params);
    } else if constexpr (requires { kernel(set).record(recorder, given, sets.depth(set)); }) {
      kernel(set).record(recorder, given, sets.depth(set));
    } else {
      kernel(set).record(recorder, given, sets.depth(set), params, sets.shelter());
    }
  }

  void rewind() override {
    if (!in_place) return;
    const Filler& filler = Filler::of(headless, gpu::to_vulkan(format));
    headless.run([&](gpu::Recorder& recorder) {
      for (std::size_t set = 0; set < sets.outputs().size(); ++set)
        filler.refill(recorder, sets.input(set), overwritten(set));
    });
  }

  [[nodiscard]] bool overwrites_input() const override { return in_place; }

  void change(const Settings& settings) override {
    params = sets.with_depth_range(with_settings(kind_.defaults, settings));
  }

  void poison() override {
    headless.run([&](gpu::Recorder& recorder) {
      for (const auto& output : sets.outputs()) poison_image(recorder, *output, format);
      if constexpr (has_scratch) {
        for (const Kernel& each : kernels_) poison_scratch(recorder, each);
      }
    });
    rewind();
  }

  std::vector<Output> read(std::size_t set, RowSample sample) override {
    return one_stage(read_image(headless, kind_.stage, *sets.outputs().at(set), format, sample));
  }

  [[nodiscard]] std::unique_ptr<Prepared> twin(const Job& job, std::size_t set_count) const override {
    Job alike = job;
    alike.in_place = in_place;
    return kind_.construct(kind_, headless, alike, variant_, set_count, &kernel(0));
  }

 protected:
  [[nodiscard]] const Kernel& kernel(std::size_t set) const { return kernels_[set % kernels_.size()]; }

  // The image that holds the frame when work in place begins.
  [[nodiscard]] virtual gpu::ImageView overwritten(std::size_t set) const { return sets.frames(set).output; }

  [[nodiscard]] kernels::Frames frames(std::size_t set) const {
    kernels::Frames given = sets.frames(set);
    if (in_place) given.input = overwritten(set);
    return given;
  }

  gpu::Headless& headless;
  Format format;
  FrameSets sets;
  Params params;
  bool in_place;

 private:
  static constexpr bool has_scratch =
      requires(gpu::Recorder& recorder, const Kernel& each) { poison_scratch(recorder, each); };

  Kind kind_;
  Variant variant_;
  std::vector<Kernel> kernels_;
};

}  // namespace rainbench
