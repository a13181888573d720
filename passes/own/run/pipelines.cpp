#include "passes/own/run/pipelines.h"

#include <fmt/core.h>

#include "passes/harness/filler.h"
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

gpu::PipelineInfo pipeline_info(const gpu::Device& device, const Program& program, const Step& step,
                                Format frame) {
  const ImageFormat target = program.format_of(step.target, frame);
  const auto format = static_cast<VkFormat>(target.vulkan);
  gpu::PipelineInfo info{step.shader()};
  if (!info.shader.draws) {
    if (info.shader.takes_target_format && info_of(target.like).specialises_shaders())
      info.shader.spirv = gpu::with_defaults(step.spirv, {{gpu::target_format_id, target.vulkan}});
  } else if (device.offers(format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)) {
    // A tiling GPU pays for a load, so an engine asks for one only where pixels may be left as they were.
    info.drawing = {covering_triangle(step.interface.coordinate_count), format,
                    step.may_leave_pixels ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_DONT_CARE};
  } else {
    throw gpu::Unsupported(fmt::format("the device cannot draw into {}", target.name));
  }
  info.shader.spirv = with_bound_formats(info.shader.spirv, storage_types(device, program, step, frame));
  return info;
}

}  // namespace

const gpu::Pipeline& compile_step(gpu::LogicalDevice& logical, const Program& program, const Step& step,
                                  Format frame) {
  return logical.keep(fmt::format("{} {}", step.name, info_of(frame).name), [&] {
    return gpu::Pipeline(logical.device(), pipeline_info(logical.device(), program, step, frame));
  });
}

void check_storable(const gpu::Device& device, ImageFormat format) {
  if (find_format(format.vulkan) != nullptr) return device.check_storable(format.like);
  if (!device.offers(static_cast<VkFormat>(format.vulkan), VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT))
    throw gpu::Unsupported(fmt::format("the device cannot store {}", format.name));
}

}  // namespace rainbench::own
