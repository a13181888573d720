#include <algorithm>

#include "kernels/gpu/recorder_state.h"

// The recorder's descriptor sets and framebuffers, which last until begin().
namespace rainbench::gpu {
namespace {

constexpr std::size_t sets_per_pool = 64;
constexpr std::size_t descriptors_per_set = most_descriptors / sets_per_pool;

}  // namespace

void Recorder::State::add_pool() {
  const Api& api = device->api();
  std::array<VkDescriptorPoolSize, static_cast<std::size_t>(BindingKind::uniform_buffer) + 1> sizes{};
  for (std::size_t kind = 0; kind < sizes.size(); ++kind)
    sizes[kind] = {descriptor_type(static_cast<BindingKind>(kind)), most_descriptors};
  const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = sets_per_pool,
                                        .poolSizeCount = sizes.size(),
                                        .pPoolSizes = sizes.data()};
  pools.push_back(device->create<VkDescriptorPool>(api.vkCreateDescriptorPool, info,
                                                   api.vkDestroyDescriptorPool, "create a descriptor pool"));
}

Recorder::State::Sets Recorder::State::allocate_sets(const Pipeline& pipeline) {
  // Many descriptors count as several sets, so that a pool never runs out of either.
  const std::size_t count = pipeline.set_layouts_.size();
  const std::size_t taken =
      std::max(count, divide_up(pipeline.shader().bindings.size(), descriptors_per_set));
  const std::size_t pool = (sets_used + taken - 1) / sets_per_pool;
  if (pool == pools.size()) add_pool();
  sets_used = std::max(sets_used, pool * sets_per_pool) + taken;
  std::array<VkDescriptorSetLayout, most_descriptor_sets> layouts{};
  std::ranges::transform(pipeline.set_layouts_, layouts.begin(), &Handle<VkDescriptorSetLayout>::get);
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pools[pool].get(),
                                         .descriptorSetCount = static_cast<std::uint32_t>(count),
                                         .pSetLayouts = layouts.data()};
  Sets sets{};
  check(device->api().vkAllocateDescriptorSets(device->handle(), &info, sets.data()),
        "allocate a descriptor set");
  return sets;
}

Recorder::State::Sets Recorder::State::describe(const Pipeline& pipeline, std::span<const Binding> bindings) {
  const Sets sets = allocate_sets(pipeline);
  // A few at a time, which needs no heap.
  std::array<VkDescriptorImageInfo, descriptors_per_set> images{};
  std::array<VkWriteDescriptorSet, descriptors_per_set> writes{};
  std::uint32_t count = 0;
  const auto flush = [&] {
    device->api().vkUpdateDescriptorSets(device->handle(), std::exchange(count, 0), writes.data(), 0,
                                         nullptr);
  };
  for (const auto& [place, declared] : pipeline.shader().bindings) {
    if (count == writes.size()) flush();
    const Binding& binding = bindings[place];
    images[count] = {device->state().samplers.at(binding.sampling).get(), binding.image, binding.layout};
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

VkFramebuffer Recorder::State::framebuffer(const Pipeline& pipeline, const ImageView& target,
                                           VkImageView depth) {
  Handle<VkFramebuffer>& made = framebuffers[{pipeline.render_pass_.get(), target.view, depth}];
  if (made.get() != VK_NULL_HANDLE) return made.get();
  const std::array attachments{target.view, depth};
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = pipeline.render_pass_.get(),
                                     .attachmentCount = depth != VK_NULL_HANDLE ? 2U : 1U,
                                     .pAttachments = attachments.data(),
                                     .width = target.size.width,
                                     .height = target.size.height,
                                     .layers = 1};
  made = device->create<VkFramebuffer>(device->api().vkCreateFramebuffer, info,
                                       device->api().vkDestroyFramebuffer, "create a framebuffer");
  return made.get();
}

}  // namespace rainbench::gpu
