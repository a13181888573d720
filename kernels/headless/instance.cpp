#include "kernels/headless/instance.h"

#include <volk.h>

#include <algorithm>

#include "kernels/gpu/api.h"
#include "kernels/gpu/enumerate.h"
#include "kernels/gpu/errors.h"

namespace rainbench::gpu {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";
constexpr const char* no_driver =
    "no Vulkan driver found: install your GPU's driver, or mesa-vulkan-drivers for a software device. If "
    "VK_ICD_FILENAMES or VK_DRIVER_FILES is set, check the file that it names";

void load_vulkan() {
  static const VkResult loaded = volkInitialize();
  if (loaded != VK_SUCCESS) throw NoDevice("no Vulkan loader found: install libvulkan1 (libvulkan.so.1)");
}

void require_validation_layer() {
  const auto layers = enumerate(VkLayerProperties{}, vkEnumerateInstanceLayerProperties);
  const auto is_it = [](const VkLayerProperties& layer) {
    return std::string_view(layer.layerName) == validation_layer;
  };
  if (std::ranges::none_of(layers, is_it)) {
    throw NoDevice(
        "validation needs the layer VK_LAYER_KHRONOS_validation: install vulkan-validationlayers or the "
        "Vulkan SDK");
  }
}

}  // namespace

void check_start(VkResult result, std::string_view action) {
  try {
    check(result, action);
  } catch (const Error& error) {
    throw NoDevice(error.what());
  }
}

Instance::Instance(bool validate) {
  load_vulkan();
  if (validate) require_validation_layer();
  const auto offered = enumerate(VkExtensionProperties{}, vkEnumerateInstanceExtensionProperties, nullptr);
  debug_utils_ = validate || has_extension(offered, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  // MoltenVK is listed only to those who ask.
  const bool portability = has_extension(offered, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  std::vector<const char*> extensions;
  if (debug_utils_) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  if (portability) extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  if (validate) extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);

  const VkValidationFeatureEnableEXT synchronization =
      VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &synchronization};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "rainbench",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pNext = validate ? &features : nullptr,
      .flags = portability ? VkInstanceCreateFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR} : 0,
      .pApplicationInfo = &application,
      .enabledLayerCount = validate ? 1U : 0U,
      .ppEnabledLayerNames = &validation_layer,
      .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
      .ppEnabledExtensionNames = extensions.data()};
  const VkResult created = vkCreateInstance(&info, nullptr, &instance_);
  if (created == VK_ERROR_INCOMPATIBLE_DRIVER) throw NoDevice(no_driver);
  check_start(created, "start Vulkan");
  volkLoadInstance(instance_);
  if (validate) listen();
}

Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE) {
    // Asked for anew: volk keeps only the latest instance's functions, which may lack this one.
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance_, "vkDestroyDebugUtilsMessengerEXT"))(instance_, messenger_, nullptr);
  }
  vkDestroyInstance(instance_, nullptr);
}

void Instance::listen() {
  const auto hear = [](VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                       const VkDebugUtilsMessengerCallbackDataEXT* data, void* listener) -> VkBool32 {
    auto& self = *static_cast<Instance*>(listener);
    const std::scoped_lock lock(self.mutex_);
    self.messages_.emplace_back(data->pMessage);
    return VK_FALSE;
  };
  const VkDebugUtilsMessengerCreateInfoEXT info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = hear,
      .pUserData = this};
  check(vkCreateDebugUtilsMessengerEXT(instance_, &info, nullptr, &messenger_),
        "listen to the validation layer");
}

std::vector<VkPhysicalDevice> Instance::physical_devices() const {
  auto devices = enumerate(VkPhysicalDevice{}, vkEnumeratePhysicalDevices, instance_);
  if (devices.empty()) throw NoDevice(no_driver);
  return devices;
}

std::vector<DeviceInfo> Instance::describe_devices() const {
  std::vector<DeviceInfo> devices;
  for (VkPhysicalDevice physical : physical_devices()) {
    devices.push_back(describe_device(vkGetInstanceProcAddr, instance_, physical));
    devices.back().index = static_cast<std::uint32_t>(devices.size() - 1);
  }
  return devices;
}

std::vector<std::string> Instance::take_messages() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(messages_, {});
}

}  // namespace rainbench::gpu
