#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "reports/results/units.h"
#include "runner/output/console.h"
#include "runner/output/context.h"
#include "runner/output/json.h"

namespace rainbench::cli {
namespace {

Json device_json(const gpu::DeviceInfo& device, bool chosen) {
  const gpu::DeviceLimits& limits = device.limits;
  return {{"index", device.index},
          {"name", device.name},
          {"type", device.type},
          {"driver", device.driver},
          {"driver_version", device.driver_version},
          {"api_version", device.api_version},
          {"vendor_id", device.vendor_id},
          {"device_id", device.device_id},
          {"chosen", chosen},
          {"unusable", device.unusable.empty() ? Json() : Json(device.unusable)},
          {"limits",
           {{"image_side", limits.image_side},
            {"memory_bytes", limits.memory_bytes},
            {"storage_buffer_bytes", limits.storage_buffer_bytes},
            {"shared_bytes", limits.shared_bytes},
            {"push_constant_bytes", limits.push_constant_bytes},
            {"group_invocations", limits.group_invocations},
            {"groups_per_axis", limits.groups_per_axis},
            {"subgroup_size", limits.subgroup_size},
            {"subtexel_bits", limits.subtexel_bits},
            {"loop_iterations", limits.loop_iterations ? Json(*limits.loop_iterations) : Json()},
            {"timestamp_bits", device.timestamp_bits},
            {"timestamp_period_ns", device.timestamp_period_ns}}}};
}

std::string device_text(const gpu::DeviceInfo& device, bool chosen) {
  const reports::DeviceIdentity identity = identity_of(device);
  std::string text =
      fmt::format("{}: {}{}\n", device.index, reports::device_label(identity), chosen ? " [chosen]" : "");
  const auto add = [&](std::string_view name, const std::string& value) {
    text += fmt::format("   {:<22}{}\n", name, value);
  };
  add("driver", reports::driver_label(identity));
  if (!device.unusable.empty()) add("unusable", device.unusable);
  const Json limits = device_json(device, chosen)["limits"];
  for (const auto& limit : limits.items()) {
    if (limit.value().is_null()) continue;
    add(limit.key(), limit.key().ends_with("_bytes") ? reports::format_bytes(limit.value().get<double>())
                                                     : limit.value().dump());
  }
  return text;
}

}  // namespace

Exit devices_command(Flags& flags) {
  Request request;
  bool json = false;
  flags.heading("Output");
  flags.toggle("--json", "Print JSON", json);
  flags.heading("Device");
  device_choice_flags(flags, request);
  flags.parse();

  const std::vector<gpu::DeviceInfo> devices = gpu::list_devices();
  const auto print = [&](const gpu::DeviceInfo* chosen) {
    const auto as_json = [&](const gpu::DeviceInfo& each) { return device_json(each, &each == chosen); };
    const auto as_text = [&](const gpu::DeviceInfo& each) { return device_text(each, &each == chosen); };
    print_result(json ? json_text(mapped(devices, as_json)) : join(mapped(devices, as_text), ""));
  };
  try {
    print(&gpu::choose_device(devices, request.device));
  } catch (const gpu::NoDevice&) {
    print(nullptr);
    throw;
  }
  return Exit::passed;
}

}  // namespace rainbench::cli
