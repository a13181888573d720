#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>
#include <cmath>
#include <set>

#include "kernels/gpu/recorder_state.h"
#include "kernels/headless/recycler.h"
#include "kernels/tuning/tuning.h"

namespace rainbench::gpu {

// A shader of a user's own pass, which the device must be opened for.
struct OwnShader : Shader {
  std::string identity;  // changes with anything about its pass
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
  Headless(const Headless&) = delete;
  Headless& operator=(const Headless&) = delete;
  ~Headless();

  [[nodiscard]] Device& device() const;
  [[nodiscard]] const DeviceInfo& info() const { return device().info(); }

  [[nodiscard]] LogicalDevice& logical() const;
  // The replacement shaders that differ from ours, and those of them that were recorded since the last call.
  [[nodiscard]] const std::set<std::string>& replacements() const;
  std::set<std::string> take_recorded_replacements();

  // Throws Unsupported for a shader that exceeds the device's limits as they now stand.
  Batch record(const std::function<void(Recorder&)>& commands);

  // Submits and waits, and gives the seconds that took. Throws TimedOut past the wait limit, or DeviceLost.
  double run(const Batch& batch);
  // The same for commands that run once. On a GPU they are cut into short submissions (pacer.h), and
  // Unsupported is thrown once these have taken `most_seconds`.
  double run(const std::function<void(Recorder&)>& commands, double most_seconds = HUGE_VAL);

  // How fast the device writes memory, roughly. Nothing for a software device, which no system resets.
  [[nodiscard]] std::optional<double> bytes_per_second() const;
  void pace_for(double bytes_per_second);

  // While the result lives, later jobs reuse the memory and the command buffer of earlier ones.
  [[nodiscard]] Recycler::Service recycle(const Recycler::Policy& policy);

  std::vector<std::byte> download(const Buffer& buffer);

  // The warnings and errors of the validation layer since the last call.
  std::vector<std::string> take_messages();

 private:
  void check_that_it_computes();
  double measure_speed();
  Batch blank_batch();
  void fill(Batch& batch, const std::function<void(Recorder&)>& commands);
  double submit(VkCommandBuffer commands);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rainbench::gpu
