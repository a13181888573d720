#include <algorithm>

#include "kernels/gpu/pipeline.h"
#include "kernels/gpu/recorder.h"

// The recorder's descriptor sets and framebuffers, which last until begin().
namespace rainbench::gpu {
namespace {

constexpr std::size_t sets_per_pool = 64;
constexpr std::size_t descriptors_per_set = most_descriptors / sets_per_pool;

}  // namespace

void Recorder::add_pool() {
  const Api& api = device_->api();
  std::array<VkDescriptorPoolSize, static_cast<std::size_t>(BindingKind::uniform_buffer) + 1> sizes{};
  for (std::size_t kind = 0; kind < sizes.size(); ++kind)
    sizes[kind] = {descriptor_type(static_cast<BindingKind>(kind)), most_descriptors};
  const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = sets_per_pool,
                                        .poolSizeCount = sizes.size(),
                                        .pPoolSizes = sizes.data()};
  pools_.push_back(device_->create<VkDescriptorPool>(
      api.vkCreateDescriptorPool, info, api.vkDestroyDescriptorPool, "create a descriptor pool"));
}

Recorder::Sets Recorder::allocate_sets(const Pipeline& pipeline) {
  // Many descriptors count as several sets, so that a pool never runs out of either.
  const std::size_t count = pipeline.set_layouts_.size();
  const std::size_t taken =
      std::max(count, divide_up(pipeline.shader().bindings.size(), descriptors_per_set));
  const std::size_t pool = (sets_used_ + taken - 1) / sets_per_pool;
  if (pool == pools_.size()) add_pool();
  sets_used_ = std::max(sets_used_, pool * sets_per_pool) + taken;
  std::array<VkDescriptorSetLayout, most_descriptor_sets> layouts{};
  std::ranges::transform(pipeline.set_layouts_, layouts.begin(), &Handle<VkDescriptorSetLayout>::get);
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pools_[pool].get(),
                                         .descriptorSetCount = static_cast<std::uint32_t>(count),
                                         .pSetLayouts = layouts.data()};
  Sets sets{};
  check(device_->api().vkAllocateDescriptorSets(device_->handle(), &info, sets.data()),
        "allocate a descriptor set");
  return sets;
}

Recorder::Sets Recorder::describe(const Pipeline& pipeline, std::span<const Binding> bindings) {
  const Sets sets = allocate_sets(pipeline);
  // A few at a time, which needs no heap.
  std::array<VkDescriptorImageInfo, descriptors_per_set> images{};
  std::array<VkWriteDescriptorSet, descriptors_per_set> writes{};
  std::uint32_t count = 0;
  const auto flush = [&] {
    device_->api().vkUpdateDescriptorSets(device_->handle(), std::exchange(count, 0), writes.data(), 0,
                                          nullptr);
  };
  for (const auto& [place, declared] : pipeline.shader().bindings) {
    if (count == writes.size()) flush();
    const Binding& binding = bindings[place];
    images[count] = {device_->sampler(binding.sampling), binding.image, binding.layout};
    writes[count] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                     .dstSet = sets[declared.slot.set],
                     .dstBinding = declared.slot.binding,
                     .descriptorCount = 1,
                     .descriptorType = descriptor_type(declared.kind),
                     .pImageInfo = &images[count],
                     .pBufferInfo = &binding.buffer};
    ++count;
  }
  flush();
  return sets;
}

VkFramebuffer Recorder::framebuffer(const Pipeline& pipeline, const ImageView& target) {
  Handle<VkFramebuffer>& kept = framebuffers_[{pipeline.render_pass_.get(), target.view}];
  if (kept.get() != VK_NULL_HANDLE) return kept.get();
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = pipeline.render_pass_.get(),
                                     .attachmentCount = 1,
                                     .pAttachments = &target.view,
                                     .width = target.size.width,
                                     .height = target.size.height,
                                     .layers = 1};
  kept = device_->create<VkFramebuffer>(device_->api().vkCreateFramebuffer, info,
                                        device_->api().vkDestroyFramebuffer, "create a framebuffer");
  return kept.get();
}

}  // namespace rainbench::gpu
