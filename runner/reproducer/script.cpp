#include <fmt/core.h>

#include <set>

#include "kernels/headless/spirv_rules.h"
#include "runner/reproducer/parts.h"
#include "support/files.h"

namespace rainbench::reproducer {
namespace {

void add_with_needs(const Trace& trace, Trace::Id id, std::set<Trace::Id>& ids) {
  ids.insert(id);
  for (const Trace::Id needed : trace.objects[id].needs) add_with_needs(trace, needed, ids);
}

// The reads and the steps that they depend on, in their order. It adds the objects that those use.
std::vector<const Trace::Step*> needed_steps(const Trace& trace, const Checks& checks,
                                             std::set<Trace::Id>& objects) {
  std::vector<const Trace::Step*> all, needed;
  for (std::size_t at = 0; at <= trace.steps.size(); ++at) {
    for (auto [each, end] = checks.inserted.equal_range(at); each != end; ++each)
      all.push_back(&each->second);
    if (at < trace.steps.size()) all.push_back(&trace.steps[at]);
  }
  std::set<Trace::Id> wanted;  // whose contents a later step may read
  for (; !all.empty(); all.pop_back()) {
    const Trace::Step& step = *all.back();
    const bool is_read = step.changes.empty() && step.pipeline.empty();
    if (!is_read && std::ranges::none_of(step.changes, [&](Trace::Id id) { return wanted.contains(id); }))
      continue;
    needed.push_back(&step);
    for (const Trace::Id id : step.uses) {
      add_with_needs(trace, id, wanted);
      add_with_needs(trace, id, objects);
    }
    if (step.replaces) wanted.erase(step.changes.front());
  }
  return {needed.rbegin(), needed.rend()};
}

// What repro.c cannot tell from a module's capabilities.
std::string needs_of(const Trace::Object& shader, const Request& request) {
  std::string lines;
  const auto feature = [&](bool needed, const char* name) {
    if (needed) lines += fmt::format("feature name={}\n", name);
  };
  const bool is_vertex = shader.stage == VK_SHADER_STAGE_VERTEX_BIT;
  const std::vector<gpu::OwnShader>& all = request.device.own_shaders;
  const auto own = std::ranges::find_if(all, [&](const gpu::OwnShader& each) {
    return each.name == shader.pipeline && each.is_vertex == is_vertex;
  });
  const gpu::InstructionNeeds needs(shader.spirv);
  feature(needs.group_size_by_id, "maintenance4");
  feature(needs.zeroed_shared_memory, "shaderZeroInitializeWorkgroupMemory");
  feature(needs.small_types_in_subgroups, "shaderSubgroupExtendedTypes");
  feature(!gpu::fault_in(shader.spirv, gpu::BlockLayout::relaxed).empty(), "scalarBlockLayout");
  feature(own != all.end() && own->stores,
          is_vertex ? "vertexPipelineStoresAndAtomics" : "fragmentStoresAndAtomics");
  if (shader.stage != VK_SHADER_STAGE_COMPUTE_BIT) return lines;
  const gpu::ShaderNeeds group =
      own != all.end() ? gpu::ShaderNeeds(shader.spirv, own->group_size) : gpu::ShaderNeeds(shader.spirv);
  const auto [x, y, z] = group.group_size;
  return lines + fmt::format("group x={} y={} z={} shared-bytes={}\n", x, y, z, group.shared_bytes);
}

// Equal data is written once.
class DataFiles {
 public:
  explicit DataFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::string lines_of(const Trace::Step& step) {
    if (!step.data) return step.lines + '\n';
    const auto [known, is_new] = paths_.try_emplace(*step.data);
    if (is_new) {
      const int count = ++counts_[step.file];
      known->second = fmt::format("{}{}.bin", step.file, count > 1 ? fmt::format(".{}", count) : "");
      write_file(folder_ / known->second, *step.data);
    }
    return fmt::format("{} file={} bytes={}\n", step.lines, known->second, step.data->size());
  }

 private:
  std::filesystem::path folder_;
  std::map<std::string_view, std::string> paths_;
  std::map<std::string, int> counts_;
};

}  // namespace

Shaders write_script(const Trace& trace, const Checks& checks, const Request& request, gpu::Device& device,
                     const std::filesystem::path& folder) {
  std::set<Trace::Id> ids;
  const std::vector<const Trace::Step*> steps = needed_steps(trace, checks, ids);
  Shaders used;
  std::string shaders, objects;
  for (const Trace::Id id : ids) {
    const Trace::Object& object = trace.objects[id];
    if (object.spirv.empty()) {
      objects += object.lines;
    } else {
      shaders += object.lines + needs_of(*used.emplace_back(&object), request);
    }
  }

  const gpu::DeviceInfo& info = device.info();
  const bool filters = objects.find(" filter=1 ") != std::string::npos;
  const bool users = !request.device.own_shaders.empty() || !request.device.shaders.empty();
  std::string text = fmt::format(
      "# A line that starts with X calls do_X() in repro.c. Numbers are those of Vulkan's enumerations.\n"
      "choose vendor={:#x} device={:#x}\n"
      "# The bounds assume at least this precision.\n"
      "precision sub-texel-bits={} sub-pixel-bits={}\n{}open lenient={:d}\n\n{}\n",
      info.vendor_id, info.device_id, filters ? info.limits.subtexel_bits : 0,
      checks.blended ? info.reported.limits.subPixelPrecisionBits : 0, shaders, users, objects);
  DataFiles files(folder);
  for (const Trace::Step* step : steps) text += files.lines_of(*step);
  text += '\n';
  for (const Trace::Step& step : checks.verdicts) text += files.lines_of(step);
  write_file(folder / "steps.txt", text + "end\n");
  return used;
}

}  // namespace rainbench::reproducer
