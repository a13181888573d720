#include "kernels/gpu/trace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "kernels/gpu/device_state.h"
#include "kernels/gpu/sampler_info.h"
#include "support/lists.h"
#include "support/temporarily.h"

namespace rainbench::gpu {
namespace {

// Each public function hears the Vulkan call of its name, after the driver has.
class Tracer {
 public:
  using Id = Trace::Id;
  using Allocator = const VkAllocationCallbacks*;

  Tracer(Device& device, Trace& into) : driver(device.api()), trace(&into) {
    for (const auto& [sampling, sampler] : device.state().samplers) {
      const VkSamplerCreateInfo info = sampler_info(sampling);
      samplers_[sampler.get()] =
          add("sampler",
              fmt::format("filter={} mipmap={} address={} unnormalized={} max-lod={}", +info.magFilter,
                          +info.mipmapMode, +info.addressModeU, info.unnormalizedCoordinates, info.maxLod));
    }
  }

  void map_memory(VkDeviceMemory memory, VkDeviceSize, VkDeviceSize, VkMemoryMapFlags, void** address) {
    mapped_[memory] = static_cast<const char*>(*address);
  }
  void free_memory(VkDeviceMemory memory, Allocator) { mapped_.erase(memory); }

  void create_buffer(const VkBufferCreateInfo* info, Allocator, VkBuffer* made) {
    buffers[*made] = {add("buffer", fmt::format("bytes={} usage={:#x}", info->size, info->usage)),
                      info->size};
  }
  void bind_buffer_memory(VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
    if (mapped_.contains(memory)) buffers.at(buffer).on_host = mapped_[memory] + offset;
  }

  void create_image(const VkImageCreateInfo* info, Allocator, VkImage* made) {
    images[*made] = add("image", fmt::format("format={} width={} height={} layers={} levels={} usage={:#x} "
                                             "flags={:#x}",
                                             +info->format, info->extent.width, info->extent.height,
                                             info->arrayLayers, info->mipLevels, info->usage, info->flags));
    trace->objects.back().filled_by_load = info->mipLevels == 1;
  }

  void create_image_view(const VkImageViewCreateInfo* info, Allocator, VkImageView* made) {
    const Id image = images.at(info->image);
    const auto [aspect, level, levels, layer, layers] = info->subresourceRange;
    std::string words =
        fmt::format("image={} type={} format={} level={} levels={} layer={} layers={}", name(image),
                    +info->viewType, +info->format, level, levels, layer, layers);
    if (const auto* only = static_cast<const VkImageViewUsageCreateInfo*>(info->pNext))
      words += fmt::format(" usage={:#x}", only->usage);
    views_[*made] = add("view", words, {image});
  }

  void create_shader_module(const VkShaderModuleCreateInfo* info, Allocator, VkShaderModule* made) {
    modules_[*made].assign(info->pCode, info->pCode + info->codeSize / sizeof *info->pCode);
  }

  void create_set_layout(const VkDescriptorSetLayoutCreateInfo* info, Allocator,
                         VkDescriptorSetLayout* made) {
    set_layouts_[*made].assign(info->pBindings, info->pBindings + info->bindingCount);
  }

  void create_pipeline_layout(const VkPipelineLayoutCreateInfo* info, Allocator, VkPipelineLayout* made) {
    std::string& lines = layouts_[*made] = "";
    for (std::uint32_t set = 0; set < info->setLayoutCount; ++set) {
      for (const VkDescriptorSetLayoutBinding& each : set_layouts_.at(info->pSetLayouts[set]))
        lines +=
            fmt::format("  binding set={} binding={} type={}\n", set, each.binding, +each.descriptorType);
    }
    lines += fmt::format("  layout sets={} push-bytes={}\n", info->setLayoutCount,
                         info->pushConstantRangeCount > 0 ? info->pPushConstantRanges->size : 0);
  }

  void create_render_pass(const VkRenderPassCreateInfo* info, Allocator, VkRenderPass* made) {
    passes_[*made] = fmt::format("  attachments colour={} load={} depth={}\n", +info->pAttachments->format,
                                 +info->pAttachments->loadOp,
                                 info->attachmentCount > 1 ? +info->pAttachments[1].format : 0);
  }

  void create_framebuffer(const VkFramebufferCreateInfo* info, Allocator, VkFramebuffer* made) {
    framebuffers_[*made].assign(info->pAttachments, info->pAttachments + info->attachmentCount);
  }

  void create_compute(VkPipelineCache, std::uint32_t, const VkComputePipelineCreateInfo* info, Allocator,
                      VkPipeline* made) {
    pipelines_[*made] = described({&info->stage, 1}, info->layout);
    pipelines_[*made].rest += "  compute\n";
  }

  void create_graphics(VkPipelineCache, std::uint32_t, const VkGraphicsPipelineCreateInfo* info, Allocator,
                       VkPipeline* made) {
    std::string& lines =
        (pipelines_[*made] = described({info->pStages, info->stageCount}, info->layout)).rest;
    if (info->pColorBlendState == nullptr) return;  // it only fills a depth buffer
    const VkPipelineVertexInputStateCreateInfo& input = *info->pVertexInputState;
    for (const auto& each : std::span(input.pVertexBindingDescriptions, input.vertexBindingDescriptionCount))
      lines +=
          fmt::format("  stream binding={} stride={} rate={}\n", each.binding, each.stride, +each.inputRate);
    for (const auto& each :
         std::span(input.pVertexAttributeDescriptions, input.vertexAttributeDescriptionCount))
      lines += fmt::format("  attribute location={} binding={} format={} offset={}\n", each.location,
                           each.binding, +each.format, each.offset);
    const VkPipelineColorBlendAttachmentState& blend = *info->pColorBlendState->pAttachments;
    lines += passes_.at(info->renderPass) +
             fmt::format(
                 "  graphics topology={} depth-compare={} blend={} source={} target={} source-alpha={} "
                 "target-alpha={} write-mask={:#x}\n",
                 +info->pInputAssemblyState->topology,
                 info->pDepthStencilState != nullptr ? +info->pDepthStencilState->depthCompareOp : 0,
                 blend.blendEnable, +blend.srcColorBlendFactor, +blend.dstColorBlendFactor,
                 +blend.srcAlphaBlendFactor, +blend.dstAlphaBlendFactor, blend.colorWriteMask);
  }

  // A launch comes as these calls, in this order.
  void update_sets(std::uint32_t count, const VkWriteDescriptorSet* writes, std::uint32_t,
                   const VkCopyDescriptorSet*) {
    for (const VkWriteDescriptorSet& write : std::span(writes, count)) {
      const VkDescriptorType type = write.descriptorType;
      std::string words = fmt::format("binding={} type={}", write.dstBinding, +type);
      if (type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) {
        const auto [buffer, offset, range] = *write.pBufferInfo;
        words += fmt::format(" buffer={} offset={} bytes={}",
                             use(buffer, type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER), offset,
                             std::min(range, buffers.at(buffer).bytes - offset));
      } else if (type != VK_DESCRIPTOR_TYPE_SAMPLER) {
        words += " view=" + use(write.pImageInfo->imageView, type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
      }
      if (type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
        words += " sampler=" + name(launch_.uses.emplace_back(samplers_.at(write.pImageInfo->sampler)));
      written_.emplace_back(write.dstSet, words);
    }
  }

  void begin_label(const VkDebugUtilsLabelEXT* label) { launch_.pipeline = label->pLabelName; }
  void end_label() {}

  void bind_pipeline(VkPipelineBindPoint, VkPipeline pipeline) {
    launch_.lines = fmt::format("use pipeline={}\n", name(launch_.uses.emplace_back(named(pipeline))));
  }

  void bind_sets(VkPipelineBindPoint, VkPipelineLayout, std::uint32_t, std::uint32_t count,
                 const VkDescriptorSet* sets, std::uint32_t, const std::uint32_t*) {
    for (const auto& [set, words] : std::exchange(written_, {}))
      launch_.lines += fmt::format("  bind set={} {}\n", std::find(sets, sets + count, set) - sets, words);
  }

  void push_constants(VkPipelineLayout, VkShaderStageFlags, std::uint32_t, std::uint32_t bytes,
                      const void* values) {
    std::vector<std::uint32_t> words(bytes / sizeof(std::uint32_t));
    std::memcpy(words.data(), values, bytes);
    launch_.lines += fmt::format("  push words={:#x}\n", fmt::join(words, ","));
  }

  void begin_render_pass(const VkRenderPassBeginInfo* info, VkSubpassContents) {
    const std::vector<VkImageView>& views = framebuffers_.at(info->framebuffer);
    draw_ = fmt::format("  draw target={} width={} height={}", use(views[0], true),
                        info->renderArea.extent.width, info->renderArea.extent.height);
    if (views.size() > 1) draw_ += " depth=" + use(views[1], false);
  }

  void bind_vertices(std::uint32_t binding, std::uint32_t, const VkBuffer* buffer, const VkDeviceSize*) {
    launch_.lines += fmt::format("  vertices binding={} buffer={}\n", binding, use(*buffer, false));
  }
  void bind_indices(VkBuffer buffer, VkDeviceSize, VkIndexType) { draw_ += " indices=" + use(buffer, false); }

  void dispatch(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
    launched(fmt::format("  dispatch x={} y={} z={}", x, y, z));
  }
  void dispatch_indirect(VkBuffer buffer, VkDeviceSize offset) {
    launched(fmt::format("  dispatch indirect={} offset={}", use(buffer, false), offset));
  }
  void draw(std::uint32_t vertices, std::uint32_t instances, std::uint32_t, std::uint32_t) {
    if (launch_.pipeline != "fill")
      return launched(fmt::format("{} vertices={} instances={}", draw_, vertices, instances));
    // The harness draws its inputs to have them compressed, which needs no shader here.
    const Trace::Step fill = std::exchange(launch_, {});
    copy_whole(trace->objects[fill.uses.front()].needs.front(), fill.changes.front());
  }
  void draw_indexed(std::uint32_t indices, std::uint32_t instances, std::uint32_t, std::int32_t,
                    std::uint32_t) {
    draw(indices, instances, 0, 0);
  }
  void draw_indirect(VkBuffer buffer, VkDeviceSize offset, std::uint32_t, std::uint32_t) {
    launched(fmt::format("{} indirect={} offset={}", draw_, use(buffer, false), offset));
  }

  void fill_buffer(VkBuffer handle, VkDeviceSize offset, VkDeviceSize bytes, std::uint32_t word) {
    const Held& buffer = buffers.at(handle);
    bytes = std::min(bytes, buffer.bytes / sizeof word * sizeof word - offset);
    record({fmt::format("fill buffer={} offset={} bytes={} word={:#x}", name(buffer.id), offset, bytes, word),
            {buffer.id},
            {buffer.id},
            bytes == buffer.bytes});
  }

  void clear_image(VkImage image, VkImageLayout, const VkClearColorValue* colour, std::uint32_t,
                   const VkImageSubresourceRange*) {
    const Id id = images.at(image);
    record({fmt::format("clear image={} words={:#x}", name(id), fmt::join(colour->uint32, ",")),
            {id},
            {id},
            trace->objects[id].filled_by_load});
  }

  void copy_buffer(VkBuffer source, VkBuffer target, std::uint32_t count, const VkBufferCopy* regions) {
    const Held &from = buffers.at(source), &to = buffers.at(target);
    if (to.on_host != nullptr) return;
    for (const auto [start, offset, bytes] : std::span(regions, count)) {
      Trace::Step step =
          from.on_host != nullptr
              ? trace->load(to.id, std::make_shared<std::string>(from.on_host + start, bytes), offset)
              : Trace::Step{fmt::format("copy from={} start={} to={} offset={} bytes={}", name(from.id),
                                        start, name(to.id), offset, bytes),
                            {from.id, to.id},
                            {to.id}};
      step.replaces = bytes == to.bytes;
      record(step);
    }
  }

  void copy_buffer_to_image(VkBuffer source, VkImage image, VkImageLayout, std::uint32_t,
                            const VkBufferImageCopy*) {
    const Held& from = buffers.at(source);
    if (from.on_host == nullptr) throw Error("cannot trace a copy from device memory to an image");
    record(trace->load(images.at(image), std::make_shared<std::string>(from.on_host, from.bytes)));
  }

  void copy_image(VkImage from, VkImageLayout, VkImage to, VkImageLayout, std::uint32_t, const VkImageCopy*) {
    copy_whole(images.at(from), images.at(to));
  }

  struct Held {
    Id id = 0;
    VkDeviceSize bytes = 0;
    const char* on_host = nullptr;
  };
  const Api driver;
  Trace* trace;
  std::map<VkBuffer, Held> buffers;
  std::map<VkImage, Id> images;

 private:
  // It becomes an object at its first use, which tells its name.
  struct Described {
    std::vector<std::pair<Trace::Object, std::string>> shaders;  // each with its entry point
    std::string rest;
    std::optional<Id> id;
  };

  [[nodiscard]] const std::string& name(Id id) const { return trace->objects[id].name; }

  Id add(const std::string& kind, const std::string& words, std::vector<Id> needs = {}) {
    const std::string called = kind + std::to_string(++counts_[kind]);
    trace->objects.push_back({called, fmt::format("{} name={} {}\n", kind, called, words), std::move(needs)});
    return trace->objects.size() - 1;
  }

  std::string unused_name(const std::string& kind, const std::string& wanted) {
    const int count = ++counts_[kind + ' ' + plain_word(wanted)];
    return plain_word(wanted) + (count > 1 ? fmt::format(".{}", count) : "");
  }

  Described described(std::span<const VkPipelineShaderStageCreateInfo> stages, VkPipelineLayout layout) {
    Described pipeline;
    for (const VkPipelineShaderStageCreateInfo& stage : stages)
      pipeline.shaders.push_back({{.spirv = modules_.at(stage.module), .stage = stage.stage}, stage.pName});
    if (const VkSpecializationInfo* constants = stages.front().pSpecializationInfo) {
      for (const auto [id, offset, bytes] : std::span(constants->pMapEntries, constants->mapEntryCount))
        pipeline.rest += fmt::format("  constant id={} value={}\n", id,
                                     static_cast<const std::uint32_t*>(constants->pData)[offset / bytes]);
    }
    pipeline.rest += layouts_.at(layout);
    return pipeline;
  }

  Id shader_id(Trace::Object shader) {
    const auto known = std::ranges::find_if(trace->objects, [&](const Trace::Object& each) {
      return each.pipeline == launch_.pipeline && each.spirv == shader.spirv;
    });
    if (known != trace->objects.end()) return known - trace->objects.begin();
    shader.pipeline = launch_.pipeline;
    shader.name = unused_name(
        "shader", shader.pipeline + (shader.stage == VK_SHADER_STAGE_VERTEX_BIT ? "-vertex" : ""));
    shader.lines = fmt::format("shader name={0} file=shaders/{0}.spv\n", shader.name);
    trace->objects.push_back(std::move(shader));
    return trace->objects.size() - 1;
  }

  Id named(VkPipeline handle) {
    Described& described = pipelines_.at(handle);
    if (described.id) return *described.id;
    Trace::Object pipeline{unused_name("pipeline", launch_.pipeline)};
    pipeline.lines = fmt::format("pipeline name={}\n", pipeline.name);
    for (const auto& [shader, entry] : described.shaders) {
      if (entry.find_first_of(" \t\r\n") != std::string::npos)
        throw Unsupported("the name of an entry point has a space");
      pipeline.lines += fmt::format("  stage stage={:#x} shader={} entry={}\n", +shader.stage,
                                    name(pipeline.needs.emplace_back(shader_id(shader))), entry);
    }
    pipeline.lines += described.rest;
    trace->objects.push_back(std::move(pipeline));
    return described.id.emplace(trace->objects.size() - 1);
  }

  std::string use(VkImageView handle, bool writes) {
    const Id view = launch_.uses.emplace_back(views_.at(handle));
    if (writes) launch_.changes.push_back(trace->objects[view].needs.front());
    return name(view);
  }

  std::string use(VkBuffer handle, bool writes) {
    const auto [id, bytes, on_host] = buffers.at(handle);
    if (on_host != nullptr) record(trace->load(id, std::make_shared<std::string>(on_host, bytes)));
    if (writes) launch_.changes.push_back(id);
    return name(launch_.uses.emplace_back(id));
  }

  void launched(const std::string& line) {
    launch_.lines += line;
    record(std::exchange(launch_, {}));
  }

  void copy_whole(Id from, Id to) {
    if (const Trace::Bytes data = loaded_[from]) return record(trace->load(to, data));
    record({fmt::format("copy from={} to={}", name(from), name(to)),
            {from, to},
            {to},
            trace->objects[to].filled_by_load});
  }

  void record(Trace::Step step) {
    for (const Id id : step.changes) loaded_[id] = step.data;
    trace->steps.push_back(std::move(step));
  }

  std::map<std::string, int> counts_;
  std::map<VkDeviceMemory, const char*> mapped_;
  std::map<VkImageView, Id> views_;
  std::map<VkSampler, Id> samplers_;
  std::map<VkShaderModule, Spirv> modules_;
  std::map<VkDescriptorSetLayout, std::vector<VkDescriptorSetLayoutBinding>> set_layouts_;
  std::map<VkPipelineLayout, std::string> layouts_;
  std::map<VkRenderPass, std::string> passes_;
  std::map<VkFramebuffer, std::vector<VkImageView>> framebuffers_;
  std::map<VkPipeline, Described> pipelines_;
  std::map<Id, Trace::Bytes> loaded_;  // what each holds, if a load was the last to change it
  // The launch that is being recorded.
  Trace::Step launch_;
  std::vector<std::pair<VkDescriptorSet, std::string>> written_;
  std::string draw_;
};

// Vulkan's functions have no argument that could carry it.
Tracer* tracer = nullptr;

template <auto Function, auto Hear, class Result, class First, class... Rest>
VKAPI_ATTR Result VKAPI_CALL heard(First first, Rest... rest) {
  const auto driver = tracer->driver.*Function;
  if constexpr (std::is_void_v<Result>) {
    if (driver != nullptr) driver(first, rest...);  // a device may lack labels
    (tracer->*Hear)(rest...);
  } else {
    const VkResult result = driver(first, rest...);
    if (result == VK_SUCCESS) (tracer->*Hear)(rest...);
    return result;
  }
}

Api overheard(Api api) {
#define RAINBENCH_HEAR(function, member) api.function = heard<&Api::function, &Tracer::member>
  RAINBENCH_HEAR(vkMapMemory, map_memory);
  RAINBENCH_HEAR(vkFreeMemory, free_memory);
  RAINBENCH_HEAR(vkCreateBuffer, create_buffer);
  RAINBENCH_HEAR(vkBindBufferMemory, bind_buffer_memory);
  RAINBENCH_HEAR(vkCreateImage, create_image);
  RAINBENCH_HEAR(vkCreateImageView, create_image_view);
  RAINBENCH_HEAR(vkCreateShaderModule, create_shader_module);
  RAINBENCH_HEAR(vkCreateDescriptorSetLayout, create_set_layout);
  RAINBENCH_HEAR(vkCreatePipelineLayout, create_pipeline_layout);
  RAINBENCH_HEAR(vkCreateRenderPass, create_render_pass);
  RAINBENCH_HEAR(vkCreateFramebuffer, create_framebuffer);
  RAINBENCH_HEAR(vkCreateComputePipelines, create_compute);
  RAINBENCH_HEAR(vkCreateGraphicsPipelines, create_graphics);
  RAINBENCH_HEAR(vkUpdateDescriptorSets, update_sets);
  RAINBENCH_HEAR(vkCmdBeginDebugUtilsLabelEXT, begin_label);
  RAINBENCH_HEAR(vkCmdEndDebugUtilsLabelEXT, end_label);
  RAINBENCH_HEAR(vkCmdBindPipeline, bind_pipeline);
  RAINBENCH_HEAR(vkCmdBindDescriptorSets, bind_sets);
  RAINBENCH_HEAR(vkCmdPushConstants, push_constants);
  RAINBENCH_HEAR(vkCmdBeginRenderPass, begin_render_pass);
  RAINBENCH_HEAR(vkCmdBindVertexBuffers, bind_vertices);
  RAINBENCH_HEAR(vkCmdBindIndexBuffer, bind_indices);
  RAINBENCH_HEAR(vkCmdDispatch, dispatch);
  RAINBENCH_HEAR(vkCmdDispatchIndirect, dispatch_indirect);
  RAINBENCH_HEAR(vkCmdDraw, draw);
  RAINBENCH_HEAR(vkCmdDrawIndexed, draw_indexed);
  RAINBENCH_HEAR(vkCmdDrawIndirect, draw_indirect);
  RAINBENCH_HEAR(vkCmdFillBuffer, fill_buffer);
  RAINBENCH_HEAR(vkCmdClearColorImage, clear_image);
  RAINBENCH_HEAR(vkCmdCopyBuffer, copy_buffer);
  RAINBENCH_HEAR(vkCmdCopyBufferToImage, copy_buffer_to_image);
  RAINBENCH_HEAR(vkCmdCopyImage, copy_image);
#undef RAINBENCH_HEAR
  return api;
}

void add_read(Trace::Id resource, Trace::Read read) {
  read.resource = resource;
  read.position = tracer->trace->steps.size();
  tracer->trace->reads.push_back(std::move(read));
}

}  // namespace

Trace::Step Trace::load(Id resource, Bytes data, std::uint64_t offset) const {
  const Object& object = objects[resource];
  return {.lines = fmt::format("load to={} offset={}", object.name, offset),
          .uses{resource},
          .changes{resource},
          .replaces = object.filled_by_load,
          .data = std::move(data),
          .file = "inputs/" + object.name};
}

void run_traced(Device& device, Trace& trace, const std::function<void()>& work) {
  Device::State& state = device.state();
  state.pipelines.clear();
  Tracer listening(device, trace);
  const Temporarily<Tracer*> current(tracer, &listening);
  const Temporarily functions(state.api, overheard(state.api));
  const Temporarily labels(state.handles.debug_labels, true);
  work();
}

bool is_tracing() { return tracer != nullptr; }

void note_read(VkImage image, Trace::Read read) {
  if (is_tracing()) add_read(tracer->images.at(image), std::move(read));
}

void note_read(VkBuffer buffer, Trace::Read read) {
  if (is_tracing()) add_read(tracer->buffers.at(buffer).id, std::move(read));
}

std::string plain_word(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char each) { return std::isalnum(each) == 0 && each != '_'; }, '-');
  return text;
}

}  // namespace rainbench::gpu
