#include "runner/output/context.h"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <ctime>

#include "kernels/tuning/tunables.h"
#include "passes/own/replacement_shaders.h"
#include "reports/results/units.h"
#include "runner/version.h"

namespace rainbench {

reports::DeviceIdentity identity_of(const gpu::DeviceInfo& info) {
  return {info.name,        info.type,      info.driver,   info.driver_version,
          info.api_version, info.vendor_id, info.device_id};
}

reports::Context context_of(const gpu::HeadlessOptions& options, gpu::LogicalDevice& logical) {
  const BuildIdentity build = build_identity();
  reports::Context context{.date = fmt::format("{:%Y-%m-%dT%H:%M:%S}+00:00", fmt::gmtime(std::time(nullptr))),
                           .version = build.version,
                           .commit = build.commit,
                           .compiler = build.compiler,
                           .shader_hash = shader_hash(options.shaders, options.own_shaders),
                           .device = identity_of(logical.device().info()),
                           .validated = options.validate,
                           .layers = logical.layers(),
                           .tuning = to_string(options.tuning)};
  context.device.uuid = logical.uuid();
  return context;
}

std::string device_banner(const reports::DeviceIdentity& device) {
  return fmt::format("Device: {}; driver: {}", reports::device_label(device), reports::driver_label(device));
}

}  // namespace rainbench
