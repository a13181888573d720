#include "cli/tests/faulty_layer/stopwatch.h"

#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <vector>

#include "cli/tests/faulty_layer/hook.h"

// Within a submission Lavapipe also compiles shaders and has the system find pages for new memory, which no
// GPU does. The first is measured and taken off, and the second is done when the memory is allocated.
namespace stopwatch {
namespace {

constexpr std::uint32_t queries = 1U << 16;

PFN_vkGetDeviceProcAddr next_function = nullptr;
VkDevice timed_device = VK_NULL_HANDLE;
VkQueryPool pool = VK_NULL_HANDLE;
std::mutex recording;
std::uint32_t next_query = 0;
std::map<VkCommandBuffer, std::vector<std::uint32_t>> compilations;  // the first of two queries for each
thread_local VkCommandBuffer submitted = VK_NULL_HANDLE;
thread_local std::chrono::steady_clock::time_point start;

template <class Function>
Function load(const char* name) {
  return reinterpret_cast<Function>(next_function(timed_device, name));
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                  VkDeviceMemory* memory) {
  timed_device = device;
  const VkResult result = next_of<allocate>(device, info, allocator, memory);
  void* bytes = nullptr;
  if (result == VK_SUCCESS &&
      load<PFN_vkMapMemory>("vkMapMemory")(device, *memory, 0, VK_WHOLE_SIZE, 0, &bytes) == VK_SUCCESS) {
    std::memset(bytes, 0, info->allocationSize);
    load<PFN_vkUnmapMemory>("vkUnmapMemory")(device, *memory);
  }
  return result;
}

VkResult begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
  const std::scoped_lock lock(recording);
  compilations[commands].clear();
  return next_of<begin>(commands, info);
}

// A dispatch of no groups compiles what the next one needs.
void time_compilation(VkCommandBuffer commands) {
  const std::scoped_lock lock(recording);
  const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = queries};
  if (pool == VK_NULL_HANDLE)
    load<PFN_vkCreateQueryPool>("vkCreateQueryPool")(timed_device, &info, nullptr, &pool);
  const auto mark = load<PFN_vkCmdWriteTimestamp>("vkCmdWriteTimestamp");
  load<PFN_vkCmdResetQueryPool>("vkCmdResetQueryPool")(commands, pool, next_query, 2);
  mark(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, next_query);
  // Once it has drawn, Lavapipe leaves a timestamp to its rasteriser, which only a barrier waits for.
  load<PFN_vkCmdPipelineBarrier>("vkCmdPipelineBarrier")(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0,
                                                         nullptr, 0, nullptr);
  load<PFN_vkCmdDispatch>("vkCmdDispatch")(commands, 0, 0, 0);
  mark(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, next_query + 1);
  compilations[commands].push_back(next_query);
  next_query = (next_query + 2) % queries;
}

void dispatch(VkCommandBuffer commands, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  time_compilation(commands);
  next_of<dispatch>(commands, x, y, z);
}

void dispatch_base(VkCommandBuffer commands, std::uint32_t left, std::uint32_t top, std::uint32_t front,
                   std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  time_compilation(commands);
  next_of<dispatch_base>(commands, left, top, front, x, y, z);
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  submitted = infos->pCommandBuffers[0];
  start = std::chrono::steady_clock::now();
  return next_of<submit>(queue, count, infos, fence);
}

VkResult wait(VkDevice device, std::uint32_t count, const VkFence* fences, VkBool32 all,
              std::uint64_t timeout) {
  const VkResult result = next_of<wait>(device, count, fences, all, timeout);
  std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  const std::scoped_lock lock(recording);
  for (const std::uint32_t first : compilations[submitted]) {
    std::array<std::uint64_t, 2> ticks{};
    load<PFN_vkGetQueryPoolResults>("vkGetQueryPoolResults")(
        device, pool, first, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    // Less is only the cost of asking, and stays in.
    if (const std::chrono::nanoseconds spent(ticks[1] - ticks[0]); spent > std::chrono::milliseconds(5))
      taken -= spent;
  }
  std::ofstream(std::getenv("SUBMISSIONS"), std::ios::app) << taken.count() << '\n';
  return result;
}

const std::array hooks{hook<allocate>("vkAllocateMemory"), hook<begin>("vkBeginCommandBuffer"),
                       hook<dispatch>("vkCmdDispatch"),    hook<dispatch_base>("vkCmdDispatchBase"),
                       hook<submit>("vkQueueSubmit"),      hook<wait>("vkWaitForFences")};

}  // namespace

PFN_vkVoidFunction device_function(PFN_vkGetDeviceProcAddr next, const char* name,
                                   PFN_vkVoidFunction function) {
  next_function = next;
  return std::getenv("SUBMISSIONS") != nullptr ? stand_in(hooks, name, function) : function;
}

}  // namespace stopwatch
