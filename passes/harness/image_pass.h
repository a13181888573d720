#pragma once

#include <optional>

#include "kernels/copy/copy.h"
#include "passes/harness/filler.h"
#include "passes/harness/frame_pool.h"
#include "passes/harness/pass.h"
#include "passes/harness/transfer.h"
#include "reference/params/settings.h"
#include "reference/picture.h"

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

inline reference::Canvas canvas_of(const Job& job, const ReferenceRequest& request) {
  return {*job.frame, job.format, request.precision, request.sample};
}

inline reference::SceneDepth depth_of(const Job& job) { return {job.depth.get(), job.depth_buffer}; }

std::vector<Expected> one_stage(Expected expected);

// Reads a frame and writes one.
Workload frame_workload(const Settings& settings, Extent size, Format format);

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
};

// A kernel with one output image. A pass adds its kernel and record().
class PreparedImage : public Prepared {
 public:
  PreparedImage(std::string stage, gpu::Headless& gpu, const Job& job, std::size_t set_count)
      : headless(gpu), format(job.format), sets(gpu, job, set_count), stage_(std::move(stage)) {}

  void poison() override;
  std::vector<Output> read(std::size_t set, RowSample sample) override;

 protected:
  gpu::Headless& headless;
  Format format;
  FrameSets sets;

 private:
  std::string stage_;
};

// For a kernel that takes a frame, perhaps its depth, and its parameters. One with scratch memory is made
// once for each set, so that a cold row finds that cold too.
template <class Kernel, class Params>
class PreparedFilter : public PreparedImage {
 public:
  // `make` takes the set-up's recorder, the parameters, and the first kernel once there is one.
  template <class Make>
  PreparedFilter(std::string stage, gpu::Headless& gpu, const Job& job, std::size_t set_count, Make make,
                 const Params& defaults = {})
      : PreparedImage(std::move(stage), gpu, job, set_count),
        params(sets.with_depth_range(with_settings(defaults, job.settings))),
        in_place(job.in_place),
        defaults_(sets.with_depth_range(defaults)) {
    const std::size_t count = has_scratch ? set_count : 1;
    gpu.run([&](gpu::Recorder& setup) {
      while (kernels_.size() < count)
        kernels_.push_back(make(setup, params, kernels_.empty() ? nullptr : &kernel(0)));
    });
  }

  void record(gpu::Recorder& recorder, std::size_t set) override {
    const kernels::Frames given = frames(set);
    if constexpr (requires { kernel(set).record(recorder, given, params); }) {
      kernel(set).record(recorder, given, params);
    } else if constexpr (requires { kernel(set).record(recorder, given, sets.depth(set)); }) {
      kernel(set).record(recorder, given, sets.depth(set));
    } else {
      kernel(set).record(recorder, given, sets.depth(set), params);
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

  void change(const Settings& settings) override { params = with_settings(defaults_, settings); }

  void poison() override {
    PreparedImage::poison();
    if constexpr (has_scratch) {
      headless.run([&](gpu::Recorder& recorder) {
        for (const Kernel& each : kernels_) poison_scratch(recorder, each);
      });
    }
    rewind();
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

  Params params;
  bool in_place;

 private:
  static constexpr bool has_scratch =
      requires(gpu::Recorder& recorder, const Kernel& each) { poison_scratch(recorder, each); };

  Params defaults_;
  std::vector<Kernel> kernels_;
};

// For plain_and_tuned(), of a class whose constructor takes the same arguments.
template <class Kind>
std::unique_ptr<Prepared> prepare_as(gpu::Headless& gpu, const Job& job, Variant variant, std::size_t sets) {
  return std::make_unique<Kind>(gpu, job, variant, sets);
}

}  // namespace rainbench
