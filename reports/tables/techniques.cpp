#include "reports/tables/techniques.h"

#include <algorithm>

#include "reports/results/groups.h"
#include "reports/results/units.h"
#include "reports/tables/timing.h"

namespace rainbench::reports {

std::vector<Rows> rival_rows(const Results& results) {
  const Rows rivals = where(timed_rows(results), [](const BenchmarkRow& row) {
    return !row.technique.empty() && row.label.empty() && row.sweep.empty();
  });
  const auto by_technique = [](const Rows& rows) {
    return group_by(rows, [](const BenchmarkRow& row) { return row.technique; });
  };
  const auto count = [&](const Rows& rows) { return by_technique(rows).size(); };
  std::vector<Rows> techniques = by_technique(best_group(group_by(rivals, setting_of), count, 2));
  for (Rows& rows : techniques) std::ranges::sort(rows, {}, &BenchmarkRow::count);
  std::ranges::stable_partition(techniques, [](const Rows& rows) { return rows.back()->count > 0; });
  return techniques;
}

Table technique_table(const Results& results) {
  const std::vector<Rows> techniques = rival_rows(results);
  if (techniques.empty()) return {};
  Table table{"Ways to draw rain: " + setting_of(*techniques[0][0]), {{"technique"}}};
  for (const char* title : {"count", "GPU time", "host time", "upload", "memory"})
    table.columns.push_back({title, Align::right});
  for (const Rows& rows : techniques) {
    for (const BenchmarkRow* row : rows) {
      table.rows.push_back({row->technique, row->count > 0 ? format_count(row->count) : "any",
                            time_cell(*row), format_time(row->host_time),
                            format_bytes(static_cast<double>(row->uploaded_bytes)),
                            format_bytes(static_cast<double>(row->memory_bytes))});
    }
  }
  return table;
}

}  // namespace rainbench::reports
