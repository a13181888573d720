#include "passes/own/draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "passes/catalogue.h"
#include "passes/own/blanks.h"
#include "passes/own/link.h"
#include "passes/own/source/opengl.h"
#include "passes/own/spirv/rewrite.h"
#include "support/error.h"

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

bool is_read(const Resource& each) { return each.used && each.kind != Kind::sampler && !each.written; }
bool is_written(const Resource& each) { return each.used && each.written; }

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
    } else if (resource.written) {
      bind[key] =
          std::ranges::count_if(interface.resources, is_written) == 1 ? OrderedJson(to) : OrderedJson();
    } else if (resource.arrayed) {
      bind[key] = nullptr;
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
OrderedJson values_json(const Interface& interface, const LoadedShader& shader) {
  StepEntry usual;
  complete(usual, interface, shader);
  OrderedJson values = OrderedJson::object();
  for (const Block& block : interface.blocks) {
    for (const Member& member : block.members) {
      const auto* known = find_value(usual, member);
      const bool initial = shader.initial.contains(member.name);
      const bool of_site = member.used ? known != nullptr : !shader.declared.contains(member.name);
      if (shader.shadertoy && !initial && of_site) continue;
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

OrderedJson constants_json(const gpu::Spirv& spirv) {
  OrderedJson constants = OrderedJson::object();
  std::set<std::uint32_t> listed;
  for (const Constant& constant : constants_of(spirv)) {
    if (listed.insert(constant.number).second && std::isfinite(constant.value) &&
        constant.name != "target_format")
      constants[constant.name.empty() ? std::to_string(constant.number) : constant.name] =
          number_json(constant.value);
  }
  return constants;
}

}  // namespace

Draft draft_manifest(const std::vector<ShaderRequest>& shaders, const std::filesystem::path& folder,
                     ShaderCache& cache) {
  const std::string file = shaders.back().file.filename().string();
  const std::string name = as_name(file.substr(0, file.find('.', 1)));
  OrderedJson manifest{{"name", is_one_of_ours(name) ? as_name("my-" + name) : name}}, steps, from = "input";
  std::vector<Interface> interfaces;
  std::vector<const LoadedShader*> loaded;
  for (const ShaderRequest& request : shaders) {
    const LoadedShader& shader =
        *loaded.emplace_back(about_shader(request, [&] { return &cache.load(request.from(folder)); }));
    const Interface& interface = interfaces.emplace_back(
        about_shader(request, [&] { return interface_of(shader.spirv, request.entry); }));
    const bool writes_one = interface.draws || std::ranges::count_if(interface.resources, is_written) == 1;
    const std::string to = &request == &shaders.back() ? "output" : fmt::format("step-{}", steps.size() + 1);
    OrderedJson step = request_json(request);
    for (const auto& [key, value] : {std::pair("bind", bind_json(interface, shader.shadertoy, from, to)),
                                     {"values", values_json(interface, shader)},
                                     {"constants", constants_json(shader.spirv)}}) {
      if (!value.empty()) step[key] = value;
    }
    if (to != "output" && (interface.draws || shader.shadertoy)) step["target"] = to;
    if (to != "output" && writes_one) manifest["images"][to] = {{"scale", 1}};
    from = writes_one ? OrderedJson(to) : OrderedJson();
    steps.push_back(step);
  }
  manifest["steps"] = steps;
  Draft draft{manifest.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n'};
  Manifest parsed = parse_manifest(draft.manifest);
  Blanks blanks;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    complete(parsed.steps[step], interfaces[step], *loaded[step]);
    blanks.add(step, parsed.steps[step], interfaces[step]);
  }
  draft.blanks = blanks.text(outline_of(parsed, folder));
  return draft;
}

}  // namespace rainbench::own
