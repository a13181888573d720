#pragma once

#include "bench/workbench.h"
#include "cli/command.h"
#include "conformance/case.h"

namespace rainbench::cli {

// The flags that decide what a case or row computes, and where.
std::vector<FlagGroup> rig_flags();

// The user's device, files and parameters, ready to run cases and rows in this process. Each part is made
// when it is first needed, so listing names with --suite opens no device.
class Rig {
 public:
  // A wait for the device that outlasts `patience` counts as a hang.
  Rig(const Arguments& arguments, Sources::Warn warn, std::chrono::seconds patience);

  gpu::Headless& gpu();
  Sources& sources() { return sources_; }
  [[nodiscard]] const bench::Options& options() const { return options_; }
  bench::Workbench& workbench();
  // Names the device and the shaders.
  reports::Context context();

  const conformance::Cases& cases();
  const std::vector<bench::RowSpec>& rows();
  // A failure's pictures go below `out`.
  reports::CaseResult run(const conformance::Case& test, const std::filesystem::path& out);

 private:
  gpu::HeadlessOptions device_;
  Sources sources_;
  std::optional<gpu::Headless> gpu_;
  bench::Options options_;
  std::optional<reports::Context> context_;
  conformance::Cases cases_;
  std::vector<bench::RowSpec> rows_;
  std::optional<conformance::Session> session_;
  std::optional<bench::Workbench> workbench_;
};

}  // namespace rainbench::cli
