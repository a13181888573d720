#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "passes/harness/pass.h"
#include "reference/params/names.h"
#include "reports/render/table.h"
#include "runner/output/console.h"
#include "runner/output/json.h"

namespace rainbench::cli {
namespace {

Json parameter_json(const Parameter& parameter) {
  Json json{{"name", parameter.name},
            {"default", value_json(parameter)},
            {"range", range_text(parameter)},
            {"help", parameter.help}};
  if (parameter.kind == ParameterKind::real || parameter.kind == ParameterKind::whole) {
    json.update(
        {{"min", parameter.min}, {"max", parameter.max}, {"whole", parameter.kind == ParameterKind::whole}});
  }
  if (!parameter.choices.empty()) json["choices"] = parameter.choices;
  return json;
}

Json pass_json(const Pass& pass) {
  Json json{{"name", pass.name},
            {"summary", pass.summary},
            {"output", pass.writes_image() ? "image" : "table"},
            {"shaders", pass.shaders}};
  json["variants"] = pass.variants();
  if (pass.is_own) json["implements"] = pass.implements != nullptr ? Json(pass.implements->name) : Json();
  json["parameters"] = mapped(pass.parameters({}), parameter_json);
  return json;
}

std::string pass_text(const Pass& pass) {
  reports::Table table{.title = fmt::format("{}: {}", pass.name, pass.summary),
                       .columns = {{"parameter"}, {"default"}, {"range"}, {"meaning"}}};
  for (const Parameter& parameter : pass.parameters({})) {
    table.rows.push_back({parameter.name, parameter.value, range_text(parameter), parameter.help});
  }
  return reports::to_console(table);
}

}  // namespace

Exit passes_command(Flags& flags) {
  Request request;
  Words names;
  bool json = false;
  flags.heading("Output");
  flags.texts({"PASS", "", "Only these passes"}, names);
  flags.toggle("--json", "Print JSON", json);
  pass_flag(flags, request);
  flags.parse();

  load(request);
  const std::vector<Pass> passes = names.empty() ? all_passes() : mapped(names, find_pass);
  print_result(json ? json_text(mapped(passes, pass_json)) : join(mapped(passes, pass_text), "\n"));
  return Exit::passed;
}

}  // namespace rainbench::cli
