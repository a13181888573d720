#include "passes/own/values/sizes.h"

#include <fmt/core.h>

#include "kernels/gpu/recorder.h"
#include "passes/catalogue.h"
#include "passes/own/manifest/keys.h"

namespace rainbench::own {
namespace {

using Origin = ImageRole::Origin;

std::uint64_t rounded_up(std::uint64_t value, std::uint64_t multiple) {
  return gpu::divide_up(value, multiple) * multiple;
}

// The last group of a dispatch may run past the count, and many shaders let it.
BufferLayout layout_of(const Program& program, const std::string& name, const KnownValues& known) {
  constexpr std::uint64_t least_guard = 4096, guarded_items = 256, word = 4;
  const BufferRole& buffer = program.buffers.at(name);
  BufferLayout layout{known.bytes_of(buffer)};
  layout.padded = layout.bytes;
  for (const Step& step : program.steps) {
    const auto [x, y, z] = step.interface.group_size;
    if (buffer.stride > 0 && std::ranges::count(step.resources, name, &BoundResource::image) > 0)
      layout.padded =
          std::max(layout.padded, rounded_up(layout.bytes, std::uint64_t{x} * y * z * buffer.stride));
  }
  layout.padded = rounded_up(layout.padded, word);
  layout.total = layout.padded + std::max(least_guard, guarded_items * buffer.stride);
  return layout;
}

void check_reach(const Step& step, const BufferLayouts& layouts, const KnownValues& known) {
  const auto check = [&](const std::string& key, const std::string& buffer, std::uint64_t reach) {
    if (reach > layouts.at(buffer).bytes)
      throw KeyError(key, fmt::format("it needs {} bytes of '{}', which has {}", reach, buffer,
                                      layouts.at(buffer).bytes));
  };
  for (const BoundResource& bound : step.resources) {
    if (bound.kind == Kind::storage_buffer) check("bind", bound.image, bound.fixed_bytes);
  }
  if (const std::optional<BufferPlace>& place = step.entry.indirect)
    return check(
        "indirect", place->buffer,
        place->offset + (step.mesh ? sizeof(VkDrawIndirectCommand) : sizeof(VkDispatchIndirectCommand)));
  const auto [vertices, instances, unused] = launch_of(step, known);
  if (const std::string overrun = overrun_of_attributes(step, layouts, vertices, instances); !overrun.empty())
    throw KeyError("attributes", overrun);
}

// Each step moves each of its images and buffers once. Textures are left out, as they are of our passes.
class Traffic {
 public:
  Traffic(const Program& program, const BufferLayouts& layouts, Extent size, Format format)
      : program_(&program), layouts_(&layouts), size_(size), format_(format) {
    if (!program.uses(Origin::our_blur)) return;
    workload = blur_workload({}, size, format);
    held_ = {"input", "quarter", "sixteenth"};
  }

  void add(const Step& step) {
    std::set<std::string> read, written;
    for (const BoundResource& bound : step.resources) {
      if (bound.read && bound.kind != Kind::sampler) read.insert(bound.image);
      if (bound.written) written.insert(bound.image);
    }
    if (!step.target.empty()) written.insert(step.target);
    if (step.draws_over()) read.insert(step.target);
    if (step.mesh) read.insert(step.mesh->buffers.begin(), step.mesh->buffers.end());
    // A mesh may leave nearly all of its target and its depth alone.
    if (step.mesh) workload.bytes_in_place += bytes_of(step.target);
    if (step.entry.depth_test)
      workload.set_bytes += held_.insert("tested depth").second ? bytes_of("depth") : 0;
    for (const std::string& name : read) workload.bytes_read += hold(name);
    for (const std::string& name : written) workload.bytes_written += hold(name);
    // A chain reads its image, and writes a third as much.
    for (const std::string& name : step.chains) {
      workload.bytes_read += bytes_of(name);
      workload.bytes_written += bytes_of(name) / 3;
      if (held_.insert(name + " levels").second) workload.set_bytes += bytes_of(name) / 3;
    }
  }

  std::uint64_t hold(const std::string& name) {
    if (held_.insert(name).second) workload.set_bytes += bytes_of(name);
    return bytes_of(name);
  }

  Workload workload;

 private:
  [[nodiscard]] std::uint64_t bytes_of(const std::string& name) const {
    if (layouts_->contains(name)) return layouts_->at(name).bytes;
    const ImageRole& image = program_->images.at(name);
    if (image.origin == Origin::normals || image.origin == Origin::streaks || image.origin == Origin::file)
      return 0;
    return image.size(size_).pixels() * program_->format_of(name, format_).bytes;
  }

  const Program* program_;
  const BufferLayouts* layouts_;
  Extent size_;
  Format format_;
  std::set<std::string> held_;
};

}  // namespace

std::array<std::uint32_t, 3> launch_of(const Step& step, const KnownValues& known) {
  const StepEntry& entry = step.entry;
  const std::array counts = entry.items.value_or(
      std::array{entry.vertices.value_or(Count{}), entry.instances.value_or(Count{}), Count{}});
  return at_key(entry.items ? "items" : "vertices", [&] {
    const std::array launch{known.count_of(counts[0]), known.count_of(counts[1]), known.count_of(counts[2])};
    if (const double all = 1.0 * launch[0] * launch[1] * launch[2]; all > most_invocations)
      throw InputError(fmt::format("{:.0f} in all are over the limit of {}", all, most_invocations));
    return launch;
  });
}

BufferLayouts buffer_layouts(const Program& program, const KnownValues& known) {
  BufferLayouts layouts;
  for (const auto& named : program.buffers)
    layouts[named.first] =
        at_key("buffers." + named.first, [&] { return layout_of(program, named.first, known); });
  for (const Step& step : program.steps) at_key(step.entry.key, [&] { check_reach(step, layouts, known); });
  return layouts;
}

std::string overrun_of_attributes(const Step& step, const BufferLayouts& layouts, std::uint64_t vertices,
                                  std::uint64_t instances) {
  for (std::size_t index = 0; step.mesh && vertices > 0 && instances > 0 && index < step.mesh->buffers.size();
       ++index) {
    const auto [binding, stride, rate] = step.mesh->state.buffers[index];
    const bool by_instance = rate == VK_VERTEX_INPUT_RATE_INSTANCE;
    const std::string& name = step.mesh->buffers[index];
    if (const std::uint64_t held = layouts.at(name).bytes / stride;
        (by_instance ? instances : vertices) > held)
      return fmt::format("it draws {} {}, and '{}' holds {}", by_instance ? instances : vertices,
                         by_instance ? "instances" : "vertices", name, held);
  }
  return {};
}

Workload workload_of(const Program& program, const Settings& settings, Extent size, Format format) {
  const KnownValues known(program, settings, {size, format});
  const BufferLayouts layouts = buffer_layouts(program, known);
  Traffic traffic(program, layouts, size, format);
  for (const Step& step : program.steps) {
    for (const FilledBlock& block : step.blocks) at_key(step.name, [&] { return known.fill(block, step); });
    if (!step.entry.is_setup) traffic.add(step);
  }
  for (const auto& [name, buffer] : program.buffers)
    traffic.workload.bytes_written += traffic.hold(name) * (buffer.clear ? 1 : 0);
  if (program.works_in_place()) traffic.hold("input");
  const bool counted = program.has_particles && std::ranges::count(known.names(), "count") > 0;
  traffic.workload.items = counted ? known.count_of({1, {"count"}}) : size.pixels();
  traffic.workload.item_name = counted ? "particles" : "pixels";
  return traffic.workload;
}

}  // namespace rainbench::own
