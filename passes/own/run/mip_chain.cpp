#include "passes/own/run/mip_chain.h"

#include <fmt/core.h>

#include <bit>

#include "kernels/gpu/spirv.h"
#include "passes/own/run/pipelines.h"
#include "passes/own/spirv/rewrite.h"

namespace rainbench::own {
namespace {

const gpu::Spirv mip_chain_spirv{
#include <mip_chain.comp.inc>
};

gpu::PipelineInfo chain_info(const std::string& name, ImageFormat format) {
  const gpu::Spirv& spirv = mip_chain_spirv;
  std::map<Id, gpu::StorageType> types;
  for (const auto& [op, words] : gpu::instructions_of(spirv)) {
    if (op == spv::OpTypeImage) types[words[1]] = {format.spirv};
  }
  return {{gpu::reflect(spirv), name, gpu::with_storage_formats(spirv, format.like, types)}};
}

}  // namespace

std::uint32_t level_count(Extent size) { return std::bit_width(std::max(size.width, size.height)); }

MipChain::MipChain(gpu::LogicalDevice& logical, const std::string& name, ImageFormat format)
    : pipeline_(&logical.keep(fmt::format("{} {}", name, format.name),
                              [&] {
                                check_storable(logical.device(), format);
                                return gpu::Pipeline(logical.device(), chain_info(name, format));
                              })),
      srgb_(format.like == Format::srgb8) {}

void MipChain::dispatch(gpu::Recorder& recorder, const gpu::ImageView& from, std::array<gpu::ImageView, 4> to,
                        std::uint32_t levels, Extent items) const {
  recorder.dispatch(*pipeline_,
                    {gpu::sampled(from, gpu::Sampling::fetched), gpu::storage(to[0]), gpu::storage(to[1]),
                     gpu::storage(to[2]), gpu::storage(to[3])},
                    std::array<std::uint32_t, 2>{levels, srgb_ ? 1U : 0U}, gpu::each_pixel(items));
}

void MipChain::copy_to_first_level(gpu::Recorder& recorder, const gpu::ImageView& from,
                                   const gpu::Image& image) const {
  dispatch(recorder, from, {image.view(), image.view(), image.view(), image.view()}, 0, image.size());
}

void MipChain::record(gpu::Recorder& recorder, const gpu::Image& image) const {
  const std::uint32_t last = level_count(image.size()) - 1;
  for (std::uint32_t layer = 0; layer < image.layers(); ++layer) {
    for (std::uint32_t from = 0; from < last; from += 4) {
      const auto level = [&](std::uint32_t further) {
        return image.level(std::min(from + further, last), layer);
      };
      const auto [x, y, z] = pipeline_->shader().group_size;
      const Extent fourth = level(4).size;
      dispatch(recorder, level(0), {level(1), level(2), level(3), level(4)}, std::min(last - from, 4U),
               {gpu::divide_up(fourth.width, 2U) * x, gpu::divide_up(fourth.height, 2U) * y});
    }
  }
}

}  // namespace rainbench::own
