#include "kernels/tuning/tuning.h"

#include <fmt/core.h>

#include "kernels/gpu/device_state.h"
#include "kernels/tuning/tunables.h"
#include "support/error.h"
#include "support/strict_json.h"
#include "support/text.h"

namespace rainbench::kernels {
namespace {

using Json = nlohmann::json;

constexpr int file_version = 1;

void expect_keys(const Json& object, const std::vector<std::string>& keys) {
  if (!object.is_object()) throw InputError("it must be an object with the keys " + join(keys, ", "));
  for (const auto& item : object.items()) find_named(keys, "key", item.key());
  for (const std::string& key : keys) {
    if (!object.contains(key)) throw InputError(fmt::format("the key '{}' is missing", key));
  }
}

std::uint32_t whole_of(const Json& value, std::string_view key) {
  if (!value.is_number_unsigned() || value > UINT32_MAX)
    throw InputError(fmt::format("'{}' takes small whole numbers, not {}", key, value.dump()));
  return value;
}

Shape shape_of(const Json& object) {
  expect_keys(object, {"patch_width", "patches", "runs", "band"});
  const auto pair = [&](const std::string& key) {
    const Json& list = object[key];
    if (!list.is_array() || list.size() != 2)
      throw InputError(fmt::format("'{}' must be two numbers, across and down", key));
    return std::array{whole_of(list[0], key), whole_of(list[1], key)};
  };
  return {whole_of(object["patch_width"], "patch_width"), pair("patches"), pair("runs"),
          whole_of(object["band"], "band")};
}

}  // namespace

Tuning parse_tuning(std::string_view json) {
  const Json file = parse_strictly(json, 4, 64);
  if (file.contains("version") && file["version"] != file_version)
    throw InputError(
        fmt::format("it is of version {}, and this build reads {}", file["version"].dump(), file_version));
  expect_keys(file, {"version", "device", "shapes"});
  if (!file["device"].is_string()) throw InputError("'device' must be a device's name");
  if (!file["shapes"].is_object()) throw InputError("'shapes' must be an object, with a key for each shader");
  Tuning tuning{file["device"], {}};
  for (const auto& item : file["shapes"].items()) {
    const Tunable& tunable = find_tunable(item.key());
    try {
      tunable.check(tuning.shapes[item.key()] = shape_of(item.value()));
    } catch (const InputError& error) {
      throw InputError(fmt::format("shapes.{}: {}", item.key(), error.what()));
    }
  }
  return tuning;
}

// A shape on each line, for people to read and edit.
std::string tuning_json(const Tuning& tuning) {
  const auto lines = mapped(tuning.shapes, [](const auto& named) {
    const auto& [patch_width, patches, runs, band] = named.second;
    const Json fields{{"patch_width", patch_width}, {"patches", patches}, {"runs", runs}, {"band", band}};
    return fmt::format("\n    {}: {}", Json(named.first).dump(), fields.dump());
  });
  return fmt::format("{{\n  \"version\": {},\n  \"device\": {},\n  \"shapes\": {{{}\n  }}\n}}\n",
                     file_version, Json(tuning.device).dump(-1, ' ', false, Json::error_handler_t::replace),
                     join(lines, ","));
}

void apply_tuning(gpu::Device& device, const Tuning& tuning) {
  gpu::ShaderOverrides shaped;
  for (const auto& [name, shape] : tuning.shapes) shaped.merge(find_tunable(name).shaders_in(shape));
  device.state().reshape(std::move(shaped));
}

}  // namespace rainbench::kernels
