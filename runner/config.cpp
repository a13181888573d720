#include "runner/config.h"

#include <fmt/core.h>

#include <algorithm>

#include "passes/harness/settings.h"
#include "runner/output/errors.h"
#include "runner/output/json.h"
#include "support/files.h"
#include "support/strict_json.h"
#include "support/text.h"

namespace rainbench {
namespace {

// Unlike the ordered kind, its objects find a key in logarithmic time.
using Parsed = nlohmann::json;

std::string setting_text(const std::string& name, const Parsed& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number() || value.is_boolean()) return value.dump();
  if (!value.is_array() || value.empty() || !std::ranges::all_of(value, &Parsed::is_number)) {
    throw InputError(fmt::format("'{}' must be a number, a list of numbers, true, false or a word", name));
  }
  const std::string list = value.dump();
  return list.substr(1, list.size() - 2);  // without its brackets
}

void add_settings(Settings& settings, const std::string& prefix, const Parsed& object) {
  for (const auto& item : object.items()) {
    const std::string name = prefix + item.key();
    if (item.value().is_object()) {
      add_settings(settings, name + '.', item.value());
    } else if (item.value().is_array() && !item.value().empty() && item.value().front().is_object()) {
      throw_unknown("key", name, std::vector<std::string>{"timeline"});
    } else if (!settings.emplace(name, setting_text(name, item.value())).second) {
      throw InputError(fmt::format("'{}' is given twice", name));
    }
  }
}

std::vector<TimelineEntry> parse_timeline(const Parsed& list) {
  if (!list.is_array() || !std::ranges::all_of(list, &Parsed::is_object)) {
    throw InputError(R"(timeline: it must be a list of objects, such as {"time": 5, "umbrella": true})");
  }
  std::vector<TimelineEntry> entries;
  for (const Parsed& object : list) {
    blaming(fmt::format("timeline entry {}", entries.size() + 1), [&] {
      Settings changes;
      add_settings(changes, "", object);
      entries.push_back(make_timeline_entry(changes));
    });
  }
  return entries;
}

// What these settings give for the keys that the timeline's entries at time 0 would replace at once.
Settings set_at_start(const TimelineEntry& entry, const Settings& settings) {
  Settings replaced;
  if (entry.time > 0) return replaced;
  for (const char* pass : {"frame", "wetness"}) {
    for (const auto& [name, value] : settings_for(find_pass(pass), settings)) {
      if (const std::string key = split(name, '.').back(); entry.changes.contains(key)) replaced[key] = value;
    }
  }
  return replaced;
}

}  // namespace

void check_not_set_at_start(const std::string& name, std::span<const TimelineEntry> timeline,
                            std::string_view flag) {
  if (std::ranges::any_of(
          timeline, [&](const TimelineEntry& entry) { return !set_at_start(entry, {{name, ""}}).empty(); }))
    throw InputError(
        fmt::format("{}: the timeline sets {} at time 0, so no value would be read", flag, name));
}

Config parse_config(std::string_view json) {
  Parsed root = parse_strictly(json, max_config_depth, max_timeline_entries);
  if (!root.is_object()) throw InputError(R"(it must be a JSON object, such as {"wetness": 0.5})");
  Config config;
  if (root.contains("timeline")) config.timeline = parse_timeline(root["timeline"]);
  root.erase("timeline");
  add_settings(config.settings, "", root);
  return config;
}

Settings parse_assignments(const std::vector<std::string>& assignments) {
  Settings given;
  for (const std::string& assignment : assignments) {
    Settings one;
    assign(one, assignment);
    const auto& [name, value] = *one.begin();
    if (given.try_emplace(name, value).first->second != value) {
      throw InputError(fmt::format("--set gives '{}' two values: {} and {}", name, given[name], value));
    }
  }
  return given;
}

Config read_config(const std::optional<std::string>& file, const Settings& set) {
  Config config;
  if (file) {
    const std::string text = read_text_file(*file, max_config_bytes);
    config = blaming(fmt::format("config '{}'", *file), [&] { return parse_config(text); });
  }
  config.settings = overridden(std::move(config.settings), set);
  for (TimelineEntry& entry : config.timeline)
    entry.changes = overridden(entry.changes, set_at_start(entry, set));
  return config;
}

std::string config_json(const Config& config) {
  const auto object_of = [](const Settings& settings) {
    Json object = Json::object();
    for (const auto& [name, value] : settings)
      object[name] = value_json({.components = split(value, ',').size(), .value = value});
    return object;
  };
  Json root = object_of(config.settings);
  for (const TimelineEntry& entry : config.timeline) {
    Json object{{"time", entry.time}};
    object.update(object_of(entry.changes));
    root["timeline"].push_back(object);
  }
  return json_text(root);
}

std::string config_json(const std::vector<Parameter>& parameters, const Timeline& timeline) {
  Json root = Json::object();
  for (const Parameter& parameter : parameters) root[parameter.name] = value_json(parameter);
  for (const auto& [time, exposure] : timeline) {
    root["timeline"].push_back({{"time", time},
                                {"pitch", exposure.pitch},
                                {"outdoors", exposure.outdoors},
                                {"umbrella", exposure.umbrella},
                                {"rain", exposure.rain}});
  }
  return json_text(root);
}

}  // namespace rainbench
