#include "kernels/tuning/tuning.h"

#include <fmt/core.h>

#include "kernels/gpu/device_state.h"
#include "kernels/tuning/json.h"
#include "kernels/tuning/tunables.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::kernels {
namespace {

void expect_keys(const JsonValue& object, const std::vector<std::string>& keys) {
  if (object.kind != JsonValue::Kind::object)
    throw InputError("it must be an object with the keys " + join(keys, ", "));
  for (const JsonValue& item : object.items) find_named(keys, "key", item.key);
  for (const std::string& key : keys) {
    if (object.find(key) == nullptr) throw InputError(fmt::format("the key '{}' is missing", key));
  }
}

std::uint32_t whole_of(const JsonValue& value, std::string_view key) {
  const double number = read_number(value.written).value_or(-1);
  const std::uint32_t whole = number >= 0 && number <= UINT32_MAX ? static_cast<std::uint32_t>(number) : 0;
  if (value.written != std::to_string(whole))
    throw InputError(fmt::format("'{}' takes small whole numbers, not {}", key, value.written));
  return whole;
}

Shape shape_of(const JsonValue& object) {
  expect_keys(object, {"patch_width", "patches", "runs", "band"});
  const auto one = [&](std::string_view key) { return whole_of(*object.find(key), key); };
  const auto pair = [&](std::string_view key) {
    const JsonValue& list = *object.find(key);
    if (list.kind != JsonValue::Kind::list || list.items.size() != 2)
      throw InputError(fmt::format("'{}' must be two numbers, across and down", key));
    return std::array{whole_of(list.items[0], key), whole_of(list.items[1], key)};
  };
  return {one("patch_width"), pair("patches"), pair("runs"), one("band")};
}

}  // namespace

Tuning parse_tuning(std::string_view json) {
  const JsonValue file = read_json(json);
  const JsonValue* version = file.find("version");
  if (version != nullptr && read_number(version->written) != tuning_version)
    throw InputError(
        fmt::format("it is of version {}, and this build reads {}", version->written, tuning_version));
  expect_keys(file, {"version", "device", "shapes"});
  const JsonValue &device = *file.find("device"), &shapes = *file.find("shapes");
  if (device.kind != JsonValue::Kind::string) throw InputError("'device' must be a device's name");
  if (shapes.kind != JsonValue::Kind::object)
    throw InputError("'shapes' must be an object, with a key for each shader");
  Tuning tuning{device.string, {}};
  for (const JsonValue& item : shapes.items) {
    const Tunable& tunable = find_tunable(item.key);
    try {
      tunable.check(tuning.shapes[item.key] = shape_of(item));
    } catch (const InputError& error) {
      throw InputError(fmt::format("shapes.{}: {}", item.key, error.what()));
    }
  }
  return tuning;
}

void apply_tuning(gpu::Device& device, const Tuning& tuning) {
  gpu::ShaderOverrides shaped;
  for (const auto& [name, shape] : tuning.shapes) shaped.merge(find_tunable(name).shaders_in(shape));
  device.state().reshape(std::move(shaped));
}

}  // namespace rainbench::kernels
