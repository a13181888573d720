#include "passes/own/values/values.h"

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

// Settings that only a sequence or a warm-up makes, and that no parameter can be called.
constexpr const char* frames_a_second = "frames a second";
constexpr const char* frames_played = "frames played";
constexpr const char* frames_back = "frames back";
bool is_hidden(const std::string& setting) { return setting.starts_with("frames "); }
constexpr double usual_fps = 60;

double hidden_number(const Settings& settings, const char* name, double otherwise) {
  const auto found = settings.find(name);
  return found != settings.end() ? parse_number(found->second, name) : otherwise;
}

std::vector<double> numbers_in(const Parameter& parameter) {
  if (parameter.kind == ParameterKind::flag) return {parameter.value == "true" ? 1.0 : 0.0};
  if (parameter.name == "kind" && parameter.kind == ParameterKind::choice)
    return {parameter.value == "snow" ? 1.0 : 0.0};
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
    if (parameter.kind == ParameterKind::whole && number != std::floor(number))
      throw InputError(fmt::format("{}: {} is no whole number", parameter.name, number));
    if (number < parameter.min || number > parameter.max)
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
  Shapes shapes{.frame = job.frame ? job.frame->size() : Extent{1, 1},
                .format = job.format,
                .depth_buffer = job.depth_buffer};
  if (job.pages) shapes.normals = job.pages->front().size();
  if (job.pages) shapes.pages = job.pages->size();
  if (job.streaks) shapes.streaks = job.streaks->size();
  return shapes;
}

Extent Shapes::size_of(const ImageRole& image) const {
  if (image.origin == ImageRole::Origin::normals) return normals;
  return image.origin == ImageRole::Origin::streaks ? streaks : image.size(frame);
}

Settings inherited_settings(const Program& program, Settings settings) {
  for (const Parameter& added : program.parameters) settings.erase(added.name);
  std::erase_if(settings, [](const auto& setting) { return is_hidden(setting.first); });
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
    if (std::ranges::count(names, name) == 0 && !is_hidden(name)) throw_unknown("parameter", name, names);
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
  for (const char* hidden : {"delta", "frame", "frame_rate", "view", "projection", "view_projection"})
    std::erase(taken, hidden);
  for (const Parameter& parameter : program.parameters) {
    if (std::ranges::count(taken, parameter.name) > 0)
      throw KeyError("parameters." + parameter.name,
                     "the pass has this name already: use that, or choose another");
  }
}

void add_usual_parameters(Program& program) {
  const auto lacks = [&](const std::string& name) {
    return std::ranges::count(parameters_of(program, {}), name, &Parameter::name) == 0;
  };
  constexpr double longest = 1e9;
  if (lacks("time"))
    program.parameters.push_back(
        {.name = "time", .help = "seconds", .min = -longest, .max = longest, .value = "0"});
  if (!program.has_particles) return;
  constexpr std::array of_camera{"camera", "yaw", "pitch", "fov", "roll", "shift", "stretch", "mirrored"};
  for (const Parameter& ours : find_pass("rain").parameters({})) {
    const auto own = std::ranges::find(program.parameters, ours.name, &Parameter::name);
    if (ours.name == "count" && own != program.parameters.end()) {
      const std::string value = at_key("parameters", [&] { return checked_value(ours, own->value); });
      *own = ours;
      own->help = "particles";
      own->value = value;
    }
    const bool inherits =
        program.implements != nullptr && !lacks(ours.name) && own == program.parameters.end();
    if (std::ranges::count(of_camera, ours.name) == 0 || !(inherits || lacks(ours.name))) continue;
    program.camera.push_back(ours.name);
    if (!inherits) program.parameters.push_back(ours);
  }
}

bool reads_clock(const Program& program) {
  const auto is_clock = [&](const Term& term) {
    const std::string* name = std::get_if<std::string>(&term.given);
    return name != nullptr &&
           (*name == "time" ||
            (*name == "frame" && std::ranges::count(program.parameters, *name, &Parameter::name) == 0));
  };
  bool found = program.has_particles || program.has_state() ||
               (program.implements != nullptr && program.implements->name == "sheets");
  for (const Step& step : program.steps) {
    for (const FilledBlock& block : step.blocks) {
      for (const FilledBlock::Entry& entry : block.entries)
        found |= std::ranges::any_of(entry.value, is_clock);
    }
  }
  return found || (program.reference && reads_clock(*program.reference));
}

std::optional<Parameter> plain_time(const Program& program, const Settings& settings) {
  for (const Parameter& each : parameters_of(program, settings)) {
    if (each.name == "time" && each.kind == ParameterKind::real && each.components == 1) return each;
  }
  return std::nullopt;
}

Settings at_frame(const Program& program, Settings start, std::uint32_t frame, double fps) {
  const std::optional<Parameter> time = plain_time(program, start);
  if (!time)
    throw InputError(fmt::format("--frames drives the time of {}, whose manifest makes that no single number",
                                 program.name));
  start["time"] = fmt::format("{}", numbers_in(*time).front() + frame / fps);
  start[frames_a_second] = fmt::format("{}", fps);
  start[frames_played] = std::to_string(frame);
  return start;
}

std::optional<std::uint32_t> frame_played(const Settings& settings) {
  const auto found = settings.find(frames_played);
  return found != settings.end() ? std::optional(parse_whole(found->second, found->first, 0, UINT32_MAX))
                                 : std::nullopt;
}

Settings earlier(const Program& program, Settings shown, std::uint32_t frames) {
  shown[frames_back] = std::to_string(frames);
  if (const std::optional<Parameter> time = plain_time(program, shown)) {
    const double then = numbers_in(*time).front() - frames / hidden_number(shown, frames_a_second, usual_fps);
    shown["time"] = fmt::format("{}", std::max(then, time->min));
  }
  return shown;
}

Settings settings_of_reference(const Program& program, const Settings& settings) {
  Settings shared;
  for (const Parameter& parameter : parameters_of(*program.reference, {})) {
    if (const auto given = settings.find(parameter.name); given != settings.end()) shared.insert(*given);
  }
  for (const auto& setting : settings) {
    if (is_hidden(setting.first)) shared.insert(setting);
  }
  return shared;
}

KnownValues::KnownValues(const Program& program, const Settings& settings, const Shapes& shapes)
    : program_(&program), format_(shapes.format) {
  const auto add_size = [&](const std::string& prefix, Extent size) {
    const std::array<double, 2> sides{static_cast<double>(size.width), static_cast<double>(size.height)};
    numbers_[prefix + "size"] = {sides[0], sides[1]};
    numbers_[prefix + "size.x"] = {sides[0]};
    numbers_[prefix + "size.y"] = {sides[1]};
    numbers_[prefix + "texel"] = {1 / sides[0], 1 / sides[1]};
  };
  add_size("", shapes.frame);
  for (const auto& [name, image] : program.images) add_size(name + '.', shapes.size_of(image));
  Settings camera;
  for (const Parameter& parameter : parameters_of(program, settings)) {
    numbers_[parameter.name] = numbers_in(parameter);
    if (std::ranges::count(program.camera, parameter.name) > 0) camera[parameter.name] = parameter.value;
  }
  for (Derived& matrix : program.has_particles ? camera_matrices(camera, shapes) : std::vector<Derived>()) {
    if (numbers_.emplace(matrix.name, std::move(matrix.numbers)).second) matrices_.insert(matrix.name);
  }
  const double fps = hidden_number(settings, frames_a_second, usual_fps),
               back = hidden_number(settings, frames_back, 0);
  const double time = numbers_.contains("time") ? numbers_["time"].front() : 0;
  // A shader's counter of frames is a 32-bit integer.
  const double frame =
      std::fmod(std::max(std::round(std::max(time * fps + back, 0.0)) + program.warm_up - back, 0.0), 0x1p31);
  numbers_.insert({{"delta", {1 / fps}}, {"frame", {frame}}, {"frame_rate", {fps}}});
  if (program.implements == nullptr) return;
  for (Derived& value :
       derived_values(program.implements->name, inherited_settings(program, settings), shapes))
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
    return {!step.target.empty() && program_->format_of(step.target, format_).like == Format::srgb8 &&
                    !step.interface.draws
                ? 1.0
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
      // As a host uploads it, whichever way the compiler names its rows and columns.
      std::vector<std::uint32_t> offsets = member.offsets;
      if (const auto* name = std::get_if<std::string>(&entry.value.front().given);
          name != nullptr && matrices_.contains(*name))
        std::ranges::sort(offsets);
      for (std::size_t i = 0; i < codes.size(); ++i)
        std::memcpy(&bytes[offsets[i]], &codes[i], member.scalar.bits / 8);
    });
  }
  return bytes;
}

std::uint32_t KnownValues::count_of(const Count& count) const {
  double product = count.factor;
  for (const std::string& name : count.names) {
    if (!numbers_.contains(name)) throw_unknown("parameter", name, names());
    const std::vector<double>& numbers = numbers_.at(name);
    if (numbers.size() != 1 || numbers[0] < 0 || numbers[0] != std::floor(numbers[0]))
      throw InputError(fmt::format("{} is no count: it must be one whole number, and not below 0", name));
    product *= numbers[0];
  }
  if (product > UINT32_MAX)
    throw InputError(fmt::format("a count of {:.0f} is over the limit of {}", product, UINT32_MAX));
  return static_cast<std::uint32_t>(product);
}

std::uint64_t KnownValues::bytes_of(const BufferEntry& buffer) const {
  constexpr std::uint64_t most = UINT32_MAX;  // that any device can bind
  const std::uint64_t bytes = std::uint64_t{count_of(buffer.count)} * std::max(buffer.stride, 1U);
  if (bytes > most) throw InputError(fmt::format("its {} bytes are over the limit of 4 GiB", bytes));
  return bytes;
}

}  // namespace rainbench::own
