#include "passes/own/draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "passes/catalogue.h"
#include "passes/own/link/blanks.h"
#include "passes/own/link/link.h"
#include "passes/own/source/opengl.h"
#include "passes/own/spirv/rewrite.h"
#include "support/error.h"
#include "support/lists.h"

namespace rainbench::own {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson number_json(double number) {
  if (number == std::trunc(number) && std::abs(number) < 1e15) return static_cast<std::int64_t>(number);
  const auto single = static_cast<float>(number);
  return single == number ? std::stod(fmt::format("{}", single)) : number;  // 0.1, and not 0.10000000149
}

OrderedJson request_json(const ShaderRequest& request) {
  OrderedJson step{{"shader", request.file.generic_string()}};
  if (!request.entry.empty()) step["entry"] = request.entry;
  if (request.language) step["language"] = language_names.at(static_cast<std::size_t>(*request.language));
  if (request.stage) step["stage"] = stage_names.at(static_cast<std::size_t>(*request.stage));
  if (!request.defines.empty()) step["defines"] = request.defines;
  for (const std::filesystem::path& folder : request.include)
    step["include"].push_back(folder.generic_string());
  return step;
}

bool is_image(const Resource& each) {
  return each.used && each.kind != Kind::sampler && each.kind != Kind::storage_buffer;
}
bool is_read(const Resource& each) { return is_image(each) && !each.written; }
bool is_written(const Resource& each) { return is_image(each) && each.written; }

// `from` is null if nobody can tell what the step should read.
OrderedJson bind_json(const Interface& interface, bool shadertoy, const OrderedJson& from,
                      const std::string& to) {
  OrderedJson bind = OrderedJson::object();
  for (const Resource& resource : interface.resources) {
    if (shadertoy && (!resource.used || resource.name.starts_with(added_prefix))) continue;
    const std::string key = resource.name.empty() ? resource.declared.text() : resource.name;
    if (resource.kind == Kind::sampler) {
      bind.emplace(key, sampler_name(usual_sampling(resource)));
    } else if (!resource.used) {
      bind.emplace(key, "input");
    } else if (resource.kind == Kind::storage_buffer || (resource.arrayed && !resource.written)) {
      bind[key] = nullptr;
    } else if (resource.written) {
      bind[key] =
          std::ranges::count_if(interface.resources, is_written) == 1 ? OrderedJson(to) : OrderedJson();
    } else {
      const bool first = shadertoy && resource.name.starts_with("iChannel")
                             ? resource.name == "iChannel0"
                             : std::ranges::count_if(interface.resources, is_read) == 1;
      bind[key] = first ? from : OrderedJson();
    }
  }
  return bind;
}

// What the shader does not use is 0, and Shadertoy's own names go without saying.
OrderedJson values_json(const Step& step, const LoadedShader& shader) {
  const Interface& interface = step.interface;
  const StepEntry& usual = step.entry;
  OrderedJson values = OrderedJson::object();
  for (const Block& block : interface.blocks) {
    for (const Member& member : block.members) {
      const auto* known = find_value(usual, member);
      const bool initial = !shader.shadertoy || shader.initial.contains(member.name);
      const bool of_site = member.used ? known != nullptr : !shader.declared.contains(member.name);
      if (!initial && of_site) continue;
      const std::string key = member.name.empty() ? member.key : member.name;
      if (!member.used) {
        values.emplace(key, 0);
        continue;
      }
      OrderedJson& value = values[key] = nullptr;
      for (const Term& term : known != nullptr && initial ? known->second : Value()) {
        const double* number = std::get_if<double>(&term.given);
        value.push_back(number != nullptr ? number_json(*number)
                                          : OrderedJson(std::get<std::string>(term.given)));
      }
      if (value.size() == 1) value = OrderedJson(value.front());
    }
  }
  return values;
}

OrderedJson constants_json(const Step& step) {
  OrderedJson constants = OrderedJson::object();
  std::set<std::uint32_t> listed;
  std::vector<Constant> all = constants_of(step.spirv);
  if (step.mesh) extend(all, constants_of(step.mesh->spirv));
  for (const Constant& constant : all) {
    if (listed.insert(constant.number).second && std::isfinite(constant.value) &&
        constant.name != "target_format")
      constants[constant.name.empty() ? std::to_string(constant.number) : constant.name] =
          number_json(constant.value);
  }
  return constants;
}

// A vertex shader joins the shader after it.
std::vector<StepEntry> entries_of(const std::vector<ShaderRequest>& shaders,
                                  const std::filesystem::path& folder, ShaderCache& cache) {
  std::vector<StepEntry> entries;
  std::optional<ShaderRequest> vertex;
  for (const ShaderRequest& request : shaders) {
    const std::string ending = request.file.filename().string() + '.';
    const bool is_vertex = ending.find(".vert.") != std::string::npos || about_shader(request, [&] {
                             return has_only_vertex_shaders(cache.load(request.from(folder)).spirv);
                           });
    if (is_vertex && (vertex || &request == &shaders.back()))
      throw InputError(fmt::format("'{}' is a vertex shader: name its fragment shader after it",
                                   (vertex ? *vertex : request).file.string()));
    if (is_vertex) {
      vertex = request.as_vertex(request.file, "");
    } else {
      entries.push_back({.shader = request,
                         .vertex = std::exchange(vertex, {}),
                         .key = fmt::format("steps[{}]", entries.size())});
    }
  }
  return entries;
}

OrderedJson step_json(const Step& step, const LoadedShader& shader, const OrderedJson& from,
                      const std::string& to) {
  OrderedJson json = request_json(step.entry.shader), attributes;
  if (step.mesh) {
    json["vertex"] = step.entry.vertex->file.generic_string();
    for (const Varying& input : step.mesh->interface.inputs) attributes[attribute_key(step, input)] = nullptr;
  }
  if (const char* key = missing_count(step)) json[key] = nullptr;
  if (step.mesh)
    json.update(OrderedJson{{"instances", 1},
                            {"topology", step.mesh->interface.sets_point_size ? "points" : "triangles"}});
  for (const auto& [key, value] : {std::pair("attributes", attributes),
                                   {"bind", bind_json(step.interface, shader.shadertoy, from, to)},
                                   {"values", values_json(step, shader)},
                                   {"constants", constants_json(step)}}) {
    if (!value.empty()) json[key] = value;
  }
  if (to != "output" && (step.interface.draws || shader.shadertoy)) json["target"] = to;
  return json;
}

}  // namespace

Draft draft_manifest(const std::vector<ShaderRequest>& shaders, const std::filesystem::path& folder,
                     ShaderCache& cache) {
  const std::string file = shaders.back().file.filename().string();
  const std::string name = as_name(file.substr(0, file.find('.', 1)));
  OrderedJson manifest{{"name", is_one_of_ours(name) ? as_name("my-" + name) : name}}, steps, from = "input";
  const std::vector<StepEntry> entries = entries_of(shaders, folder, cache);
  for (const StepEntry& entry : entries) {
    const Step step = load_step(entry, folder, cache);
    const auto written =
        step.interface.draws ? 1 : std::ranges::count_if(step.interface.resources, is_written);
    const std::string to =
        step.mesh || &entry == &entries.back() ? "output" : fmt::format("step-{}", steps.size() + 1);
    // A draw's one image is more likely a sprite than the frame.
    steps.push_back(
        step_json(step, cache.load(entry.shader.from(folder)), step.mesh ? OrderedJson() : from, to));
    if (step.mesh || missing_count(step) != nullptr)
      manifest.update(OrderedJson{{"parameters", {{"count", 65536}}}, {"buffers", OrderedJson::object()}});
    if (to != "output" && written == 1) manifest["images"][to] = {{"scale", 1}};
    if (written > 0) from = written == 1 && !step.mesh ? OrderedJson(to) : OrderedJson();
  }
  manifest["steps"] = steps;
  Draft draft{manifest.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n'};
  const Manifest parsed = parse_manifest(draft.manifest);
  Blanks blanks;
  for (const StepEntry& entry : parsed.steps) blanks.add(load_step(entry, folder, cache));
  draft.blanks = blanks.text(outline_of(parsed, folder));
  return draft;
}

}  // namespace rainbench::own
