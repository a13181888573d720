#include "passes/harness/settings.h"

#include <fmt/core.h>

#include "support/error.h"
#include "support/text.h"

namespace rainbench {
namespace {

bool covers(const std::string& name, const std::string& other) {
  return other == name || other.ends_with('.' + name);
}

void check_setting(const std::string& name, const std::string& value) {
  std::vector<std::string> known;
  std::string refusal;
  for (const Pass& pass : all_passes()) {
    for (const Parameter& parameter : pass.parameters({}))
      known.insert(known.end(), {parameter.name, pass.name + '.' + parameter.name});
    const Settings share = settings_for(pass, {{name, value}});
    if (share.empty()) continue;
    try {
      pass.parameters(share);
      return;
    } catch (const InputError& error) {
      if (refusal.empty()) refusal = fmt::format("{}: {}", pass.name, error.what());
    }
  }
  if (refusal.empty()) throw_unknown("parameter", name, known);
  throw InputError(refusal);
}

}  // namespace

Settings overridden(Settings below, const Settings& above) {
  for (const auto& given : above)
    std::erase_if(below, [&](const auto& setting) { return covers(given.first, setting.first); });
  below.insert(above.begin(), above.end());
  return below;
}

Settings settings_for(const Pass& pass, const Settings& settings) {
  Settings own;
  for (const Parameter& parameter : pass.parameters({})) {
    std::size_t longest = 0;
    for (const auto& [name, value] : settings) {
      // A user's pass also takes what is set for the one that it implements, unless its own name is given.
      const bool inherited =
          pass.implements != nullptr && name == pass.implements->name + '.' + parameter.name;
      const std::size_t length = inherited ? parameter.name.size() + 1 : name.size();
      if ((!inherited && !covers(name, pass.name + '.' + parameter.name)) || length < longest) continue;
      own[parameter.name] = value;
      longest = length;
    }
  }
  return own;
}

void check_settings(const Settings& settings) {
  for (const auto& [name, value] : settings) check_setting(name, value);
}

void check_settings(const Pass& pass, const Settings& settings) {
  try {
    pass.parameters(settings_for(pass, settings));
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{}: {}. To set it for one pass only, write PASS.NAME", pass.name, error.what()));
  }
}

Settings unread_by(const std::vector<const Pass*>& passes, Settings settings) {
  for (const Pass* pass : passes)
    std::erase_if(settings, [&](const auto& setting) { return !settings_for(*pass, {setting}).empty(); });
  return settings;
}

}  // namespace rainbench
