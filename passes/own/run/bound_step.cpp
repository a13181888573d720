#include "passes/own/run/bound_step.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/gpu/pacing.h"

namespace rainbench::own {
namespace {

gpu::Handle<VkSampler> make_sampler(const gpu::Device& device, Sampler sampler) {
  const VkFilter filter = sampler.linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const VkSamplerAddressMode edge =
      sampler.repeats ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = filter,
                                 .minFilter = filter,
                                 .addressModeU = edge,
                                 .addressModeV = edge,
                                 .addressModeW = edge,
                                 .unnormalizedCoordinates = sampler.in_texels ? VK_TRUE : VK_FALSE};
  return device.create<VkSampler>(device.api().vkCreateSampler, info, device.api().vkDestroySampler,
                                  "create a sampler");
}

// Between any two steps, of which one draws.
void barrier_around_draw(gpu::Recorder& recorder) {
  constexpr VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                                          VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
                                          VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  constexpr VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, writes,
                               writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT};
  recorder.device().api().vkCmdPipelineBarrier(recorder.commands(), stages, stages, 0, 1, &memory, 0, nullptr,
                                               0, nullptr);
}

}  // namespace

BoundStep::BoundStep(gpu::Device& device, const Step& step, const StepPipeline& pipeline,
                     const std::vector<Views>& sets)
    : step_(&step), pipeline_(&pipeline) {
  for (const BoundResource& bound : step.resources) {
    samplers_.push_back(make_sampler(device, bound.sampler));
    if (bound.resource.kind != Resource::Kind::combined || !bound.sampler.linear) continue;
    if (!device.offers(sets.front().at(bound.image).format,
                       VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
      throw gpu::Unsupported(
          fmt::format(R"(the device cannot filter '{0}': bind "{0} nearest-clamp")", bound.image));
  }
  for (std::size_t block = 0; block < step.blocks.size(); ++block) {
    if (step.blocks[block].slot)
      uniforms_.try_emplace(block, device, step.blocks[block].bytes, gpu::Memory::device,
                            VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
  }
  make_pool(device, sets.size());
  for (const Views& views : sets) sets_.push_back(describe(device, views));
}

void BoundStep::make_pool(const gpu::Device& device, std::size_t sets) {
  const auto count = static_cast<std::uint32_t>(sets);
  std::vector<VkDescriptorPoolSize> sizes(uniforms_.size(), {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count});
  for (const BoundResource& bound : step_->resources)
    sizes.push_back({descriptor_type(bound.resource.kind), count});
  if (sizes.empty()) return;
  const VkDescriptorPoolCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
      .maxSets = static_cast<std::uint32_t>(sets * pipeline_->set_layouts().size()),
      .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
      .pPoolSizes = sizes.data()};
  pool_ = device.create<VkDescriptorPool>(device.api().vkCreateDescriptorPool, info,
                                          device.api().vkDestroyDescriptorPool, "create a descriptor pool");
}

BoundStep::Set BoundStep::describe(const gpu::Device& device, const Views& views) const {
  const gpu::ImageView& target = views.at(step_->target);
  Set set{std::vector<VkDescriptorSet>(pipeline_->set_layouts().size()), target.size};
  const VkDescriptorSetAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = pool_.get(),
      .descriptorSetCount = static_cast<std::uint32_t>(set.descriptors.size()),
      .pSetLayouts = pipeline_->set_layouts().data()};
  if (!set.descriptors.empty())
    gpu::check(device.api().vkAllocateDescriptorSets(device.handle(), &allocation, set.descriptors.data()),
               "allocate a descriptor set");
  const auto write = [&](Slot slot, VkDescriptorType type, VkDescriptorImageInfo image,
                         VkDescriptorBufferInfo buffer) {
    const VkWriteDescriptorSet info{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                    .dstSet = set.descriptors[slot.set],
                                    .dstBinding = slot.binding,
                                    .descriptorCount = 1,
                                    .descriptorType = type,
                                    .pImageInfo = &image,
                                    .pBufferInfo = &buffer};
    device.api().vkUpdateDescriptorSets(device.handle(), 1, &info, 0, nullptr);
  };
  for (std::size_t i = 0; i < step_->resources.size(); ++i) {
    const auto& [resource, image, sampler] = step_->resources[i];
    const gpu::ImageView view = image.empty() ? gpu::ImageView{} : views.at(image);
    write(
        resource.slot, descriptor_type(resource.kind),
        {samplers_[i].get(), resource.kind == Resource::Kind::storage ? gpu::storage(view).image : view.view,
         VK_IMAGE_LAYOUT_GENERAL},
        {});
  }
  for (const auto& [block, buffer] : uniforms_)
    write(step_->blocks[block].slot.value_or(Slot{}), VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, {},
          {buffer.handle(), 0, VK_WHOLE_SIZE});
  if (const auto& pass = pipeline_->draw_pass()) set.framebuffer = pass->framebuffer(target.view, set.size);
  return set;
}

void BoundStep::set_blocks(gpu::Recorder& setup, std::vector<std::vector<std::byte>> blocks) {
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    if (uniforms_.contains(block)) {
      setup.upload(uniforms_.at(block), blocks[block]);
    } else {
      push_ = std::move(blocks[block]);
    }
  }
}

void BoundStep::bind(gpu::Recorder& recorder, const Set& set, VkPipeline pipeline) const {
  const gpu::Api& api = recorder.device().api();
  const VkPipelineBindPoint point =
      step_->interface.draws ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
  api.vkCmdBindPipeline(recorder.commands(), point, pipeline);
  if (!set.descriptors.empty()) {
    api.vkCmdBindDescriptorSets(recorder.commands(), point, pipeline_->layout(), 0,
                                static_cast<std::uint32_t>(set.descriptors.size()), set.descriptors.data(), 0,
                                nullptr);
  }
  if (!push_.empty())
    api.vkCmdPushConstants(recorder.commands(), pipeline_->layout(), pipeline_->stage(), 0,
                           static_cast<std::uint32_t>(push_.size()), push_.data());
}

void BoundStep::dispatch(gpu::Recorder& recorder, const Set& set) const {
  const gpu::Api& api = recorder.device().api();
  const gpu::Groups groups{gpu::divide_up(set.size.width, step_->covers.width),
                           gpu::divide_up(set.size.height, step_->covers.height), 1};
  gpu::Handle<VkPipeline> in_parts;
  const bool cut =
      gpu::Pacing::cuts(recorder, groups, step_->covers.pixels(), [&](gpu::Groups base, gpu::Groups part) {
        if (in_parts.get() == VK_NULL_HANDLE) in_parts = pipeline_->in_parts(groups);
        bind(recorder, set, in_parts.get());
        pipeline_->calls().vkCmdDispatchBase(recorder.commands(), base[0], base[1], base[2], part[0], part[1],
                                             part[2]);
      });
  if (!cut) {
    bind(recorder, set, pipeline_->pipeline().handle());
    api.vkCmdDispatch(recorder.commands(), groups[0], groups[1], groups[2]);
  }
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
  api.vkCmdPipelineBarrier(recorder.commands(), VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                           VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void BoundStep::record(gpu::Recorder& recorder, std::size_t set) const {
  const Set& bound = sets_.at(set);
  if (const auto& pass = pipeline_->draw_pass()) {
    barrier_around_draw(recorder);
    pass->draw(recorder, bound.framebuffer.get(), bound.size,
               [&] { bind(recorder, bound, pipeline_->pipeline().handle()); });
    barrier_around_draw(recorder);
  } else {
    dispatch(recorder, bound);
  }
  gpu::Pacing::report(recorder, pipeline_->pipeline());
}

}  // namespace rainbench::own
