#include "reports/tables/shaders.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "reports/results/figures.h"
#include "reports/results/units.h"

namespace rainbench::reports {
namespace {

Cell figure_cell(const CompiledShader& shader, const Figure& figure) {
  const std::optional<std::uint64_t> value = shader.*figure.value;
  if (!value) return {};
  const bool spills = figure.value == &CompiledShader::spills && *value > 0;
  return {std::to_string(*value), spills ? Tone::bad : Tone::plain};
}

// The device, with whatever tells this run from another on it.
std::string compiler_title(const Context& context, const std::vector<const Results*>& among) {
  bool drivers_differ = false;
  bool shaders_differ = false;
  for (const Results* other : among) {
    if (other->context.device.name != context.device.name) continue;
    drivers_differ |= other->context.device.driver_version != context.device.driver_version;
    shaders_differ |= shaders_label(other->context) != shaders_label(context);
  }
  constexpr std::size_t short_hash = 4;
  return context.device.name + (drivers_differ ? ", " + context.device.driver_version : "") +
         (shaders_differ ? ", shaders " + shaders_label(context, short_hash) : "");
}

Table figure_table(const Figure& figure, const std::vector<const Results*>& runs) {
  Table table{fmt::format("Shaders side by side: {}", figure.name), {{"shader"}}};
  std::map<std::string, std::vector<Cell>> lines;
  for (const Results* run : runs) {
    for (const CompiledShader& shader : run->shaders) {
      std::vector<Cell>& line = lines.try_emplace(shader.name, 1, shader.name).first->second;
      line.resize(table.columns.size());
      line.push_back(figure_cell(shader, figure));
    }
    table.columns.push_back({compiler_title(run->context, runs), Align::right});
  }
  for (const auto& [name, line] : lines) table.rows.push_back(line);
  table = without_empty_columns(table);
  if (table.columns.size() < 2) return {};
  if (figure.value == &CompiledShader::spills) {
    const auto clean = [](const auto& line) { return std::ranges::count(line, Tone::bad, &Cell::tone) == 0; };
    if (std::erase_if(table.rows, clean) > 0)
      table.notes.emplace_back(table.rows.empty() ? "No driver reports a spill." : "No other shader spills.");
  } else {
    table.notes.emplace_back("Each maker counts in its own units, so compare down a column.");
  }
  return table;
}

}  // namespace

Table shader_table(const Results& results) {
  Table table{"Compiled shaders", {{"shader"}}};
  for (const Figure& figure : shader_figures) table.columns.push_back({figure.name, Align::right});
  table.columns.push_back({"skipped"});
  for (const CompiledShader& shader : results.shaders) {
    std::vector<Cell>& line = table.rows.emplace_back(1, shader.name);
    for (const Figure& figure : shader_figures) line.push_back(figure_cell(shader, figure));
    line.emplace_back(shader.skipped, Tone::warning);
  }
  table = without_empty_columns(table);
  if (table.columns.size() <= shader_figures.size())
    table.notes.emplace_back(
        "This driver is not known to give the other figures. See results.json for its own.");
  return table;
}

Table raw_statistics_table(const Results& results) {
  std::set<std::string> names;
  for (const CompiledShader& shader : results.shaders) {
    for (const auto& [name, value] : shader.statistics) names.insert(name);
  }
  if (names.empty()) return {};
  Table table{"Compiled shaders, in the driver's own terms", {{"shader"}}};
  for (const std::string& name : names) table.columns.push_back({name, Align::right});
  for (const CompiledShader& shader : results.shaders) {
    std::vector<Cell>& line = table.rows.emplace_back(1, shader.name);
    for (const std::string& name : names)
      line.emplace_back(shader.statistics.contains(name) ? fmt::format("{:g}", shader.statistics.at(name))
                                                         : "");
  }
  return table;
}

std::vector<Table> shaders_side_by_side(const std::vector<Results>& runs) {
  std::vector<const Results*> compiled;
  for (const Results& run : runs) {
    if (!run.shaders.empty()) compiled.push_back(&run);
  }
  std::ranges::stable_sort(compiled, {}, [](const Results* run) { return run->context.device.name; });
  std::vector<Table> tables;
  for (const Figure& figure : shader_figures) {
    if (Table table = figure_table(figure, compiled); !table.title.empty())
      tables.push_back(std::move(table));
  }
  return tables;
}

}  // namespace rainbench::reports
