#include "kernels/headless/headless.h"

#include <volk.h>
#include <fmt/core.h>

#include <mutex>

#include "kernels/headless/instance.h"
#include "kernels/headless/shader_needs.h"
#include "support/error.h"

namespace rainbench::gpu {
namespace {

DeviceHandles open_device(const Instance& instance, const DeviceInfo& chosen) {
  VkPhysicalDevice physical = instance.physical_devices().at(chosen.index);
  const auto offered =
      enumerate<VkExtensionProperties>([&](std::uint32_t* count, VkExtensionProperties* items) {
        return vkEnumerateDeviceExtensionProperties(physical, nullptr, count, items);
      });
  std::vector<const char*> extensions;
  for (const char* name :
       {"VK_KHR_portability_subset", VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME}) {
    if (has_extension(offered, name)) extensions.push_back(name);
  }
  const bool statistics = has_extension(offered, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics_feature{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      .pipelineExecutableInfo = VK_TRUE};
  const VkPhysicalDeviceFeatures features{.shaderStorageImageWriteWithoutFormat = VK_TRUE};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = chosen.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = statistics ? &statistics_feature : nullptr,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data(),
                                .pEnabledFeatures = &features};
  VkDevice device = VK_NULL_HANDLE;
  check_start(vkCreateDevice(physical, &info, nullptr, &device), "open " + chosen.name);
  return {vkGetInstanceProcAddr, instance.handle(), physical, device, instance.debug_utils(), statistics};
}

void refuse_unless_it_fits(const Device& device, const std::string& name, const ShaderNeeds& needs) {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(device.handles().physical, &properties);
  std::string excess = needs.beyond(device.limits());
  for (std::size_t axis = 0; axis < 3 && excess.empty(); ++axis) {
    if (const std::uint32_t most = properties.limits.maxComputeWorkGroupSize[axis];
        needs.group_size[axis] > most)
      excess = fmt::format("needs groups of {} along {}, where the limit is {}", needs.group_size[axis],
                           "xyz"[axis], most);
  }
  if (!excess.empty())
    throw InputError(fmt::format("cannot use shader '{}' on {}: it {}", name, device.info().name, excess));
}

}  // namespace

struct Headless::State {
  struct DestroyDevice {
    void operator()(VkDevice handle) const { vkDestroyDevice(handle, nullptr); }
  };

  explicit State(const HeadlessOptions& options)
      : instance(options.validate),
        handles(open_device(instance, choose_device(instance.describe_devices(), options))),
        owned(handles.device),
        device(handles, options.shaders),
        wait_limit(options.wait_limit) {
    const Api& api = device.api();
    api.vkGetDeviceQueue(device.handle(), device.info().queue_family, 0, &queue);
    fence = device.create<VkFence>(api.vkCreateFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                                   api.vkDestroyFence, "create a fence");
    for (const auto& [name, spirv] : options.shaders) {
      if (device.replaces(name))
        refuse_unless_it_fits(device, name, replaced.emplace(name, spirv).first->second);
    }
  }

  // At each dispatch, because a pipeline outlives the limits that it was made under.
  void admit(const Pipeline& pipeline) {
    const std::string& name = pipeline.name();
    auto needs = recorded.find(name);
    if (needs == recorded.end())
      needs =
          recorded
              .emplace(name, replaced.contains(name) ? replaced.at(name) : ShaderNeeds(embedded_spirv(name)))
              .first;
    if (const std::string excess = needs->second.beyond(device.limits()); !excess.empty())
      throw Unsupported(fmt::format("shader {} {}", name, excess));
  }

  Instance instance;
  DeviceHandles handles;
  std::unique_ptr<std::remove_pointer_t<VkDevice>, DestroyDevice> owned;
  Device device;
  std::chrono::nanoseconds wait_limit;
  std::mutex next_in_line;
  std::mutex submitting;
  VkQueue queue = VK_NULL_HANDLE;
  Handle<VkFence> fence;
  std::map<std::string, ShaderNeeds> replaced;
  std::map<std::string, ShaderNeeds> recorded;
};

std::vector<DeviceInfo> list_devices() { return Instance(false).describe_devices(); }

Headless::Headless(const HeadlessOptions& options) : state_(std::make_unique<State>(options)) {}

Headless::~Headless() {
  // Destroying a hung device would wait for it without end.
  if (device().abandoned()) static_cast<void>(state_.release());  // NOLINT(bugprone-unused-return-value)
}

Device& Headless::device() const { return state_->device; }

std::string Headless::uuid() const {
  VkPhysicalDeviceIDProperties identity{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &identity};
  vkGetPhysicalDeviceProperties2(state_->handles.physical, &properties);
  std::string text;
  for (const std::uint8_t byte : identity.deviceUUID) text += fmt::format("{:02x}", byte);
  for (const std::size_t gap : {20, 16, 12, 8}) text.insert(gap, 1, '-');
  return text;
}

// Vulkan has this call list the layers that the instance enabled.
std::vector<std::string> Headless::layers() const {
  std::vector<std::string> names;
  for (const VkLayerProperties& layer :
       enumerate<VkLayerProperties>([&](std::uint32_t* count, VkLayerProperties* items) {
         return vkEnumerateDeviceLayerProperties(state_->handles.physical, count, items);
       })) {
    names.emplace_back(layer.layerName);
  }
  return names;
}

std::map<std::string, bool> Headless::replacements() const {
  std::map<std::string, bool> ran;
  for (const auto& [name, needs] : state_->replaced) ran[name] = state_->recorded.contains(name);
  return ran;
}

Batch Headless::record(const std::function<void(Recorder&)>& commands) {
  const Api& api = device().api();
  const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = info().queue_family};
  auto pool = device().create<VkCommandPool>(api.vkCreateCommandPool, pool_info, api.vkDestroyCommandPool,
                                             "create a command pool");
  const VkCommandBufferAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = pool.get(),
                                               .commandBufferCount = 1};
  VkCommandBuffer buffer = VK_NULL_HANDLE;
  check(api.vkAllocateCommandBuffers(device().handle(), &allocation, &buffer), "allocate a command buffer");
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(api.vkBeginCommandBuffer(buffer, &begin), "begin a command buffer");

  Batch batch{std::move(pool), Recorder(device(), buffer)};
  batch.recorder.observe([this](const Pipeline& pipeline) { state_->admit(pipeline); });
  commands(batch.recorder);
  batch.recorder.full_barrier();
  check(api.vkEndCommandBuffer(buffer), "end a command buffer");
  return batch;
}

void Headless::run(const Batch& batch) {
  // A second thread may run recorded batches. With one mutex, it could take every turn.
  std::unique_lock waiting(state_->next_in_line);
  const std::scoped_lock turn(state_->submitting);
  waiting.unlock();

  if (device().abandoned()) throw DeviceLost("cannot submit work: the device hung earlier");
  const Api& api = device().api();
  VkCommandBuffer commands = batch.recorder.commands();
  VkFence fence = state_->fence.get();
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(api.vkQueueSubmit(state_->queue, 1, &submit, fence), "submit work");
  const VkResult waited =
      api.vkWaitForFences(device().handle(), 1, &fence, VK_TRUE, state_->wait_limit.count());
  if (waited == VK_TIMEOUT) device().abandon();
  check(waited, "finish the work");
  check(api.vkResetFences(device().handle(), 1, &fence), "reset a fence");
}

std::vector<std::byte> Headless::download(const Buffer& buffer) {
  if (buffer.bytes() == 0) return {};
  const Buffer readback(device(), buffer.bytes(), Memory::readback);
  run([&](Recorder& recorder) {
    recorder.copy(buffer, readback, std::array{VkBufferCopy{0, 0, buffer.bytes()}});
  });
  return {readback.mapped().begin(), readback.mapped().end()};
}

std::vector<std::string> Headless::take_messages() { return state_->instance.take_messages(); }

}  // namespace rainbench::gpu
