// Replays the Vulkan work that steps.txt lists, and judges its output. This file is the same for every case.
//
//   cc repro.c -lvulkan -o repro && ./repro [INDEX or part of a device's NAME]
//
// Exit status: 0 if the output is right, 1 if it is wrong, 2 if it cannot run.
//
// A line of steps.txt is a verb and words of the form key=value. A verb X is the function do_X. Every image
// stays in VK_IMAGE_LAYOUT_GENERAL, and every command is submitted alone, with a full barrier after it.

#include <float.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CHECK(call) check(call, #call)
#define WITHIN(limit, needed) within(#limit, properties.properties.limits.limit, needed)

enum { most_sets = 32, most_bindings = 512, most_items = 64, most_words = 1024, most_shown = 5 };

// ---- Reading steps.txt

static char line[16384];
static char* words[most_items];  // of that line
static size_t word_count;
static unsigned line_number;

static void give_up(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fflush(stdout);
  fputs("CANNOT RUN: ", stderr);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  if (line_number > 0) fprintf(stderr, " (steps.txt, line %u)", line_number);
  fputc('\n', stderr);
  exit(2);
}

static void check(VkResult result, const char* call) {
  if (result == VK_ERROR_DEVICE_LOST) give_up("the device was lost");
  if (result < 0 || result == VK_TIMEOUT)
    give_up("%.*s gave VkResult %d", (int)strcspn(call, "("), call, result);
}

// Null if the line has no such key.
static const char* given(const char* key) {
  const size_t length = strlen(key);
  for (size_t i = 1; i < word_count; ++i) {
    if (strncmp(words[i], key, length) == 0 && words[i][length] == '=') return words[i] + length + 1;
  }
  return NULL;
}

static const char* text(const char* key) {
  if (!given(key)) give_up("%s needs %s=", words[0], key);
  return given(key);
}

static double real(const char* key) {
  char* end;
  const double value = strtod(text(key), &end);
  if (end == text(key) || *end != '\0' || !(value >= 0)) give_up("%s=%s is no fit number", key, text(key));
  return value;
}

static uint32_t number(const char* key) { return (uint32_t)real(key); }
static VkDeviceSize large(const char* key) { return (VkDeviceSize)real(key); }

// The numbers of words=A,B,C. Gives how many there are.
static uint32_t list(uint32_t* values, uint32_t most) {
  uint32_t count = 0;
  for (const char* at = text("words"); at && count < most; at = strchr(at + 1, ','))
    values[count++] = (uint32_t)strtoul(at + (*at == ','), NULL, 0);
  return count;
}

static void* zeros(size_t bytes) {
  void* memory = calloc(bytes + 1, 1);
  if (!memory) give_up("out of memory");
  return memory;
}

static char* copy_of(const char* original) {
  return memcpy(zeros(strlen(original)), original, strlen(original));
}

// The file that the line names, which must have the size that the line gives, if it gives one.
static void* file_contents(size_t* bytes) {
  FILE* file = fopen(text("file"), "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0 || ftell(file) < 0) give_up("cannot read %s", text("file"));
  *bytes = (size_t)ftell(file);
  void* data = zeros(*bytes);
  if (fseek(file, 0, SEEK_SET) != 0 || fread(data, 1, *bytes, file) != *bytes)
    give_up("cannot read %s", text("file"));
  if (given("bytes") && *bytes != large("bytes"))
    give_up("%s must have %s bytes", text("file"), text("bytes"));
  fclose(file);
  return data;
}

// ---- Named objects. Each uses the members that its kind needs.

typedef struct Object {
  struct Object* older;
  char *kind, *name;
  void* data;  // a shader's code, or what was read back
  size_t bytes;
  VkFormat format;
  VkExtent3D size;
  uint32_t layers;
  VkImageUsageFlags usage;
  bool filters;  // a sampler
  VkDeviceMemory memory;
  VkBuffer buffer;
  VkImage image;
  VkImageView view;
  VkSampler sampler;
  VkShaderModule module;
  VkShaderStageFlags stages;
  uint32_t set_count;
  VkDescriptorSetLayout set_layouts[most_sets];
  VkPipelineLayout layout;
  VkRenderPass render_pass;
  VkPipeline pipeline;
} Object;

static Object* newest;

// Its kind is the line's verb.
static Object* new_object(void) {
  Object* object = zeros(sizeof *object);
  *object = (Object){.older = newest, .kind = copy_of(words[0]), .name = copy_of(text("name"))};
  return newest = object;
}

// The one that the line names under `key`, which must be of one of `kinds`.
static Object* find(const char* key, const char* kinds) {
  for (Object* object = newest; object; object = object->older) {
    if (strcmp(object->name, text(key)) == 0 && strstr(kinds, object->kind)) return object;
  }
  give_up("there is no %s called %s", kinds, text(key));
  return NULL;
}

// ---- The device

static const char* wanted_device;
static VkInstance instance;
static VkPhysicalDevice physical;
static VkPhysicalDeviceSubgroupProperties subgroups = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
static VkPhysicalDeviceProperties2 properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                                 .pNext = &subgroups};
static VkDevice device;
static VkQueue queue;
static bool queue_draws;
static VkFence fence;
static VkCommandPool command_pool;
static VkCommandBuffer commands;  // always being recorded
static VkDescriptorPool descriptor_pool;

static struct Features {
  VkPhysicalDeviceFeatures2 v10;
  VkPhysicalDeviceVulkan11Features v11;
  VkPhysicalDeviceVulkan12Features v12;
  VkPhysicalDeviceVulkan13Features v13;
  VkPhysicalDeviceRobustness2FeaturesEXT robust;
} offered, enabled;

// A feature is enabled for the SPIR-V capability of this number. Others are enabled, where they are offered,
// for shaders that were not written for the least of devices.
enum { lenient = -1 };
#define CORE(name, capability) {#name, &offered.v10.features.name, &enabled.v10.features.name, capability}
#define LATER(set, name, capability) {#name, &offered.set.name, &enabled.set.name, capability}
static const struct Feature {
  const char* name;
  VkBool32 *offered, *enabled;
  int64_t capability;
} features[] = {
    CORE(shaderFloat64, 10),
    CORE(shaderInt64, 11),
    CORE(shaderInt16, 22),
    CORE(shaderImageGatherExtended, 25),
    CORE(shaderClipDistance, 32),
    CORE(shaderCullDistance, 33),
    CORE(sampleRateShading, 35),
    CORE(shaderResourceMinLod, 42),
    CORE(imageCubeArray, 45),
    CORE(sampleRateShading, 52),
    CORE(shaderStorageImageReadWithoutFormat, 55),
    CORE(shaderStorageImageWriteWithoutFormat, 56),
    LATER(v11, shaderDrawParameters, 4427),
    LATER(v11, storageBuffer16BitAccess, 4433),
    LATER(v11, uniformAndStorageBuffer16BitAccess, 4434),
    LATER(v11, storagePushConstant16, 4435),
    LATER(v11, storageInputOutput16, 4436),
    LATER(v12, shaderFloat16, 9),
    LATER(v12, shaderInt8, 39),
    LATER(v12, uniformAndStorageBuffer8BitAccess, 4449),
    LATER(v12, storagePushConstant8, 4450),
    LATER(v12, vulkanMemoryModel, 5345),
    LATER(v12, vulkanMemoryModelDeviceScope, 5346),
    LATER(v13, shaderDemoteToHelperInvocation, 5379),
    CORE(largePoints, lenient),
    CORE(drawIndirectFirstInstance, lenient),
    CORE(vertexPipelineStoresAndAtomics, lenient),
    CORE(fragmentStoresAndAtomics, lenient),
    LATER(v12, scalarBlockLayout, lenient),
    LATER(v12, uniformBufferStandardLayout, lenient),
    LATER(v12, shaderSubgroupExtendedTypes, lenient),
    LATER(v12, vulkanMemoryModelDeviceScope, lenient),
    LATER(v13, maintenance4, lenient),
    LATER(v13, shaderTerminateInvocation, lenient),
    LATER(v13, shaderZeroInitializeWorkgroupMemory, lenient),
    LATER(v13, robustImageAccess, lenient),
    LATER(robust, robustImageAccess2, lenient),
};

static uint32_t minor_version(void) { return VK_API_VERSION_MINOR(properties.properties.apiVersion); }

// Of the instance, until a device is chosen.
static bool has_extension(const char* name) {
  static VkExtensionProperties all[1024];
  uint32_t count = COUNT(all);
  CHECK(physical ? vkEnumerateDeviceExtensionProperties(physical, NULL, &count, all)
                 : vkEnumerateInstanceExtensionProperties(NULL, &count, all));
  for (uint32_t i = 0; i < count; ++i) {
    if (strcmp(all[i].extensionName, name) == 0) return true;
  }
  return false;
}

// Chains the structures that this device knows.
static void chain(struct Features* set) {
  set->v10.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  set->v11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
  set->v12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
  set->v13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
  set->robust.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT;
  set->v10.pNext = minor_version() >= 2 ? &set->v11 : NULL;
  set->v11.pNext = &set->v12;
  set->v12.pNext = minor_version() >= 3 ? &set->v13 : NULL;
  if (!has_extension("VK_EXT_robustness2")) return;
  set->robust.pNext = set->v10.pNext;
  set->v10.pNext = &set->robust;
}

// The device that the user names. Else one like that on which the case was exported, else a GPU, else any.
static void do_choose(void) {
  const char* portability = "VK_KHR_portability_enumeration";
  const uint32_t portable = has_extension(portability);
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .flags = portable,  // VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR
                                     .pApplicationInfo = &application,
                                     .enabledExtensionCount = portable,
                                     .ppEnabledExtensionNames = &portability};
  const VkResult created = vkCreateInstance(&info, NULL, &instance);
  if (created == VK_ERROR_INCOMPATIBLE_DRIVER) give_up("there is no Vulkan driver");
  check(created, "vkCreateInstance");
  VkPhysicalDevice all[most_items];
  uint32_t count = COUNT(all);
  CHECK(vkEnumeratePhysicalDevices(instance, &count, all));
  int best = 0;
  for (uint32_t i = 0; i < count; ++i) {
    VkPhysicalDeviceProperties each;
    vkGetPhysicalDeviceProperties(all[i], &each);
    int rank = each.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
    if (each.vendorID == number("vendor")) rank = each.deviceID == number("device") ? 4 : 3;
    if (wanted_device) {
      char* end;
      const unsigned long index = strtoul(wanted_device, &end, 10);
      rank = *end == '\0' && index < count ? index == i : strstr(each.deviceName, wanted_device) != NULL;
    }
    if (rank <= best) continue;
    best = rank;
    physical = all[i];
    properties.properties = each;
  }
  if (!physical) give_up("there is no Vulkan device %s", wanted_device ? wanted_device : "at all");
  if (minor_version() < 1) give_up("the device lacks Vulkan 1.1");
  static VkPhysicalDeviceDriverProperties driver = {.sType =
                                                        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  if (minor_version() >= 2) subgroups.pNext = &driver;
  vkGetPhysicalDeviceProperties2(physical, &properties);
  printf("Device: %s; driver: %s %s\n", properties.properties.deviceName, driver.driverName,
         driver.driverInfo);
  chain(&offered);
  chain(&enabled);
  vkGetPhysicalDeviceFeatures2(physical, &offered.v10);
}

static void within(const char* limit, uint64_t most, uint64_t needed) {
  if (needed > most)
    give_up("the case needs a %s of %.0f, and the device has %.0f", limit, (double)needed, (double)most);
}

static bool offers(VkFormat format, VkFormatFeatureFlags feature) {
  VkFormatProperties has;
  vkGetPhysicalDeviceFormatProperties(physical, format, &has);
  return (has.optimalTilingFeatures & feature) != 0;
}

static void require(const struct Feature* feature) {
  if (!*feature->offered)
    give_up("the device lacks the feature %s in Vulkan 1.%u", feature->name, minor_version());
  *feature->enabled = VK_TRUE;
}

static void do_precision(void) {
  WITHIN(subTexelPrecisionBits, number("sub-texel-bits"));
  WITHIN(subPixelPrecisionBits, number("sub-pixel-bits"));
}

static void do_feature(void) {
  for (size_t i = 0; i < COUNT(features); ++i) {
    if (strcmp(features[i].name, text("name")) == 0) require(&features[i]);
  }
}

static void do_group(void) {
  WITHIN(maxComputeWorkGroupSize[0], number("x"));
  WITHIN(maxComputeWorkGroupSize[1], number("y"));
  WITHIN(maxComputeWorkGroupSize[2], number("z"));
  WITHIN(maxComputeWorkGroupInvocations, large("x") * large("y") * large("z"));
  WITHIN(maxComputeSharedMemorySize, large("shared-bytes"));
}

// Loads the code, and asks for the features that its capabilities need.
static void do_shader(void) {
  enum { op_capability = 2 << 16 | 17, first_of_subgroups = 61, last_of_subgroups = 68 };
  Object* shader = new_object();
  const uint32_t* code = shader->data = file_contents(&shader->bytes);
  if (shader->bytes < 20 || shader->bytes % 4 != 0 || code[0] != 0x07230203)
    give_up("%s is no SPIR-V", text("file"));
  const uint32_t minor = code[1] > 0x10500 ? 3 : code[1] > 0x10300 ? 2 : 1;
  if (minor_version() < minor) give_up("%s needs Vulkan 1.%u", text("file"), minor);
  for (size_t at = 5; at + 1 < shader->bytes / 4 && code[at] == op_capability; at += 2) {
    const uint32_t capability = code[at + 1];
    for (size_t i = 0; i < COUNT(features); ++i) {
      if (features[i].capability == capability) require(&features[i]);
    }
    if (capability >= first_of_subgroups && capability <= last_of_subgroups &&
        (subgroups.supportedOperations >> (capability - first_of_subgroups) & 1) == 0)
      give_up("the device lacks subgroup operations that %s needs", text("file"));
  }
}

static void begin_commands(void) {
  const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  CHECK(vkBeginCommandBuffer(commands, &info));
}

static void do_open(void) {
  for (size_t i = 0; i < COUNT(features) && number("lenient"); ++i) {
    if (features[i].capability == lenient) *features[i].enabled |= *features[i].offered;
  }
  const char* extensions[2];
  uint32_t extension_count = 0;
  if (has_extension("VK_KHR_portability_subset")) extensions[extension_count++] = "VK_KHR_portability_subset";
  if (has_extension("VK_EXT_robustness2")) extensions[extension_count++] = "VK_EXT_robustness2";

  VkQueueFamilyProperties families[most_items];
  uint32_t count = COUNT(families), family = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  while (family < count && (families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) ++family;
  if (family == count) give_up("the device has no compute queue");
  queue_draws = families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queues = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueFamilyIndex = family,
                                          .queueCount = 1,
                                          .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &enabled.v10,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queues,
                                   .enabledExtensionCount = extension_count,
                                   .ppEnabledExtensionNames = extensions};
  CHECK(vkCreateDevice(physical, &info, NULL, &device));
  vkGetDeviceQueue(device, family, 0, &queue);

  const VkFenceCreateInfo unsignalled = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  CHECK(vkCreateFence(device, &unsignalled, NULL, &fence));
  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                        .queueFamilyIndex = family};
  CHECK(vkCreateCommandPool(device, &pool, NULL, &command_pool));
  const VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = command_pool,
                                           .commandBufferCount = 1};
  CHECK(vkAllocateCommandBuffers(device, &one, &commands));
  begin_commands();
  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_SAMPLER, most_bindings},
                                        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, most_bindings},
                                        {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, most_bindings},
                                        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, most_bindings},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, most_bindings},
                                        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, most_bindings}};
  const VkDescriptorPoolCreateInfo descriptors = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                  .maxSets = most_sets,
                                                  .poolSizeCount = COUNT(sizes),
                                                  .pPoolSizes = sizes};
  CHECK(vkCreateDescriptorPool(device, &descriptors, NULL, &descriptor_pool));
}

// Runs what has been recorded, and waits for up to ten minutes.
static void submit(void) {
  const VkMemoryBarrier all = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, NULL,
                       0, NULL);
  CHECK(vkEndCommandBuffer(commands));
  const VkSubmitInfo info = {
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &info, fence));
  CHECK(vkWaitForFences(device, 1, &fence, VK_TRUE, 600000000000));
  CHECK(vkResetFences(device, 1, &fence));
  begin_commands();
}

// ---- Buffers, images and samplers

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
  while ((needs.memoryTypeBits >> info.memoryTypeIndex & 1) == 0 ||
         (kinds.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags) {
    if (++info.memoryTypeIndex == kinds.memoryTypeCount) give_up("the device has no fitting kind of memory");
  }
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(device, &info, NULL, &memory));
  return memory;
}

static void make_buffer(Object* buffer, VkBufferUsageFlags usage, VkMemoryPropertyFlags flags) {
  const VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = buffer->bytes, .usage = usage};
  CHECK(vkCreateBuffer(device, &info, NULL, &buffer->buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer->buffer, &needs);
  buffer->memory = allocate(needs, flags);
  CHECK(vkBindBufferMemory(device, buffer->buffer, buffer->memory, 0));
}

static void destroy(const Object* object) {
  vkDestroyPipeline(device, object->pipeline, NULL);
  vkDestroyRenderPass(device, object->render_pass, NULL);
  vkDestroyPipelineLayout(device, object->layout, NULL);
  for (uint32_t set = 0; set < object->set_count; ++set)
    vkDestroyDescriptorSetLayout(device, object->set_layouts[set], NULL);
  vkDestroyShaderModule(device, object->module, NULL);
  vkDestroySampler(device, object->sampler, NULL);
  vkDestroyImageView(device, object->view, NULL);
  vkDestroyImage(device, object->image, NULL);
  vkDestroyBuffer(device, object->buffer, NULL);
  vkFreeMemory(device, object->memory, NULL);
}

static VkImageAspectFlags aspect_of(VkFormat format) {
  const bool depth = format >= VK_FORMAT_D16_UNORM && format <= VK_FORMAT_D32_SFLOAT_S8_UINT;
  return depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

static void do_buffer(void) {
  Object* buffer = new_object();
  buffer->bytes = large("bytes");
  make_buffer(buffer, number("usage"), VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

static void do_image(void) {
  Object* image = new_object();
  // Shaders may still use an image that is too large to draw into.
  const VkPhysicalDeviceLimits* limits = &properties.properties.limits;
  image->usage = number("usage");
  if (number("width") > limits->maxFramebufferWidth || number("height") > limits->maxFramebufferHeight)
    image->usage &= ~(VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
  const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                  .flags = number("flags"),
                                  .imageType = VK_IMAGE_TYPE_2D,
                                  .format = number("format"),
                                  .extent = {number("width"), number("height"), 1},
                                  .mipLevels = number("levels"),
                                  .arrayLayers = number("layers"),
                                  .samples = VK_SAMPLE_COUNT_1_BIT,
                                  .usage = image->usage};
  VkImageFormatProperties most;
  if (vkGetPhysicalDeviceImageFormatProperties(physical, info.format, info.imageType, info.tiling, info.usage,
                                               info.flags, &most) != VK_SUCCESS)
    give_up("the device has no images of VkFormat %d with the usage %#x", info.format, info.usage);
  within("image width", most.maxExtent.width, info.extent.width);
  within("image height", most.maxExtent.height, info.extent.height);
  within("number of layers", most.maxArrayLayers, info.arrayLayers);
  VkImageAspectFlags aspects = aspect_of(info.format);
  if (aspects == VK_IMAGE_ASPECT_DEPTH_BIT && !queue_draws)
    give_up("the device's queue cannot fill a depth buffer");
  if (info.format == VK_FORMAT_D24_UNORM_S8_UINT) aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
  image->format = info.format;
  image->size = info.extent;
  image->layers = info.arrayLayers;
  CHECK(vkCreateImage(device, &info, NULL, &image->image));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, image->image, &needs);
  image->memory = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  CHECK(vkBindImageMemory(device, image->image, image->memory, 0));
  const VkImageMemoryBarrier to_general = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .newLayout = VK_IMAGE_LAYOUT_GENERAL,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image->image,
      .subresourceRange = {aspects, 0, info.mipLevels, 0, info.arrayLayers}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                       NULL, 0, NULL, 1, &to_general);
  submit();
}

static void do_view(void) {
  Object* view = new_object();
  const Object* image = find("image", "image");
  view->format = number("format");
  const VkImageViewUsageCreateInfo only = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                           .usage = given("usage") ? number("usage") & image->usage : 0};
  const VkImageViewCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .pNext = only.usage ? &only : NULL,
      .image = image->image,
      .viewType = number("type"),
      .format = view->format,
      .subresourceRange = {aspect_of(view->format), number("level"), number("levels"), number("layer"),
                           number("layers")}};
  CHECK(vkCreateImageView(device, &info, NULL, &view->view));
}

static void do_sampler(void) {
  Object* sampler = new_object();
  sampler->filters = number("filter") == VK_FILTER_LINEAR;
  const VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                    .magFilter = number("filter"),
                                    .minFilter = number("filter"),
                                    .mipmapMode = number("mipmap"),
                                    .addressModeU = number("address"),
                                    .addressModeV = number("address"),
                                    .addressModeW = number("address"),
                                    .maxLod = (float)real("max-lod"),
                                    .unnormalizedCoordinates = number("unnormalized")};
  CHECK(vkCreateSampler(device, &info, NULL, &sampler->sampler));
}

// ---- Pipelines. The lines after `pipeline` fill in a draft, until `compute` or `graphics` builds it.

static struct Draft {
  Object* object;
  VkPipelineShaderStageCreateInfo stages[2];
  VkSpecializationInfo constants;
  VkSpecializationMapEntry entries[most_items];
  uint32_t values[most_items];
  VkDescriptorSetLayoutBinding bindings[most_sets][most_bindings];
  VkVertexInputBindingDescription streams[most_items];
  VkVertexInputAttributeDescription attributes[most_items];
  uint32_t stage_count, binding_counts[most_sets], stream_count, attribute_count;
  uint64_t of_type[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1];
} draft;

static uint32_t below(uint32_t index, size_t count) {
  if (index >= count) give_up("%s goes beyond the %zu that there is room for", words[0], count);
  return index;
}

static void do_pipeline(void) {
  memset(&draft, 0, sizeof draft);
  draft.object = new_object();
  draft.constants = (VkSpecializationInfo){.pMapEntries = draft.entries, .pData = draft.values};
}

static void do_stage(void) {
  Object* shader = find("shader", "shader");
  const VkShaderModuleCreateInfo code = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = shader->bytes, .pCode = shader->data};
  if (!shader->module) CHECK(vkCreateShaderModule(device, &code, NULL, &shader->module));
  draft.object->stages |= number("stage");
  draft.stages[below(draft.stage_count++, 2)] =
      (VkPipelineShaderStageCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                        .stage = number("stage"),
                                        .module = shader->module,
                                        .pName = copy_of(text("entry")),
                                        .pSpecializationInfo = &draft.constants};
}

static void do_constant(void) {
  const uint32_t i = below(draft.constants.mapEntryCount++, most_items);
  draft.entries[i] = (VkSpecializationMapEntry){number("id"), 4 * i, 4};
  draft.values[i] = number("value");
  draft.constants.dataSize += 4;
}

static void do_binding(void) {
  const uint32_t set = below(number("set"), most_sets);
  draft.bindings[set][below(draft.binding_counts[set]++, most_bindings)] =
      (VkDescriptorSetLayoutBinding){number("binding"), number("type"), 1, draft.object->stages, NULL};
  ++draft.of_type[below(number("type"), COUNT(draft.of_type))];
}

static void do_layout(void) {
  const uint64_t combined = draft.of_type[VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER];
  WITHIN(maxPerStageDescriptorSamplers, combined + draft.of_type[VK_DESCRIPTOR_TYPE_SAMPLER]);
  WITHIN(maxPerStageDescriptorSampledImages, combined + draft.of_type[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE]);
  WITHIN(maxPerStageDescriptorStorageImages, draft.of_type[VK_DESCRIPTOR_TYPE_STORAGE_IMAGE]);
  WITHIN(maxPerStageDescriptorUniformBuffers, draft.of_type[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER]);
  WITHIN(maxPerStageDescriptorStorageBuffers, draft.of_type[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER]);
  WITHIN(maxBoundDescriptorSets, number("sets"));
  WITHIN(maxPushConstantsSize, number("push-bytes"));
  Object* pipeline = draft.object;
  pipeline->set_count = below(number("sets") - 1, most_sets) + 1;
  for (uint32_t set = 0; set < pipeline->set_count; ++set) {
    const VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = draft.binding_counts[set],
        .pBindings = draft.bindings[set]};
    CHECK(vkCreateDescriptorSetLayout(device, &info, NULL, &pipeline->set_layouts[set]));
  }
  const VkPushConstantRange push = {pipeline->stages, 0, number("push-bytes")};
  const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = pipeline->set_count,
                                           .pSetLayouts = pipeline->set_layouts,
                                           .pushConstantRangeCount = push.size > 0,
                                           .pPushConstantRanges = &push};
  CHECK(vkCreatePipelineLayout(device, &info, NULL, &pipeline->layout));
}

static void do_compute(void) {
  const VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                            .stage = draft.stages[0],
                                            .layout = draft.object->layout};
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &draft.object->pipeline));
}

static void do_stream(void) {
  WITHIN(maxVertexInputBindings, large("binding") + 1);
  draft.streams[below(draft.stream_count++, most_items)] =
      (VkVertexInputBindingDescription){number("binding"), number("stride"), number("rate")};
}

static void do_attribute(void) {
  WITHIN(maxVertexInputAttributes, large("location") + 1);
  draft.attributes[below(draft.attribute_count++, most_items)] = (VkVertexInputAttributeDescription){
      number("location"), number("binding"), number("format"), number("offset")};
}

static VkAttachmentDescription attachment(VkFormat format, VkAttachmentLoadOp load) {
  return (VkAttachmentDescription){.format = format,
                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                   .loadOp = load,
                                   .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                   .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                   .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                   .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
}

static void do_attachments(void) {
  if (!queue_draws) give_up("the device's queue cannot draw");
  draft.object->format = number("colour");
  const VkAttachmentDescription both[] = {attachment(number("colour"), number("load")),
                                          attachment(number("depth"), VK_ATTACHMENT_LOAD_OP_LOAD)};
  const VkAttachmentReference colour = {0, VK_IMAGE_LAYOUT_GENERAL}, depth = {1, VK_IMAGE_LAYOUT_GENERAL};
  const VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                        .pColorAttachments = &colour,
                                        .pDepthStencilAttachment = number("depth") ? &depth : NULL};
  const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                       .attachmentCount = number("depth") ? 2 : 1,
                                       .pAttachments = both,
                                       .subpassCount = 1,
                                       .pSubpasses = &subpass};
  CHECK(vkCreateRenderPass(device, &info, NULL, &draft.object->render_pass));
}

// Nothing is culled. A depth buffer, if there is one, is tested and not written.
static void do_graphics(void) {
  if (number("blend") && !offers(draft.object->format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
    give_up("the device cannot blend in VkFormat %d", draft.object->format);
  const VkPipelineVertexInputStateCreateInfo input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = draft.stream_count,
      .pVertexBindingDescriptions = draft.streams,
      .vertexAttributeDescriptionCount = draft.attribute_count,
      .pVertexAttributeDescriptions = draft.attributes};
  const VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = number("topology")};
  const VkPipelineViewportStateCreateInfo viewport = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthCompareOp = number("depth-compare")};
  const VkPipelineColorBlendAttachmentState colour = {.blendEnable = number("blend"),
                                                      .srcColorBlendFactor = number("source"),
                                                      .dstColorBlendFactor = number("target"),
                                                      .srcAlphaBlendFactor = number("source-alpha"),
                                                      .dstAlphaBlendFactor = number("target-alpha"),
                                                      .colorWriteMask = number("write-mask")};
  const VkPipelineColorBlendStateCreateInfo blend = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &colour};
  const VkDynamicState set_later[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = COUNT(set_later),
      .pDynamicStates = set_later};
  const VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                             .stageCount = draft.stage_count,
                                             .pStages = draft.stages,
                                             .pVertexInputState = &input,
                                             .pInputAssemblyState = &assembly,
                                             .pViewportState = &viewport,
                                             .pRasterizationState = &raster,
                                             .pMultisampleState = &samples,
                                             .pDepthStencilState = &depth,
                                             .pColorBlendState = &blend,
                                             .pDynamicState = &dynamic,
                                             .layout = draft.object->layout,
                                             .renderPass = draft.object->render_pass};
  CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &draft.object->pipeline));
}

// ---- Transfers

// Between the host and a buffer, or all layers of an image's first level.
static void transfer(const Object* resource, VkDeviceSize offset, void* data, size_t bytes, bool to_device) {
  Object staging = {.bytes = bytes};
  make_buffer(&staging, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
              VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  void* mapped;
  CHECK(vkMapMemory(device, staging.memory, 0, bytes, 0, &mapped));
  const VkBufferCopy span = {0, offset, bytes};
  const VkBufferImageCopy texels = {.imageSubresource = {aspect_of(resource->format), 0, 0, resource->layers},
                                    .imageExtent = resource->size};
  const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
  if (to_device) {
    memcpy(mapped, data, bytes);
    if (resource->buffer) vkCmdCopyBuffer(commands, staging.buffer, resource->buffer, 1, &span);
    if (resource->image)
      vkCmdCopyBufferToImage(commands, staging.buffer, resource->image, general, 1, &texels);
  } else {
    if (resource->buffer) vkCmdCopyBuffer(commands, resource->buffer, staging.buffer, 1, &span);
    if (resource->image)
      vkCmdCopyImageToBuffer(commands, resource->image, general, staging.buffer, 1, &texels);
  }
  submit();
  if (!to_device) memcpy(data, mapped, bytes);
  destroy(&staging);
}

static void do_load(void) {
  size_t bytes;
  void* data = file_contents(&bytes);
  transfer(find("to", "buffer or image"), large("offset"), data, bytes, true);
  free(data);
}

static size_t texel_bytes(const Object* read) {
  return read->format == VK_FORMAT_R16G16B16A16_SFLOAT ? 8 : 4;
}

// Keeps what a buffer or image holds now, for the checks at the end.
static void do_read(void) {
  const Object* from = find("from", "buffer or image");
  Object* read = new_object();
  read->format = number("format");
  read->size = from->size;
  read->bytes = from->buffer ? from->bytes : texel_bytes(read) * from->size.width * from->size.height;
  read->data = zeros(read->bytes);
  transfer(from, 0, read->data, read->bytes, false);
}

static void do_fill(void) {
  vkCmdFillBuffer(commands, find("buffer", "buffer")->buffer, large("offset"), large("bytes"),
                  number("word"));
  submit();
}

static void do_clear(void) {
  VkClearColorValue colour = {.uint32 = {0}};
  list(colour.uint32, 4);
  const VkImageSubresourceRange first = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  vkCmdClearColorImage(commands, find("image", "image")->image, VK_IMAGE_LAYOUT_GENERAL, &colour, 1, &first);
  submit();
}

static void do_copy(void) {
  const Object *from = find("from", "buffer or image"), *to = find("to", from->kind);
  if (from->buffer) {
    const VkBufferCopy span = {large("start"), large("offset"), large("bytes")};
    vkCmdCopyBuffer(commands, from->buffer, to->buffer, 1, &span);
  } else {
    const VkImageSubresourceLayers first = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageCopy whole = {.srcSubresource = first, .dstSubresource = first, .extent = from->size};
    vkCmdCopyImage(commands, from->image, VK_IMAGE_LAYOUT_GENERAL, to->image, VK_IMAGE_LAYOUT_GENERAL, 1,
                   &whole);
  }
  submit();
}

// ---- Dispatches and draws. Each begins with `use`.

static const Object* used;
static VkDescriptorSet sets[most_sets];

static void do_use(void) {
  used = find("pipeline", "pipeline");
  CHECK(vkResetDescriptorPool(device, descriptor_pool, 0));
  const VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorPool = descriptor_pool,
                                            .descriptorSetCount = used->set_count,
                                            .pSetLayouts = used->set_layouts};
  CHECK(vkAllocateDescriptorSets(device, &info, sets));
}

static void do_bind(void) {
  VkDescriptorBufferInfo buffer = {0};
  VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  if (given("buffer")) {
    if (number("type") == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) WITHIN(maxStorageBufferRange, large("bytes"));
    if (number("type") == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) WITHIN(maxUniformBufferRange, large("bytes"));
    buffer = (VkDescriptorBufferInfo){find("buffer", "buffer")->buffer, large("offset"), large("bytes")};
  }
  const Object* view = given("view") ? find("view", "view") : NULL;
  const Object* sampler = given("sampler") ? find("sampler", "sampler") : NULL;
  if (view) image.imageView = view->view;
  if (sampler) image.sampler = sampler->sampler;
  if (view && sampler && sampler->filters &&
      !offers(view->format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
    give_up("the device cannot filter VkFormat %d", view->format);
  const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = sets[below(number("set"), used->set_count)],
                                      .dstBinding = number("binding"),
                                      .descriptorCount = 1,
                                      .descriptorType = number("type"),
                                      .pImageInfo = &image,
                                      .pBufferInfo = &buffer};
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static void do_push(void) {
  uint32_t values[most_words];
  const uint32_t count = list(values, most_words);
  vkCmdPushConstants(commands, used->layout, used->stages, 0, 4 * count, values);
}

static void do_vertices(void) {
  const VkDeviceSize start = 0;
  vkCmdBindVertexBuffers(commands, number("binding"), 1, &find("buffer", "buffer")->buffer, &start);
}

static void bind_pipeline(VkPipelineBindPoint point) {
  vkCmdBindPipeline(commands, point, used->pipeline);
  vkCmdBindDescriptorSets(commands, point, used->layout, 0, used->set_count, sets, 0, NULL);
}

static void do_dispatch(void) {
  bind_pipeline(VK_PIPELINE_BIND_POINT_COMPUTE);
  if (given("indirect")) {
    vkCmdDispatchIndirect(commands, find("indirect", "buffer")->buffer, large("offset"));
  } else {
    WITHIN(maxComputeWorkGroupCount[0], number("x"));
    WITHIN(maxComputeWorkGroupCount[1], number("y"));
    WITHIN(maxComputeWorkGroupCount[2], number("z"));
    vkCmdDispatch(commands, number("x"), number("y"), number("z"));
  }
  submit();
}

static void do_draw(void) {
  const VkRect2D area = {{0, 0}, {number("width"), number("height")}};
  WITHIN(maxFramebufferWidth, area.extent.width);
  WITHIN(maxFramebufferHeight, area.extent.height);
  const VkImageView views[] = {find("target", "view")->view,
                               given("depth") ? find("depth", "view")->view : VK_NULL_HANDLE};
  const VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                        .renderPass = used->render_pass,
                                        .attachmentCount = views[1] ? 2 : 1,
                                        .pAttachments = views,
                                        .width = area.extent.width,
                                        .height = area.extent.height,
                                        .layers = 1};
  VkFramebuffer framebuffer;
  CHECK(vkCreateFramebuffer(device, &info, NULL, &framebuffer));
  const VkClearValue black = {.color = {.uint32 = {0}}};
  const VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                       .renderPass = used->render_pass,
                                       .framebuffer = framebuffer,
                                       .renderArea = area,
                                       .clearValueCount = 1,
                                       .pClearValues = &black};
  const VkViewport viewport = {0, 0, (float)area.extent.width, (float)area.extent.height, 0, 1};
  bind_pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
  vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdSetScissor(commands, 0, 1, &area);
  if (given("indirect")) {
    vkCmdDrawIndirect(commands, find("indirect", "buffer")->buffer, large("offset"), 1, 0);
  } else if (given("indices")) {
    vkCmdBindIndexBuffer(commands, find("indices", "buffer")->buffer, 0, VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndexed(commands, number("vertices"), number("instances"), 0, 0, 0);
  } else {
    vkCmdDraw(commands, number("vertices"), number("instances"), 0, 0);
  }
  vkCmdEndRenderPass(commands);
  submit();
  vkDestroyFramebuffer(device, framebuffer, NULL);
}

// ---- The values of what was read: a buffer's words, or four channels for each texel of an image

static double as_number(uint32_t bits, VkFormat format) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return format == VK_FORMAT_R32_UINT ? (double)bits : (double)value;
}

static double from_half(uint32_t half) {
  const uint32_t digits = half & 0x7fff;
  const double size =
      digits < 0x400 ? digits / 16777216.0
                     : as_number(digits < 0x7c00 ? (digits << 13) + (112U << 23) : digits << 13 | 0x7f800000,
                                 VK_FORMAT_R32_SFLOAT);
  return half & 0x8000 ? -size : size;
}

// The power 2.4 is a square times its fifth root, which Newton's method finds without a maths library.
static double from_srgb(double code) {
  if (code <= 0.04045) return (float)(code / 12.92);
  const double base = (code + 0.055) / 1.055, square = base * base;
  double root = 1;
  for (int i = 0; i < 16; ++i) root = (4 * root + square / (root * root * root * root)) / 5;
  return (float)(square * root);
}

static bool is_image(const Object* read) { return read->size.width > 0; }
static size_t value_count(const Object* read) {
  return read->bytes / texel_bytes(read) * (is_image(read) ? 4 : 1);
}

static double value_at(const Object* read, size_t index) {
  if (index >= value_count(read)) give_up("%s has no value %zu", read->name, index);
  const uint32_t* texels = read->data;
  const unsigned channel = index % 4;
  switch (read->format) {
    case VK_FORMAT_R16G16B16A16_SFLOAT:
      return from_half(texels[index / 2] >> 16 * (index % 2) & 0xffff);
    case VK_FORMAT_B10G11R11_UFLOAT_PACK32:
      if (channel == 3) return 1;
      return from_half(channel == 2 ? texels[index / 4] >> 22 << 5
                                    : (texels[index / 4] >> 11 * channel & 0x7ff) << 4);
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
      return (float)((texels[index / 4] >> 10 * channel & 0x3ff) / (channel == 3 ? 3.0 : 1023.0));
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_R8G8B8A8_SRGB: {
      const double code = (texels[index / 4] >> 8 * channel & 0xff) / 255.0;
      return read->format == VK_FORMAT_R8G8B8A8_SRGB && channel < 3 ? from_srgb(code) : (float)code;
    }
    default:
      return as_number(texels[index], read->format);
  }
}

// ---- Checks. Each is written so that NaN fails it.

static unsigned checks, failed_checks;

typedef struct {
  const Object* read;
  size_t judged, wrong;
  double squares[2], counts[2];  // of the errors in colour, and in alpha
} Tally;

static double magnitude(double value) { return value < 0 ? -value : value; }

static void count_value(Tally* tally, double actual, double expected, bool is_alpha) {
  ++tally->judged;
  ++tally->counts[is_alpha];
  if (actual != expected) tally->squares[is_alpha] += (actual - expected) * (actual - expected);
}

// Counts a wrong value. For the first few it starts a line, and gives true.
static bool shows_wrong(Tally* tally, size_t index) {
  const Object* read = tally->read;
  if (tally->wrong++ >= most_shown) return false;
  if (is_image(read)) {
    printf("  %s at (%zu, %zu), channel %zu,", read->name, index / 4 % read->size.width,
           index / 4 / read->size.width, index % 4);
  } else {
    printf("  %s at word %zu", read->name, index);
  }
  printf(" is %.10g; ", value_at(read, index));
  return true;
}

static void conclude(const Tally* tally) {
  if (tally->judged == 0) give_up("%s judges nothing", words[0]);
  bool failed = tally->wrong > 0;
  printf("%s %s: %zu of %zu are wrong\n", words[0], tally->read->name, tally->wrong, tally->judged);
  for (int i = 0; i < 2 && given("mean-square"); ++i) {
    if (tally->counts[i] == 0 || tally->squares[i] / tally->counts[i] <= real("mean-square")) continue;
    printf("  the mean square error is %g, and may be %g\n", tally->squares[i] / tally->counts[i],
           real("mean-square"));
    failed = true;
  }
  ++checks;
  failed_checks += failed;
}

// Holds values against a file of records. Where two in a row have the same index, either will do.
static Tally against_file(void) {
  Tally tally = {.read = find("read", "read")};
  const VkFormat format = tally.read->format;
  size_t bytes;
  struct Record {
    uint32_t index, expected, least, most;
  }* records = file_contents(&bytes);
  const size_t count = bytes / sizeof *records;
  for (size_t first = 0, next = 0; first < count; first = next) {
    const size_t index = records[first].index;
    const double actual = value_at(tally.read, index);
    double nearest = as_number(records[first].expected, format);
    bool allowed = false;
    for (; next < count && records[next].index == index; ++next) {
      const double expected = as_number(records[next].expected, format);
      if (actual == expected || magnitude(actual - expected) < magnitude(actual - nearest))
        nearest = expected;
      allowed |=
          actual >= as_number(records[next].least, format) && actual <= as_number(records[next].most, format);
    }
    count_value(&tally, actual, nearest, is_image(tally.read) && index % 4 == 3);
    if (allowed || !shows_wrong(&tally, index)) continue;
    const struct Record usual = records[first];
    printf("expected %.10g", as_number(usual.expected, format));
    if (usual.least != usual.most)
      printf(" (%.10g to %.10g)", as_number(usual.least, format), as_number(usual.most, format));
    putchar('\n');
  }
  free(records);
  return tally;
}

static void do_expect(void) {
  const Tally tally = against_file();
  conclude(&tally);
}

// Vulkan lets a device choose its subgroups, and the expected sums hold for one choice.
static void do_assume(void) {
  if (against_file().wrong > 0)
    give_up("this device forms other subgroups than the one that the case was exported on");
}

static int ascending(const void* one, const void* other) {
  return (*(const uint32_t*)one > *(const uint32_t*)other) -
         (*(const uint32_t*)one < *(const uint32_t*)other);
}

// Sorts each column by itself, for results that may come in any order.
static void do_sort(void) {
  const Object* read = find("read", "read");
  const size_t columns = below(number("columns") - 1, most_items) + 1, rows = read->bytes / 4 / columns;
  uint32_t *values = read->data, *sorted = zeros(4 * rows);
  for (size_t column = 0; column < columns; ++column) {
    for (size_t row = 0; row < rows; ++row) sorted[row] = values[row * columns + column];
    qsort(sorted, rows, sizeof *sorted, ascending);
    for (size_t row = 0; row < rows; ++row) values[row * columns + column] = sorted[row];
  }
  free(sorted);
}

// Two images must be finite, and differ by at most the bound.
static void do_compare(void) {
  Tally tally = {.read = find("read", "read")};
  const Object* other = find("with", "read");
  const double bound = real("bound") < DBL_MAX ? real("bound") : DBL_MAX;
  const uint32_t channels = number("channels");
  for (size_t i = 0; i < value_count(tally.read); ++i) {
    if (i % 4 >= channels) continue;
    const double actual = value_at(tally.read, i), expected = value_at(other, i);
    count_value(&tally, actual, expected, i % 4 == 3);
    if (!(magnitude(actual - expected) <= bound) && shows_wrong(&tally, i))
      printf("%s has %.10g\n", other->name, expected);
  }
  conclude(&tally);
}

static double squeezed(double sum) {
  return magnitude(sum) > DBL_MAX ? (sum < 0 ? -1 : 1) : sum / (1 + magnitude(sum));
}

// Two sums of the same draws, in any order, must agree on the whole.
static void do_compare_sums(void) {
  Tally tally = {.read = find("read", "read")};
  const Object* other = find("with", "read");
  for (size_t i = 0; i < value_count(tally.read); ++i)
    count_value(&tally, squeezed(value_at(tally.read, i)), squeezed(value_at(other, i)), false);
  conclude(&tally);
}

// A pixel was never written if it is still magenta in a run that began so, and black in one that began from
// zeros.
static void do_written(void) {
  Tally tally = {.read = find("read", "read")};
  const Object* other = find("from-zeros", "read");
  for (size_t i = 0; i < value_count(tally.read); i += 4, ++tally.judged) {
    const bool magenta = value_at(tally.read, i) > 0.8 && value_at(tally.read, i + 1) < 0.1 &&
                         value_at(tally.read, i + 2) > 0.7;
    const bool black = value_at(other, i) == 0 && value_at(other, i + 1) == 0 && value_at(other, i + 2) == 0;
    if (magenta && black && shows_wrong(&tally, i)) puts("it was never written");
  }
  conclude(&tally);
}

// Outside a corner of this size, no bit may have changed.
static void do_untouched(void) {
  Tally tally = {.read = find("read", "read")};
  const Object* before = find("before", "read");
  if (!is_image(before) || before->bytes != tally.read->bytes)
    give_up("%s is no image of the same size", before->name);
  const size_t bytes = texel_bytes(before), width = number("width"), height = number("height");
  for (size_t i = 0; i < before->bytes / bytes; ++i, ++tally.judged) {
    if (i % before->size.width < width && i / before->size.width < height) continue;
    if (memcmp((char*)tally.read->data + i * bytes, (char*)before->data + i * bytes, bytes) != 0 &&
        shows_wrong(&tally, 4 * i))
      puts("it lies outside the frame, and was changed");
  }
  conclude(&tally);
}

static void do_end(void) {
  if (checks == 0) give_up("nothing was judged");
  for (const Object* object = newest; object; object = object->older) destroy(object);
  vkDestroyDescriptorPool(device, descriptor_pool, NULL);
  vkDestroyCommandPool(device, command_pool, NULL);
  vkDestroyFence(device, fence, NULL);
  vkDestroyDevice(device, NULL);
  vkDestroyInstance(instance, NULL);
  puts(failed_checks > 0 ? "FAIL: the output is wrong" : "PASS: every check holds");
  exit(failed_checks > 0);
}

// clang-format off
#define VERB(name) {#name, do_##name}
static const struct { const char* name; void (*run)(void); } verbs[] = {
    VERB(choose), VERB(precision), VERB(shader), VERB(feature), VERB(group), VERB(open),
    VERB(buffer), VERB(image), VERB(view), VERB(sampler),
    VERB(pipeline), VERB(stage), VERB(constant), VERB(binding), VERB(layout), VERB(compute),
    VERB(stream), VERB(attribute), VERB(attachments), VERB(graphics),
    VERB(load), VERB(read), VERB(fill), VERB(clear), VERB(copy),
    VERB(use), VERB(bind), VERB(push), VERB(vertices), VERB(dispatch), VERB(draw),
    VERB(expect), VERB(assume), VERB(sort), VERB(compare), VERB(compare_sums), VERB(written), VERB(untouched),
    VERB(end)};
// clang-format on

int main(int count, char** arguments) {
  if (count > 2) give_up("give at most one argument: a device's index, or a part of its name");
  wanted_device = count == 2 ? arguments[1] : NULL;
  FILE* steps = fopen("steps.txt", "r");
  if (!steps) give_up("cannot read steps.txt: run this in the folder that has it");
  while (fgets(line, sizeof line, steps)) {
    ++line_number;
    word_count = 0;
    for (char* word = strtok(line, " \t\r\n"); word && word_count < most_items;
         word = strtok(NULL, " \t\r\n"))
      words[word_count++] = word;
    if (word_count == 0 || words[0][0] == '#') continue;
    size_t verb = 0;
    while (strcmp(verbs[verb].name, words[0]) != 0) {
      if (++verb == COUNT(verbs)) give_up("there is no verb %s", words[0]);
    }
    verbs[verb].run();
  }
  give_up("steps.txt is cut short");
}
