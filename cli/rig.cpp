#include "cli/rig.h"

#include "cli/flags/own_passes.h"
#include "cli/flags/shared.h"
#include "conformance/catalogue.h"
#include "kernels/headless/logical_device.h"
#include "kernels/tuning/tunables.h"
#include "passes/inputs/replacement_shaders.h"

namespace rainbench::cli {

std::vector<FlagGroup> rig_flags() {
  return {device_flags(), source_flags(), settings_flags(), suite_flags(), axis_flags(), own_flags()};
}

Rig::Rig(const Arguments& arguments, Sources::Warn warn, std::chrono::seconds patience)
    : device_(read_device(arguments)), sources_(read_source_files(arguments), std::move(warn)) {
  device_.wait_limit = patience;
  options_ = read_bench(arguments, true);
  if (!arguments.has("--suite")) options_.suite.suite = default_suite(context());
}

gpu::Headless& Rig::gpu() { return gpu_ ? *gpu_ : gpu_.emplace(device_); }

bench::Workbench& Rig::workbench() {
  return workbench_ ? *workbench_ : workbench_.emplace(gpu(), options_.suite, sources_);
}

reports::Context Rig::context() {
  if (!context_) {
    context_ = {.shader_hash = shader_hash(device_.shaders, device_.own_shaders),
                .device = identity_of(gpu().info()),
                .write_speed = gpu().bytes_per_second(),
                .layers = gpu().logical().layers(),
                .own_passes = describe_own_passes()};
    context_->device.uuid = gpu().logical().uuid();
    context_->tuning = to_string(device_.tuning);
    for (const std::string& shader : gpu().replacements()) context_->replacements[shader] = false;
  }
  return *context_;
}

const conformance::Cases& Rig::cases() {
  if (cases_.empty()) cases_ = conformance::all_cases(options_.suite, sources_);
  return cases_;
}

const std::vector<bench::RowSpec>& Rig::rows() {
  if (rows_.empty()) rows_ = bench::plan_rows(options_);
  return rows_;
}

reports::CaseResult Rig::run(const conformance::Case& test, const std::filesystem::path& out) {
  if (!session_) session_.emplace(conformance::Session{gpu(), options_.suite, sources_, out});
  return conformance::run_case(test, *session_);
}

}  // namespace rainbench::cli
