#include "passes/catalogue.h"
#include "passes/harness/image_pass.h"

namespace rainbench {
namespace {

class PreparedBlur : public Prepared {
 public:
  PreparedBlur(gpu::Headless& gpu, const Job& job, Variant variant, std::size_t sets)
      : gpu_(gpu), sets_(gpu, job, sets, false) {
    gpu.run([&](gpu::Recorder& setup) {
      while (blurs_.size() < sets) blurs_.emplace_back(setup, job.frame->size(), job.format, variant);
    });
  }

  void record(gpu::Recorder& recorder, std::size_t set) override {
    blurs_.at(set).record(recorder, sets_.input(set), sets_.drawn());
  }

  void poison() override {
    gpu_.run([&](gpu::Recorder& recorder) {
      for (const kernels::Blur& blur : blurs_) poison_scratch(recorder, blur);
    });
  }

  std::vector<Output> read(std::size_t set, RowSample sample) override {
    const kernels::Blur& blur = blurs_.at(set);
    return {read_image(gpu_, "quarter", blur.quarter(), blur.format(), sample),
            read_image(gpu_, "sixteenth", blur.sixteenth(), blur.format(), sample)};
  }

 private:
  gpu::Headless& gpu_;
  FrameSets sets_;
  std::vector<kernels::Blur> blurs_;
};

}  // namespace

Workload blur_workload(const Settings& /*settings*/, Extent size, Format format) {
  const auto bytes = [&](std::uint32_t factor) {
    return Extent{gpu::divide_up(size.width, factor), gpu::divide_up(size.height, factor)}.pixels() *
           bytes_per_pixel(format);
  };
  return {bytes(1), bytes(4) + bytes(16), bytes(1) + bytes(4) + bytes(16), size.pixels(), "pixels"};
}

Pass blur_pass() {
  return {
      .name = "blur",
      .summary = "the frame's two soft copies, at a quarter and a sixteenth of its size",
      .reads{.frame = true},
      .implementations = plain_and_tuned(prepare_as<PreparedBlur>),
      .shaders{"blur_plain", "blur_tuned"},
      .parameters = parameters_of<BlurParams>(),
      .workload = blur_workload,
      .reference = [](const Job& job,
                      const ReferenceRequest& request) { return reference::blur(canvas_of(job, request)); },
      .shown_stage =
          [](const Settings& settings) { return with_settings(BlurParams{}, settings).level == 4 ? 0 : 1; }};
}

}  // namespace rainbench
