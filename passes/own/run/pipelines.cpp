#include "passes/own/run/pipelines.h"

#include <fmt/core.h>

#include "passes/harness/filler.h"
#include "passes/harness/transfer.h"
#include "passes/own/spirv/rewrite.h"
#include "reference/params/formats.h"

namespace rainbench::own {
namespace {

std::map<Id, gpu::StorageType> storage_types(const gpu::Device& device, const Program& program,
                                             const Step& step, Format frame) {
  std::map<Id, gpu::StorageType> types;
  for (const BoundResource& bound : step.resources) {
    if (bound.kind != Kind::storage_image) continue;
    const ImageFormat format = program.format_of(bound.image, frame);
    check_storable(device, format);
    gpu::StorageType& type = types.try_emplace(bound.type, gpu::StorageType{format.spirv}).first->second;
    if (type.format != format.spirv) type.format = spv::ImageFormatUnknown;
    type.read = type.read || bound.read;
    if (type.format == spv::ImageFormatUnknown &&
        (!device.info().writes_without_format || (type.read && !device.info().reads_without_format))) {
      throw gpu::Unsupported(
          fmt::format("shader {} declares storage images alike that are bound to different formats, and this "
                      "device needs each declared",
                      step.name));
    }
  }
  return types;
}

gpu::Drawing drawing_of(const gpu::Device& device, const Step& step, ImageFormat target,
                        const Circumstances& now) {
  gpu::Drawing drawing{covering_triangle(step.interface.coordinate_count),
                       static_cast<VkFormat>(target.vulkan)};
  if (!device.offers(drawing.target, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT))
    throw gpu::Unsupported(fmt::format("the device cannot draw into {}", target.name));
  // A tiling GPU pays for a load, so an engine asks for one only where pixels may be left as they were.
  if (step.may_leave_pixels || step.draws_over())
    drawing.load = step.starts_clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
  drawing.blend = step.entry.blend;
  drawing.keeps_alpha = drawing.blend != gpu::Blend::none && step.target == "output";
  if (!step.mesh) return drawing;
  if (now.summed) {
    // Alpha adds up what the draws would hide.
    drawing.keeps_alpha &= drawing.blend == gpu::Blend::add;
    drawing.blend = drawing.blend == gpu::Blend::alpha ? gpu::Blend::add_by_alpha : gpu::Blend::add;
  }
  drawing.vertex = step.mesh->spirv;
  drawing.vertex_entry = step.mesh->interface.entry;
  drawing.mesh = step.mesh->state;
  if (step.entry.depth_test) drawing.mesh->tested_depth = depth_format_on(device, now.depth);
  if (now.depth.reversed) drawing.mesh->passes_if = VK_COMPARE_OP_GREATER_OR_EQUAL;
  return drawing;
}

gpu::PipelineInfo pipeline_info(const gpu::Device& device, const Program& program, const Step& step,
                                const Circumstances& now) {
  const ImageFormat target = step.target.empty() ? ImageFormat() : program.format_of(step.target, now.frame);
  gpu::PipelineInfo info{step.shader()};
  if (info.shader.draws) {
    info.drawing = drawing_of(device, step, target, now);
  } else if (info.shader.takes_target_format && info_of(target.like).specialises_shaders()) {
    info.shader.spirv = gpu::with_defaults(step.spirv, {{gpu::target_format_id, target.vulkan}});
  }
  info.shader.spirv = with_bound_formats(info.shader.spirv, storage_types(device, program, step, now.frame));
  return info;
}

}  // namespace

const gpu::Pipeline& compile_step(gpu::LogicalDevice& logical, const Program& program, const Step& step,
                                  const Circumstances& now) {
  const std::string key = fmt::format("{} {} {} {}", step.name, info_of(now.frame).name,
                                      step.entry.depth_test ? now.depth.name() : "", now.summed && step.mesh);
  return logical.keep(key, [&] {
    return gpu::Pipeline(logical.device(), pipeline_info(logical.device(), program, step, now));
  });
}

void check_storable(const gpu::Device& device, ImageFormat format) {
  if (find_format(format.vulkan) != nullptr) return device.check_storable(format.like);
  if (!device.offers(static_cast<VkFormat>(format.vulkan), VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT))
    throw gpu::Unsupported(fmt::format("the device cannot store {}", format.name));
}

}  // namespace rainbench::own
