#include "passes/harness/image_pass.h"

namespace rainbench {

std::vector<Expected> one_stage(Expected expected) {
  std::vector<Expected> stages;
  stages.push_back(std::move(expected));
  return stages;
}

Workload frame_workload(const Settings& /*settings*/, Extent size, Format format) {
  const std::uint64_t bytes = size.pixels() * bytes_per_pixel(format);
  return {bytes, bytes, 2 * bytes, size.pixels(), "pixels", bytes};
}

FrameSets::FrameSets(gpu::Headless& gpu, const Job& job, std::size_t sets, bool with_outputs)
    : drawn_(job.drawn) {
  if (job.depth_buffer) depth_range_ = job.depth_buffer->range();
  const std::shared_ptr<FramePool> pool = job.pool ? job.pool : std::make_shared<FramePool>(gpu, job);
  inputs_ = pool->inputs(sets);
  if (job.depth) depths_ = pool->depths(job, sets);
  if (with_outputs) outputs_ = pool->outputs(sets);
}

kernels::Depth FrameSets::depth(std::size_t set) const {
  return depths_.empty() ? kernels::Depth() : depths_.at(set)->view();
}

void PreparedImage::poison() {
  headless.run([&](gpu::Recorder& recorder) {
    for (const auto& output : sets.outputs()) poison_image(recorder, *output, format);
  });
}

std::vector<Output> PreparedImage::read(std::size_t set, RowSample sample) {
  std::vector<Output> outputs;
  outputs.push_back(read_image(headless, stage_, *sets.outputs().at(set), format, sample));
  return outputs;
}

}  // namespace rainbench
