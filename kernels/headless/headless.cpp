#include "kernels/headless/headless.h"

#include <fmt/core.h>

#include <mutex>
#include <optional>
#include <utility>

#include "kernels/headless/shader_needs.h"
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

struct Headless::State {
  explicit State(const HeadlessOptions& options)
      : logical(options), device(logical.device()), wait_limit(options.wait_limit) {
    const Api& api = device.api();
    api.vkGetDeviceQueue(device.handle(), device.info().queue_family, 0, &queue);
    for (const auto& [name, spirv] : options.shaders) {
      if (device.state().replaces(name)) replacements.insert(name);
    }
  }

  // At each dispatch, because a pipeline outlives the limits that it was made under.
  void admit(const Pipeline& pipeline) {
    const std::string& name = pipeline.name();
    auto needs = recorded.find(name);
    if (needs == recorded.end()) {
      // One of ours fits in any shape where it fits in the usual one.
      const bool ours = pipeline.info().constants && !replacements.contains(name);
      const Spirv spirv = ours ? embedded_spirv(name) : pipeline.shader().spirv;
      needs = recorded.try_emplace(name, spirv, pipeline.shader().group_size).first;
    }
    if (const std::string excess = needs->second.beyond(device.limits()); !excess.empty())
      throw Unsupported(fmt::format("shader {} {}", name, excess));
    if (replacements.contains(name)) recorded_replacements.insert(name);
  }

  LogicalDevice logical;
  Device& device;
  Recycler recycler{device};
  std::optional<Batch> spare_batch;
  std::chrono::nanoseconds wait_limit;
  std::mutex next_in_line;
  std::mutex submitting;
  VkQueue queue = VK_NULL_HANDLE;
  Handle<VkFence> fence;
  std::optional<double> bytes_per_second;
  std::map<std::string, ShaderNeeds> recorded;
  std::set<std::string> replacements;
  std::set<std::string> recorded_replacements;
};

std::vector<DeviceInfo> list_devices() { return Instance(false).describe_devices(); }

Headless::Headless(const HeadlessOptions& options) : state_(std::make_unique<State>(options)) {
  try {
    check_that_it_computes();
  } catch (const Error& error) {
    const std::string name = info().name;
    if (device().owner().abandoned)
      static_cast<void>(state_.release());  // NOLINT(bugprone-unused-return-value)
    throw NoDevice(
        fmt::format("{} computes nothing ({}); if it only stands for a compiler, use 'rainbench shaders'",
                    name, error.what()));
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

std::optional<double> Headless::bytes_per_second() const { return state_->bytes_per_second; }

void Headless::pace_for(double bytes_per_second) { state_->bytes_per_second = bytes_per_second; }

// Mesa can present a GPU that is absent, whose work succeeds at once and does nothing.
void Headless::check_that_it_computes() {
  const Api& api = device().api();
  state_->fence =
      device().create<VkFence>(api.vkCreateFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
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

LogicalDevice& Headless::logical() const { return state_->logical; }

Headless::~Headless() {
  // Destroying a hung device would wait for it without end.
  if (device().owner().abandoned)
    static_cast<void>(state_.release());  // NOLINT(bugprone-unused-return-value)
}

Device& Headless::device() const { return state_->device; }

const std::set<std::string>& Headless::replacements() const { return state_->replacements; }

std::set<std::string> Headless::take_recorded_replacements() {
  return std::exchange(state_->recorded_replacements, {});
}

Recycler::Service Headless::recycle(const Recycler::Policy& policy) { return {state_->recycler, policy}; }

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
  batch.recorder.state().observer = [this](const Pipeline& pipeline) { state_->admit(pipeline); };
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
  Batch rest = state_->spare_batch ? *std::exchange(state_->spare_batch, std::nullopt) : blank_batch();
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
  if (state_->recycler.serves()) {
    rest.recorder.begin(rest.recorder.commands());
    state_->spare_batch.emplace(std::move(rest));
  }
  return seconds;
}

double Headless::run(const Batch& batch) { return submit(batch.recorder.commands()); }

double Headless::submit(VkCommandBuffer commands) {
  // A second thread may run recorded batches. With one mutex, it could take every turn.
  std::unique_lock waiting(state_->next_in_line);
  const std::scoped_lock turn(state_->submitting);
  waiting.unlock();

  if (device().owner().abandoned) throw DeviceLost("cannot submit work: the device hung earlier");
  const Api& api = device().api();
  const auto start = std::chrono::steady_clock::now();
  VkFence fence = state_->fence.get();
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(api.vkQueueSubmit(state_->queue, 1, &info, fence), "submit work");
  const VkResult waited =
      api.vkWaitForFences(device().handle(), 1, &fence, VK_TRUE, state_->wait_limit.count());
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
