#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>
#include <cmath>
#include <set>

#include "kernels/gpu/recorder_state.h"
#include "kernels/headless/recycler.h"
#include "kernels/headless/shader_needs.h"
#include "kernels/tuning/tuning.h"

namespace rainbench::gpu {

// A shader of a user's own pass, which the device must be opened for.
struct OwnShader : Shader {
  std::string identity;    // changes with anything about its pass
  bool is_vertex = false;  // and no fragment shader, if it draws
  bool stores = false;     // to a buffer, while it draws
};

struct HeadlessOptions {
  std::string device;  // an index, or part of a device's or driver's name; empty prefers a real GPU
  bool require_gpu = false;
  bool validate = false;  // the validation layer with synchronization validation; NoDevice if it is missing
  std::chrono::seconds wait_limit{120};
  ShaderOverrides shaders;
  std::vector<OwnShader> own_shaders;
  kernels::Tuning tuning;
};

// Throws NoDevice if there is no loader or driver.
std::vector<DeviceInfo> list_devices();

// Throws NoDevice, naming what there is.
const DeviceInfo& choose_device(const std::vector<DeviceInfo>& devices, const HeadlessOptions& options);

// Recorded commands that can run any number of times.
struct Batch {
  Handle<VkCommandPool> pool;
  Recorder recorder;
};

class LogicalDevice;

// An instance, device and queue of our own.
class Headless {
 public:
  // Throws NoDevice, also for one that computes nothing, or InputError for a replacement shader that the
  // device cannot run.
  explicit Headless(const HeadlessOptions& options);

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const DeviceInfo& info() const { return device().info(); }

  [[nodiscard]] LogicalDevice& logical() const { return *logical_; }
  // The replacement shaders that differ from ours, and those of them that were recorded since the last call.
  [[nodiscard]] const std::set<std::string>& replacements() const { return replacements_; }
  std::set<std::string> take_recorded_replacements() { return std::exchange(recorded_replacements_, {}); }

  // Throws Unsupported for a shader that exceeds the device's limits as they now stand.
  Batch record(const std::function<void(Recorder&)>& commands);

  // Submits and waits, and gives the seconds that took. Throws TimedOut past the wait limit, or DeviceLost.
  double run(const Batch& batch);
  // The same for commands that run once. On a GPU they are cut into short submissions (pacer.h), and
  // Unsupported is thrown once these have taken `most_seconds`.
  double run(const std::function<void(Recorder&)>& commands, double most_seconds = HUGE_VAL);

  // How fast the device writes memory, roughly. Nothing for a software device, which no system resets.
  [[nodiscard]] std::optional<double> bytes_per_second() const { return bytes_per_second_; }
  void pace_for(double bytes_per_second) { bytes_per_second_ = bytes_per_second; }

  // While the result lives, later jobs reuse the memory and the command buffer of earlier ones.
  [[nodiscard]] Temporarily<Allocator*> recycle(const Recycler::Policy& policy) {
    return recycler_.serve(policy);
  }

  std::vector<std::byte> download(const Buffer& buffer);

  // The warnings and errors of the validation layer since the last call.
  std::vector<std::string> take_messages();

 private:
  void check_that_it_computes();
  double measure_speed();
  void admit(const Pipeline& pipeline);
  Batch blank_batch();
  void fill(Batch& batch, const std::function<void(Recorder&)>& commands);
  double submit(VkCommandBuffer commands);

  struct CloseUnlessHung {
    void operator()(LogicalDevice* logical) const;
  };
  std::unique_ptr<LogicalDevice, CloseUnlessHung> logical_;
  Device* device_;
  Recycler recycler_;
  std::optional<Batch> spare_batch_;
  std::chrono::nanoseconds wait_limit_;
  std::mutex next_in_line_;
  std::mutex submitting_;
  VkQueue queue_ = VK_NULL_HANDLE;
  Handle<VkFence> fence_;
  std::optional<double> bytes_per_second_;
  std::map<std::string, ShaderNeeds> needs_;  // of each shader that has been recorded
  std::set<std::string> replacements_;
  std::set<std::string> recorded_replacements_;
};

}  // namespace rainbench::gpu
