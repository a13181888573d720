#include "cli/runner/work_digest.h"

#include <algorithm>

#include "support/digest.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

bool was_released(const std::string& pass, const std::string& name) {
  static const std::string drawing =
      "velocity turbulence radius length opacity colour count sight ceiling time camera yaw pitch fov seed";
  static const std::map<std::string, std::string> names{
      {"blur", "level"},
      {"lens", "wetness edge reach opacity seed"},
      {"wetness",
       "pitch outdoors umbrella rain start wet_seconds dry_seconds rate seconds players every seed"},
      {"splash", "age duration strength tiling flow fps shading vignette burst impact seed"},
      {"positions", drawing + " regions kind"},
      {"rain", drawing + " regions"},
      {"snow", drawing + " regions"},
      {"sheets", "time colour"},
      {"emitter", drawing + " camera_velocity"}};
  if (const std::size_t dot = name.find('.'); pass == "frame" && dot != std::string::npos)
    return was_released(name.substr(0, dot), name.substr(dot + 1));
  return names.contains(pass) && std::ranges::count(split(names.at(pass), ' '), name) > 0;
}

}  // namespace

std::string work_digest(const reports::BenchmarkRow& row, const std::string& frame_hash) {
  Digest digest;
  digest.add(frame_hash);
  for (const auto& [name, value] : row.parameters) {
    if (was_released(row.pass, name) || !row.at_default(name)) digest.add("\n").add(name).add("=").add(value);
  }
  return digest.hex();
}

}  // namespace rainbench::cli
