#include <fmt/core.h>

#include "reports/exports.h"
#include "reports/results/groups.h"
#include "reports/results/order.h"
#include "reports/results/selection.h"
#include "reports/results/status.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

Cell csv_cell(const auto& value) { return fmt::format("{}", value); }

template <typename Value>
Cell csv_cell(const std::optional<Value>& value) {
  return value ? csv_cell(*value) : Cell();
}

void add_cells(std::vector<Cell>& line, const auto&... values) { (line.push_back(csv_cell(values)), ...); }

// A member of what may be absent.
template <typename Whole, typename Part>
std::optional<Part> part_of(const std::optional<Whole>& whole, Part Whole::* part) {
  return whole ? std::optional((*whole).*part) : std::nullopt;
}

std::string stages_of(const BenchmarkRow& row) {
  return join(
      each(row.stages, [](const Stage& stage) { return fmt::format("{}={}", stage.name, stage.time); }),
      "; ");
}

}  // namespace

Table data_table(const Results& run) {
  Table table;
  table.columns = columns(split(
      "device,device_type,driver,commit,shaders,date,name,status,message,pass,variant,width,height,"
      "format,count,cache,label,time_us,time_low_us,time_high_us,host_time_us,samples,unstable,clock,"
      "copy_ratio,floor_share,budget_us,budget_met,bytes,items,memory_bytes,uploaded_bytes,"
      "error_share,notes,placements,clock_speed,method,sweep,run_label,refresh_hz,input,config,revision,"
      "stages_us",
      ','));
  const Context& context = run.context;
  const auto start = [&](const std::string& name, Status status, const std::string& message) {
    add_cells(table.rows.emplace_back(), context.device.name, context.device.type,
              driver_label(context.device), context.commit, shaders_label(context), context.date, name,
              status_name(status), message);
  };
  for (const BenchmarkRow& row : run.benchmarks) {
    start(row.name, row.status, row.message);
    add_cells(table.rows.back(), row.pass, row.variant, row.width, row.height, row.format, row.count,
              row.cache, row.label, row.time, row.time_low, row.time_high, row.host_time, row.samples.size(),
              row.unstable, row.clock, row.copy_ratio, row.floor_share, part_of(row.budget, &Budget::limit),
              part_of(row.budget, &Budget::met), row.bytes_read + row.bytes_written, row.items,
              row.memory_bytes, row.uploaded_bytes, row.error_share, join(row.notes, "; "), row.placements,
              row.clock_speed, row.method, sweep_of(row), context.label,
              context.refresh.value_or(usual_refresh), context.input, context.config, context.revision,
              stages_of(row));
  }
  for (const UnmeasuredRow& row : run.unmeasured) start(row.name, row.status, row.reason);
  return table;
}

// A run at a time, since a table takes several times the memory of its text.
std::string benchmarks_csv(const std::vector<Results>& runs) {
  std::string text;
  for (const Results& run : runs) {
    const std::string lines = to_csv(data_table(run));
    text.append(lines, text.empty() ? 0 : lines.find('\n') + 1);
  }
  return text;
}

Table data_table(const Comparison& comparison) {
  Table table{"", columns(split("name,verdict,fails,base_us,new_us,ratio,ratio_low,ratio_high,note", ','))};
  const auto add = [&](const Compared& one) {
    add_cells(table.rows.emplace_back(), one.name, change_name(one.change), one.fails, one.base_time,
              one.new_time, part_of(one.ratio, &Estimate::value), part_of(one.ratio, &Estimate::low),
              part_of(one.ratio, &Estimate::high), one.detail);
  };
  std::ranges::for_each(comparison.rows, add);
  for (const CaseResult& result : comparison.new_failures)
    table.add_row(result.name, status_name(result.status), "true", "", "", "", "", "", result.message);
  std::ranges::for_each(comparison.missing_cases, add);
  std::ranges::for_each(comparison.shaders, add);
  return table;
}

Table data_table(const History& history) {
  Table table{"", columns(split("device,name,kind,revision,ratio", ','))};
  for (const DeviceHistory& device : history.devices) {
    for (const auto& [name, row] : device.rows) {
      for (const Move& move : row.moves) {
        table.add_row(device.name, name, move.kind_name(),
                      run_name(device.context_of(row.readings[move.first])),
                      fmt::format("{:.4f}", std::exp(move.size)));
      }
    }
  }
  return table;
}

}  // namespace rainbench::reports
