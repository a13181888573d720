#include "bench/suite.h"

#include "bench/driver.h"
#include "bench/workbench.h"

namespace rainbench::bench {

void run_rows(gpu::Headless& gpu, const Options& options, Sources& sources,
              const std::vector<std::string>& names, const Listener& listener) {
  const std::vector<RowSpec> specs = plan_rows(options);
  // Made within the first row, which then answers for a crash or hang in the check of the clock.
  std::optional<Workbench> workbench;
  drive_benchmarks(names, [&](const std::string& name) -> std::optional<double> {
    const RowSpec& spec = find_row(specs, name);
    listener.started(name);
    reports::BenchmarkRow row;
    const auto unmeasured = attempt_row(spec, [&] {
      if (!workbench) workbench.emplace(gpu, options.suite, sources);
      row = workbench->measure(spec);
    });
    if (unmeasured) {
      // They belong to this row, not to the next.
      gpu.take_messages();
      listener.unmeasured(*unmeasured);
      return std::nullopt;
    }
    listener.measured(row);
    return row.time * 1e-6;
  });
}

}  // namespace rainbench::bench
