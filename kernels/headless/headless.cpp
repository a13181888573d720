#include "kernels/headless/headless.h"

#include <fmt/core.h>

#include <utility>

#include "kernels/headless/logical_device.h"
#include "kernels/headless/pacer.h"

namespace rainbench::gpu {
namespace {

void begin(const Api& api, VkCommandBuffer buffer) {
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(api.vkBeginCommandBuffer(buffer, &info), "begin a command buffer");
}

void end(Recorder& recorder) {
  recorder.full_barrier();
  check(recorder.device().api().vkEndCommandBuffer(recorder.commands()), "end a command buffer");
}

}  // namespace

std::vector<DeviceInfo> list_devices() { return Instance(false).describe_devices(); }

// Destroying a hung device would wait for it without end.
void Headless::CloseUnlessHung::operator()(LogicalDevice* logical) const {
  if (!logical->device().owner().abandoned) delete logical;
}

Headless::Headless(const HeadlessOptions& options)
    : logical_(new LogicalDevice(options)),
      device_(&logical_->device()),
      recycler_(device()),
      wait_limit_(options.wait_limit) {
  device().api().vkGetDeviceQueue(device().handle(), info().queue_family, 0, &queue_);
  for (const auto& [name, spirv] : options.shaders) {
    if (device().state().replaces(name)) replacements_.insert(name);
  }
  try {
    check_that_it_computes();
  } catch (const Error& error) {
    throw NoDevice(
        fmt::format("{} computes nothing ({}); if it only stands for a compiler, use 'rainbench shaders'",
                    info().name, error.what()));
  }
  if (!info().software()) pace_for(measure_speed());
}

// By work that grows until it outweighs the submission.
double Headless::measure_speed() {
  constexpr std::uint32_t buffer_bytes = 1U << 24, vector_bytes = 16;
  constexpr double long_enough_seconds = 0.003;
  const Pipeline write(device(), "ceiling_write", embedded_spirv("ceiling_write"));
  const Buffer buffer(device(), buffer_bytes);
  for (std::uint64_t bytes = 1U << 18;; bytes *= 4) {
    const auto vectors =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(bytes, buffer_bytes) / vector_bytes);
    const Batch batch = record([&](Recorder& recorder) {
      recorder.state().observer = {};
      for (std::uint64_t done = 0; done < bytes; done += buffer_bytes)
        recorder.dispatch(write, {storage(buffer)}, vectors, each_of(device(), write, vectors));
    });
    const double seconds = std::min({run(batch), run(batch), run(batch)});
    if (seconds >= long_enough_seconds || bytes >> 32 > 0) return static_cast<double>(bytes) / seconds;
  }
}

// Mesa can present a GPU that is absent, whose work succeeds at once and does nothing.
void Headless::check_that_it_computes() {
  const Api& api = device().api();
  fence_ = device().create<VkFence>(api.vkCreateFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                                    api.vkDestroyFence, "create a fence");
  const Pipeline store(device(), "ceiling_dispatch", embedded_spirv("ceiling_dispatch"));
  const Buffer word(device(), sizeof(std::uint32_t), Memory::readback);
  word.mapped()[0] = {};
  run([&](Recorder& recorder) {
    recorder.state().observer = {};  // ours, even if the user has replaced it
    recorder.dispatch(store, {storage(word)}, Items{});
  });
  if (word.mapped()[0] == std::byte{}) throw Error("a shader's store did not arrive");
}

// At each dispatch, because a pipeline outlives the limits that it was made under.
void Headless::admit(const Pipeline& pipeline) {
  const std::string& name = pipeline.name();
  if (!needs_.contains(name)) {
    // One of ours fits in any shape where it fits in the usual one.
    const bool ours = pipeline.info().constants && !replacements_.contains(name);
    needs_.try_emplace(name, ours ? embedded_spirv(name) : pipeline.shader().spirv,
                       pipeline.shader().group_size);
  }
  if (const std::string excess = needs_.at(name).beyond(device().limits()); !excess.empty())
    throw Unsupported(fmt::format("shader {} {}", name, excess));
  for (const std::string* shader : {&name, &pipeline.info().drawing.vertex_name}) {
    if (replacements_.contains(*shader)) recorded_replacements_.insert(*shader);
  }
}

Batch Headless::blank_batch() {
  const Api& api = device().api();
  const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = info().queue_family};
  auto pool = device().create<VkCommandPool>(api.vkCreateCommandPool, pool_info, api.vkDestroyCommandPool,
                                             "create a command pool");
  const VkCommandBufferAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = pool.get(),
                                               .commandBufferCount = 1};
  VkCommandBuffer buffer = VK_NULL_HANDLE;
  check(api.vkAllocateCommandBuffers(device().handle(), &allocation, &buffer), "allocate a command buffer");
  return {std::move(pool), Recorder(device(), buffer)};
}

void Headless::fill(Batch& batch, const std::function<void(Recorder&)>& commands) {
  begin(device().api(), batch.recorder.commands());
  batch.recorder.state().observer = [this](const Pipeline& pipeline) { admit(pipeline); };
  commands(batch.recorder);
  end(batch.recorder);
}

Batch Headless::record(const std::function<void(Recorder&)>& commands) {
  Batch batch = blank_batch();
  fill(batch, commands);
  return batch;
}

double Headless::run(const std::function<void(Recorder&)>& commands, double most_seconds) {
  double seconds = 0;
  std::optional<Pacer> pacer;
  Batch rest = spare_batch_ ? *std::exchange(spare_batch_, std::nullopt) : blank_batch();
  fill(rest, [&](Recorder& recorder) {
    const auto submit_so_far = [&, &so_far = recorder] {
      end(so_far);
      const double taken = submit(so_far.commands());
      seconds += taken;
      if (seconds > most_seconds)
        throw Unsupported(fmt::format("it takes this device over {:g} s", most_seconds));
      begin(device().api(), so_far.commands());
      return taken;
    };
    if (bytes_per_second()) pacer.emplace(recorder, *bytes_per_second(), submit_so_far);
    commands(recorder);
  });
  seconds += run(rest);
  if (recycler_.serves()) {
    rest.recorder.begin(rest.recorder.commands());
    spare_batch_.emplace(std::move(rest));
  }
  return seconds;
}

double Headless::run(const Batch& batch) { return submit(batch.recorder.commands()); }

double Headless::submit(VkCommandBuffer commands) {
  // A second thread may run recorded batches. With one mutex, it could take every turn.
  std::unique_lock waiting(next_in_line_);
  const std::scoped_lock turn(submitting_);
  waiting.unlock();

  if (device().owner().abandoned) throw DeviceLost("cannot submit work: the device hung earlier");
  const Api& api = device().api();
  const auto start = std::chrono::steady_clock::now();
  VkFence fence = fence_.get();
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(api.vkQueueSubmit(queue_, 1, &info, fence), "submit work");
  const VkResult waited = api.vkWaitForFences(device().handle(), 1, &fence, VK_TRUE, wait_limit_.count());
  if (waited == VK_TIMEOUT) device().state().owner.abandoned = true;
  check(waited, "finish the work");
  check(api.vkResetFences(device().handle(), 1, &fence), "reset a fence");
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<std::byte> Headless::download(const Buffer& buffer) {
  if (buffer.bytes() == 0) return {};
  const Buffer readback(device(), buffer.bytes(), Memory::readback);
  run([&](Recorder& recorder) {
    recorder.copy(buffer, readback, std::array{VkBufferCopy{0, 0, buffer.bytes()}});
  });
  return {readback.mapped().begin(), readback.mapped().end()};
}

std::vector<std::string> Headless::take_messages() { return logical().instance().take_messages(); }

}  // namespace rainbench::gpu
