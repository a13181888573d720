#include "passes/own/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "passes/own/manifest/keys.h"
#include "reference/params/settings.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

// 1 where the shader must encode sRGB itself, as no device does for a storage image.
constexpr const char* encode_srgb = "encode_srgb";

// A setting that only a sequence makes, and that no parameter can be called.
constexpr const char* frames_a_second = "frames a second";
constexpr double usual_fps = 60;

double past_whole(double turns) { return turns - std::floor(turns); }

std::vector<double> numbers_in(const Parameter& parameter) {
  if (parameter.kind == ParameterKind::flag) return {parameter.value == "true" ? 1.0 : 0.0};
  std::vector<double> numbers;
  for (const std::string& part : split(parameter.value, ','))
    numbers.push_back(parse_number(part, parameter.name));
  return numbers;
}

// In the form that the default has, so that equal values compare equal.
std::string checked_value(Parameter parameter, const std::string& text) {
  if (parameter.kind == ParameterKind::flag) {
    if (text == "true" || text == "false") return text;
    throw InputError(fmt::format("{}: '{}' is neither true nor false", parameter.name, text));
  }
  parameter.value = text;
  std::vector<std::string> parts;
  for (const double number : numbers_in(parameter)) {
    if (std::abs(number) > parameter.max)
      throw InputError(
          fmt::format("{}: {} is outside the range {}", parameter.name, number, range_text(parameter)));
    parts.push_back(fmt::format("{}", number));
  }
  if (parts.size() != parameter.components)
    throw InputError(fmt::format("{}: '{}' has {} numbers, and its default {}", parameter.name, text,
                                 parts.size(), parameter.components));
  return join(parts, ",");
}

}  // namespace

Shapes Shapes::of(const Job& job) {
  Shapes shapes{job.frame->size(), job.format};
  if (job.pages) shapes.normals = job.pages->front().size();
  if (job.pages) shapes.pages = job.pages->size();
  if (job.streaks) shapes.streaks = job.streaks->size();
  return shapes;
}

Extent Shapes::size_of(const ImageRole& image) const {
  if (image.origin == ImageRole::Origin::normals) return normals;
  return image.origin == ImageRole::Origin::streaks ? streaks : image.size(frame);
}

std::vector<Derived> derived_values(std::string_view pass, const Settings& settings, std::size_t pages) {
  if (pass == "sheets") {
    const double time = with_settings(SheetsParams{}, settings).time;
    return {{"scroll",
             "scale · speed · time for each of the three layers, less its whole part",
             {past_whole(2 * time), past_whole(2.8 * time), past_whole(3.6 * time)}}};
  }
  if (pass != "splash") return {};
  const SplashParams hit = with_settings(SplashParams{}, settings);
  const double turned = hit.age * hit.fps;
  const auto count = static_cast<double>(pages);
  return {
      {"alive", "a, which is sat(1 − age / duration)", {std::max(1 - hit.age / hit.duration, 0.0)}},
      {"page", "k mod pages", {std::fmod(std::floor(turned), count)}},
      {"next_page", "(k + 1) mod pages", {std::fmod(std::floor(turned) + 1, count)}},
      {"page_blend", "age · fps − k", {past_whole(turned)}},
      {"pages", "how many there are", {count}},
      {"scroll", "flow · age · tiling, less its whole part", {past_whole(hit.flow * hit.age * hit.tiling)}}};
}

Settings inherited_settings(const Program& program, Settings settings) {
  for (const Parameter& added : program.parameters) settings.erase(added.name);
  settings.erase(frames_a_second);
  return settings;
}

std::vector<Parameter> parameters_of(const Program& program, const Settings& settings) {
  std::vector<Parameter> all =
      program.implements != nullptr ? program.implements->parameters({}) : std::vector<Parameter>();
  std::vector<std::string> names;
  for (const auto* list : {&std::as_const(all), &program.parameters}) {
    for (const Parameter& parameter : *list) names.push_back(parameter.name);
  }
  for (const auto& [name, value] : settings) {
    if (std::ranges::count(names, name) == 0 && name != frames_a_second)
      throw_unknown("parameter", name, names);
  }
  if (program.implements != nullptr)
    all = program.implements->parameters(inherited_settings(program, settings));
  for (Parameter added : program.parameters) {
    if (const auto given = settings.find(added.name); given != settings.end())
      added.value = checked_value(added, given->second);
    all.push_back(std::move(added));
  }
  return all;
}

void check_parameter_names(const Program& program) {
  Program bare = program;
  bare.parameters.clear();
  std::vector<std::string> taken = KnownValues(bare, {}, {}).names();
  for (const char* hidden : {"delta", "frame", "frame_rate"}) std::erase(taken, hidden);
  for (const Parameter& parameter : program.parameters) {
    if (std::ranges::count(taken, parameter.name) > 0)
      throw KeyError("parameters." + parameter.name,
                     "the pass has this name already: use that, or choose another");
  }
}

void add_clock(Program& program) {
  if (std::ranges::count(parameters_of(program, {}), "time", &Parameter::name) > 0) return;
  constexpr double longest = 1e9;
  program.parameters.push_back(
      {.name = "time", .help = "seconds", .min = -longest, .max = longest, .value = "0"});
}

bool reads_clock(const Program& program) {
  const auto is_clock = [&](const Term& term) {
    const std::string* name = std::get_if<std::string>(&term.given);
    return name != nullptr &&
           (*name == "time" ||
            (*name == "frame" && std::ranges::count(program.parameters, *name, &Parameter::name) == 0));
  };
  bool found = program.implements != nullptr && program.implements->name == "sheets";
  for (const Step& step : program.steps) {
    for (const FilledBlock& block : step.blocks) {
      for (const FilledBlock::Entry& entry : block.entries)
        found |= std::ranges::any_of(entry.value, is_clock);
    }
  }
  return found || (program.reference && reads_clock(*program.reference));
}

Settings at_frame(const Program& program, Settings start, std::uint32_t frame, double fps) {
  const std::vector<Parameter> all = parameters_of(program, start);
  const Parameter& time = *std::ranges::find(all, "time", &Parameter::name);
  if (time.kind != ParameterKind::real || time.components != 1)
    throw InputError(fmt::format("--frames drives the time of {}, whose manifest makes that no single number",
                                 program.name));
  start["time"] = fmt::format("{}", numbers_in(time).front() + frame / fps);
  start[frames_a_second] = fmt::format("{}", fps);
  return start;
}

Settings settings_of_reference(const Program& program, const Settings& settings) {
  Settings shared;
  for (const Parameter& parameter : parameters_of(*program.reference, {})) {
    if (const auto given = settings.find(parameter.name); given != settings.end()) shared.insert(*given);
  }
  if (const auto given = settings.find(frames_a_second); given != settings.end()) shared.insert(*given);
  return shared;
}

KnownValues::KnownValues(const Program& program, const Settings& settings, const Shapes& shapes)
    : program_(&program), format_(shapes.format) {
  const auto add_size = [&](const std::string& prefix, Extent size) {
    const std::array<double, 2> sides{static_cast<double>(size.width), static_cast<double>(size.height)};
    numbers_[prefix + "size"] = {sides[0], sides[1]};
    numbers_[prefix + "texel"] = {1 / sides[0], 1 / sides[1]};
  };
  add_size("", shapes.frame);
  for (const auto& [name, image] : program.images) add_size(name + '.', shapes.size_of(image));
  for (const Parameter& parameter : parameters_of(program, settings))
    numbers_[parameter.name] = numbers_in(parameter);
  const auto rate = settings.find(frames_a_second);
  const double fps = rate != settings.end() ? parse_number(rate->second, rate->first) : usual_fps;
  const double time = numbers_.contains("time") ? numbers_["time"].front() : 0;
  // A shader's counter of frames is a 32-bit integer.
  const double frame = std::fmod(std::round(std::max(time, 0.0) * fps), 0x1p31);
  numbers_.insert({{"delta", {1 / fps}}, {"frame", {frame}}, {"frame_rate", {fps}}});
  if (program.implements == nullptr) return;
  for (Derived& value :
       derived_values(program.implements->name, inherited_settings(program, settings), shapes.pages))
    numbers_[value.name] = std::move(value.numbers);
}

std::vector<std::string> KnownValues::names() const {
  std::vector<std::string> list{encode_srgb};
  for (const auto& named : numbers_) list.push_back(named.first);
  // The sizes of images are many, and seldom what is wanted.
  std::ranges::stable_partition(list,
                                [](const std::string& name) { return name.find('.') == std::string::npos; });
  return list;
}

std::vector<double> KnownValues::numbers_of(const Term& term, const Step& step) const {
  const std::string* name = std::get_if<std::string>(&term.given);
  if (name == nullptr) return {std::get<double>(term.given)};
  if (*name == encode_srgb)
    return {program_->format_of(step.target, format_).like == Format::srgb8 && !step.interface.draws ? 1.0
                                                                                                     : 0.0};
  if (!numbers_.contains(*name)) throw_unknown("name", *name, names());
  return numbers_.at(*name);
}

std::vector<std::byte> KnownValues::fill(const FilledBlock& block, const Step& step) const {
  std::vector<std::byte> bytes(block.bytes);
  for (const FilledBlock::Entry& entry : block.entries) {
    at_key(entry.key, [&] {
      const Member& member = entry.member;
      std::vector<std::uint64_t> codes;
      for (const Term& term : entry.value) {
        const Scalar scalar{term.type.value_or(member.scalar.kind), member.scalar.bits};
        if (term.type && scalar.bits != 32)
          throw InputError(
              fmt::format("its type, {}, is no word that could hold another", member.scalar.name()));
        for (const double number : numbers_of(term, step)) codes.push_back(scalar.encode(number));
      }
      if (codes.size() != member.offsets.size())
        throw InputError(fmt::format("it takes {} of type {}, and is given {}", member.offsets.size(),
                                     member.scalar.name(), codes.size()));
      for (std::size_t i = 0; i < codes.size(); ++i)
        std::memcpy(&bytes[member.offsets[i]], &codes[i], member.scalar.bits / 8);
    });
  }
  return bytes;
}

}  // namespace rainbench::own
