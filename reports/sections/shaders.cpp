#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "reports/results/figures.h"
#include "reports/sections/sections.h"

namespace rainbench::reports {
namespace {

Cell figure_cell(const CompiledShader& shader, const Figure& figure) {
  const std::optional<std::uint64_t> value = shader.*figure.value;
  if (!value) return {};
  const bool spills = figure.value == &CompiledShader::spills && *value > 0;
  return {std::to_string(*value), spills ? Tone::bad : Tone::plain};
}

// The device, with whatever tells this run from another on it.
std::string compiler_title(const Context& context, const Runs& among) {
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

Table figure_table(const Figure& figure, const Runs& runs) {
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
  if (figure.value != &CompiledShader::spills) {
    table.note("Each maker counts in its own units, so compare down a column.");
    return table;
  }
  const auto clean = [](const auto& line) { return std::ranges::count(line, Tone::bad, &Cell::tone) == 0; };
  if (std::erase_if(table.rows, clean) > 0) table.note("No other shader spills.");
  return table.rows.empty() ? Table{.title = table.title, .notes{"No driver reports a spill."}} : table;
}

}  // namespace

Section shaders_section(const Results& results) {
  if (results.shaders.empty()) return {};
  const auto name_of = [](const Figure& figure) { return std::string(figure.name); };
  Table table{"Compiled shaders", columns({"shader"}, each(shader_figures, name_of), {"skipped"})};
  for (const CompiledShader& shader : results.shaders) {
    table.add_row(shader.name);
    for (const Figure& figure : shader_figures) table.extend_row(figure_cell(shader, figure));
    table.extend_row(Cell(shader.skipped, Tone::warning));
  }
  table = without_empty_columns(table);
  if (table.columns.size() <= shader_figures.size())
    table.note("This driver is not known to give the other figures. See results.json for its own.");
  return {"Shaders", "", {card(table, {.folded = true})}};
}

Table raw_statistics_table(const Results& results) {
  std::set<std::string> names;
  for (const CompiledShader& shader : results.shaders) {
    for (const auto& [name, value] : shader.statistics) names.insert(name);
  }
  if (names.empty()) return {};
  Table table{"Compiled shaders, in the driver's own terms",
              columns({"shader"}, {names.begin(), names.end()})};
  for (const CompiledShader& shader : results.shaders) {
    table.add_row(shader.name);
    for (const std::string& name : names)
      table.extend_row(shader.statistics.contains(name) ? fmt::format("{:g}", shader.statistics.at(name))
                                                        : "");
  }
  return table;
}

// A table for each figure, with a column for each run that has shaders.
Section compilers_section(const std::vector<Results>& runs) {
  Runs compiled = pointers_to(runs);
  std::erase_if(compiled, [](const Results* run) { return run->shaders.empty(); });
  std::ranges::stable_sort(compiled, {}, [](const Results* run) { return run->context.device.name; });
  return {"Compilers", "What each driver says of the shaders that it compiled. None of this is a time.",
          each(shader_figures,
               [&](const Figure& figure) { return folded_if_long(figure_table(figure, compiled)); })};
}

}  // namespace rainbench::reports
