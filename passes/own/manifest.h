#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "reference/params/settings.h"
#include "reference/params/types.h"

// A user's pass as its file states it. docs/own-passes.md explains the keys.
namespace rainbench::own {

inline constexpr std::uint64_t max_manifest_bytes = 1 << 20;

// Numbers and the names of numbers, end to end.
using Value = std::vector<std::variant<double, std::string>>;

struct ImageEntry {
  double scale = 1;
  std::optional<Format> format;
  std::filesystem::path file;  // empty for an intermediate
};

struct StepEntry {
  std::filesystem::path shader;
  std::string entry;
  std::map<std::string, std::string> bind;
  std::map<std::string, Value> values;
  std::map<std::string, double> constants;
  std::optional<Extent> covers;
  std::optional<std::string> target;
};

struct Manifest {
  std::string name;
  std::string implements;
  std::vector<Parameter> parameters;
  std::map<std::string, ImageEntry> images;
  std::vector<StepEntry> steps;
};

// Checks all that needs no other file. Throws InputError that names the key.
Manifest parse_manifest(std::string_view json);

}  // namespace rainbench::own
