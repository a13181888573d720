#include "passes/own/run/steps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kernels/headless/logical_device.h"
#include "kernels/headless/pacer.h"

namespace rainbench::own {
namespace {

bool lasts(const Program& program, const Step& step) {
  const auto writes_buffer = [](const BoundResource& bound) {
    return bound.kind == Kind::storage_buffer && bound.written;
  };
  return step.target != "output" || program.any_step([](const Step& other) {
    return std::ranges::count(other.resources, "output", &BoundResource::image) > 0;
  }) || std::ranges::any_of(step.resources, writes_buffer);
}

// Far more than any step has use for: 64 for each word of the largest buffer, or each pixel.
std::uint64_t most_indirect(const BufferLayouts& layouts, Extent frame) {
  std::uint64_t items = std::max<std::uint64_t>(frame.pixels(), 1U << 16);
  for (const auto& [name, layout] : layouts) items = std::max(items, layout.bytes / sizeof(std::uint32_t));
  return std::min(64 * items, most_invocations);
}

}  // namespace

std::vector<ProgramSteps::Bound> ProgramSteps::compile(gpu::Headless& gpu, const Program& program,
                                                       const Circumstances& now) {
  std::vector<Bound> steps;
  steps.reserve(program.steps.size());
  for (const Step& step : program.steps)
    steps.push_back({&step, &compile_step(gpu.logical(), program, step, now)});
  return steps;
}

ProgramSteps::ProgramSteps(gpu::Headless& gpu, const Program& program, const Job& job, std::size_t sets,
                           bool summed)
    : gpu_(&gpu),
      program_(&program),
      shapes_(Shapes::of(job)),
      steps_(compile(gpu, program, {job.format, job.depth_buffer.value_or(DepthBuffer{}), summed})),
      buffers(gpu, program, buffer_layouts(program, KnownValues(program, job.settings, shapes_)), sets),
      images(gpu, program, job, sets) {
  for (Bound& step : steps_) bind(step, sets);
}

gpu::Binding ProgramSteps::binding_of(const BoundResource& bound, std::size_t set) const {
  if (bound.kind == Kind::storage_buffer) return buffers.binding(bound, set);
  if (bound.kind == Kind::sampler) return {.kind = bound.kind, .sampling = bound.sampling};
  const gpu::ImageView image = images.view(bound.image, set, bound.with_levels);
  if (bound.kind == Kind::storage_image) return gpu::storage(image);
  if (bound.filtered && gpu::filters(bound.sampling) &&
      !gpu_->device().offers(image.format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
    throw gpu::Unsupported(
        fmt::format(R"(the device cannot filter '{0}': bind "{0} nearest-clamp")", bound.image));
  return {.kind = bound.kind,
          .image = image.view,
          .sampling = bound.filtered ? bound.sampling : gpu::Sampling::fetched,
          .size = image.size};
}

void ProgramSteps::bind(Bound& bound, std::size_t sets) const {
  const Step& step = *bound.step;
  for (const FilledBlock& block : step.blocks) {
    if (block.slot)
      bound.uniforms.emplace_back(gpu_->device(), block.bytes, gpu::Memory::device,
                                  VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
  }
  for (std::size_t set = 0; set < sets; ++set) {
    std::vector<gpu::Binding>& bindings = bound.bindings.emplace_back();
    for (const BoundResource& each : step.resources) bindings.push_back(binding_of(each, set));
    for (const gpu::Buffer& buffer : bound.uniforms) bindings.push_back(gpu::uniform(buffer));
    std::vector<VkBuffer>& fed = bound.vertex_buffers.emplace_back();
    for (std::size_t index = 0; step.mesh && index < step.mesh->buffers.size(); ++index)
      fed.push_back(buffers.buffer(step.mesh->buffers[index], set).handle());
  }
}

void ProgramSteps::set_values(const Settings& settings) {
  const KnownValues known(*program_, settings, shapes_);
  gpu_->run([&](gpu::Recorder& setup) {
    for (Bound& bound : steps_) {
      bound.launch = launch_of(*bound.step, known);
      auto uniform = bound.uniforms.begin();
      for (const FilledBlock& block : bound.step->blocks) {
        if (block.slot) setup.upload(*uniform++, known.fill(block, *bound.step));
        if (!block.slot) bound.push = known.fill(block, *bound.step);
      }
    }
  });
}

void ProgramSteps::record(gpu::Recorder& recorder, const Bound& bound, std::size_t set) const {
  const Step& step = *bound.step;
  for (const std::string& name : step.chains) images.record_levels(recorder, name, set);
  const auto [x, y, z] = bound.launch;
  std::optional<gpu::BufferPlace> indirect;
  if (step.entry.indirect) indirect = buffers.place(*step.entry.indirect, set);
  if (step.interface.draws) {
    const gpu::Geometry mesh{x, y, indirect, bound.vertex_buffers[set],
                             step.entry.depth_test ? images.tested_depth(set) : gpu::ImageView{}};
    recorder.state().draw(*bound.pipeline, bound.bindings[set], bound.push, images.view(step.target, set),
                          step.mesh ? mesh : gpu::Geometry{});
  } else if (indirect) {
    recorder.state().dispatch_indirect(*bound.pipeline, bound.bindings[set], bound.push, *indirect);
  } else {
    recorder.dispatch(
        *bound.pipeline, bound.bindings[set], bound.push,
        step.entry.items ? gpu::Items{x, y, z} : gpu::each_pixel(images.view(step.target, set).size));
  }
}

void ProgramSteps::record_frame(gpu::Recorder& recorder, std::size_t set) const {
  buffers.record_clears(recorder, set);
  images.record_blur(recorder, set);
  for (const Bound& bound : steps_) {
    if (!bound.step->entry.is_setup) record(recorder, bound, set);
  }
}

void ProgramSteps::run_checked(Chosen chosen) const {
  std::vector<const Bound*> waiting;
  bool begun = false;
  const auto run_waiting = [&] {
    gpu_->run([&](gpu::Recorder& recorder) {
      if (!begun && chosen != Chosen::setup) buffers.record_clears(recorder, 0);
      if (!std::exchange(begun, true)) images.record_blur(recorder, 0);
      for (const Bound* bound : std::exchange(waiting, {})) record(recorder, *bound, 0);
    });
  };
  for (const Bound& bound : steps_) {
    const Step& step = *bound.step;
    if (step.entry.is_setup != (chosen == Chosen::setup) ||
        (chosen == Chosen::lasting && !lasts(*program_, step)))
      continue;
    if (step.entry.indirect) {
      run_waiting();
      run_indirect(bound);
    } else {
      waiting.push_back(&bound);
    }
  }
  run_waiting();
}

void ProgramSteps::run_indirect(const Bound& bound) const {
  const Step& step = *bound.step;
  const BufferPlace& place = *step.entry.indirect;
  const std::vector<std::uint32_t> given =
      buffers.read_words(place.buffer, 0, place.offset, step.mesh ? 16 : 12);
  const auto [x, y, z] = step.interface.group_size;
  const double invocations = 1.0 * given[0] * given[1] * (step.mesh ? 1 : 1.0 * given[2] * x * y * z);
  const std::uint64_t most = most_indirect(buffers.layouts(), shapes_.frame);
  std::string fault;
  if (step.mesh)
    fault = overrun_of_attributes(step, buffers.layouts(), given[0] == 0 ? 0 : 0ULL + given[0] + given[2],
                                  given[1] == 0 ? 0 : 0ULL + given[1] + given[3]);
  if (step.mesh && given[3] != 0 && !gpu_->logical().takes_first_instance())
    fault = "the device takes no first instance but 0";
  for (std::uint32_t axis = 0; axis < 3 && !step.mesh; ++axis) {
    if (given[axis] > gpu_->info().most_groups(axis))
      fault = fmt::format("the device allows {} groups there", gpu_->info().most_groups(axis));
  }
  if (invocations > static_cast<double>(most))
    fault = fmt::format("that is {:.0f} invocations, and this job has use for at most {}", invocations, most);
  if (!fault.empty()) {
    throw gpu::Error(fmt::format("the indirect arguments of {} in '{}' are {}: {}", step.name, place.buffer,
                                 fmt::join(given, ", "), fault));
  }
  // Nothing can cut it into slices later, when its size lies on the device.
  const double seconds = gpu_->run([&](gpu::Recorder& recorder) { record(recorder, bound, 0); });
  constexpr double longest_seconds =
      10 * gpu::longest_submission_seconds;  // some drivers compile in the first
  if (gpu_->bytes_per_second() && seconds > longest_seconds)
    throw gpu::Unsupported(
        fmt::format("{} takes {:.1f} s, which is too long for one submission", step.name, seconds));
}

}  // namespace rainbench::own
