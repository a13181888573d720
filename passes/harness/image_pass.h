#pragma once

#include <optional>

#include "kernels/particles/streak_painter.h"
#include "passes/harness/frame_pool.h"
#include "passes/harness/pass.h"
#include "passes/harness/transfer.h"
#include "reference/params/tables.h"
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

std::vector<Expected> one_stage(Expected expected);

// Reads a frame and writes one.
Workload frame_workload(const Settings& settings, Extent size, Format format);

// Copies of a job's frame and depth on the device, each with an output unless the kernel has its own.
class FrameSets {
 public:
  FrameSets(gpu::Headless& gpu, const Job& job, std::size_t sets, bool with_outputs = true);

  [[nodiscard]] gpu::ImageView input(std::size_t set) const { return inputs_.at(set)->view(); }
  [[nodiscard]] kernels::Frames frames(std::size_t set) const {
    return {input(set), outputs_.at(set)->view()};
  }
  [[nodiscard]] kernels::Depth depth(std::size_t set) const;
  [[nodiscard]] const FramePool::Images& outputs() const { return outputs_; }

 private:
  FramePool::Images inputs_;
  FramePool::Images depths_;
  FramePool::Images outputs_;
};

// Runs the set-up commands of whatever `make` builds.
template <class Make>
auto set_up(gpu::Headless& gpu, Make make) {
  std::optional<std::invoke_result_t<Make, gpu::Recorder&>> made;
  gpu.run([&](gpu::Recorder& setup) { made.emplace(make(setup)); });
  return std::move(*made);
}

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

// For a kernel that takes a frame and its parameters, and nothing else.
template <class Kernel, class Params>
class PreparedFilter : public PreparedImage {
 public:
  template <class Make>
  PreparedFilter(std::string stage, gpu::Headless& gpu, const Job& job, std::size_t set_count, Make make)
      : PreparedImage(std::move(stage), gpu, job, set_count),
        params_(with_settings(Params{}, job.settings)),
        kernel_(set_up(gpu, make)) {}

  void record(gpu::Recorder& recorder, std::size_t set) override {
    kernel_.record(recorder, sets.frames(set), params_);
  }

 private:
  Params params_;
  Kernel kernel_;
};

// Pass::prepare for a class whose constructor takes the same arguments.
template <class Kind>
std::unique_ptr<Prepared> prepare_as(gpu::Headless& gpu, const Job& job, Variant variant, std::size_t sets) {
  return std::make_unique<Kind>(gpu, job, variant, sets);
}

}  // namespace rainbench
