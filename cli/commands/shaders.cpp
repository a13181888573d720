#include <fmt/core.h>

#include <set>

#include "cli/commands/commands.h"
#include "kernels/gpu/pipeline.h"
#include "kernels/headless/logical_device.h"
#include "kernels/particles/billboards.h"
#include "kernels/particles/streak_painter.h"
#include "passes/harness/pass.h"
#include "passes/own/own_pass.h"
#include "reports/results/figures.h"
#include "reports/run_files.h"
#include "reports/sections/report.h"
#include "reports/verdict/verdict.h"
#include "runner/output/console.h"
#include "runner/output/context.h"
#include "runner/output/output_folder.h"
#include "support/os/folders.h"

namespace rainbench::cli {
namespace {

reports::CompiledShader compile_shader(const gpu::Device& device, const std::string& name,
                                       const std::function<const gpu::Pipeline&()>& compile) {
  try {
    const auto& statistics = compile().statistics();
    if (!statistics.empty()) return reports::with_figures({name, statistics}, device.info().driver);
  } catch (const gpu::Unsupported& error) {
    return {.name = name, .skipped = error.what()};
  }
  throw gpu::NoDevice(
      fmt::format("the driver of {} gives no statistics on shaders (VK_KHR_pipeline_executable_properties): "
                  "choose another with --device",
                  device.info().name));
}

reports::Results compile_passes(const gpu::HeadlessOptions& options) {
  gpu::LogicalDevice logical(options);
  reports::Results results{context_of(options, logical)};
  std::set<std::string> shaders;
  for (const Pass& pass : all_passes()) {
    if (!pass.is_own) shaders.insert(pass.shaders.begin(), pass.shaders.end());
  }
  for (const auto& [name, spirv] : options.shaders) {
    if (logical.device().state().replaces(name) && !shaders.contains(name))
      print_warning(fmt::format("your {} belongs to no pass, so it is not compiled", name));
  }
  const auto add = [&](const std::string& name, const std::function<const gpu::Pipeline&()>& compile) {
    results.shaders.push_back(compile_shader(logical.device(), name, compile));
  };
  for (const gpu::OwnShader& shader : options.own_shaders)
    if (!shader.is_vertex)
      add(shader.name, [&]() -> auto& { return compile_own_shader(logical, shader.name); });
  for (const std::string& shader : shaders) {
    // These two are one pipeline, whose figures are the fragment shader's.
    if (shader == kernels::billboards_vertex_shader) continue;
    if (shader == kernels::billboards_fragment_shader) {
      add(shader,
          [&]() -> auto& { return kernels::Billboards::pipeline(logical.device(), Format::rgba16f); });
      continue;
    }
    add(shader, [&]() -> auto& { return logical.device().pipeline(shader); });
    // The host asks a replacement for the same paths as the shader that it replaces.
    const gpu::ShaderInterface ours = gpu::reflect(gpu::embedded_spirv(shader));
    const gpu::Path usual = gpu::path_of(ours.takes_short_path, false);
    if (ours.takes_short_path)
      add(shader + "/short", [&]() -> auto& { return logical.device().pipeline(shader, usual); });
    if (shader == kernels::region_shaders.draw || shader == kernels::emitter_shaders.draw)
      add(shader + "/large-group",
          [&]() -> auto& { return logical.device().pipeline(shader, gpu::Path::group_of_256); });
    if (ours.takes_shelter)
      add(shader + "/sheltered",
          [&]() -> auto& { return logical.device().pipeline(shader, gpu::Path::sheltered); });
    if (ours.takes_in_place)
      add(shader + "/in-place",
          [&]() -> auto& { return logical.device().pipeline(shader, usual | gpu::Path::in_place); });
  }
  if (const std::vector<std::string> messages = logical.instance().take_messages(); !messages.empty())
    throw gpu::Error("the validation layer says: " + messages.front());
  return results;
}

}  // namespace

Exit shaders_command(Flags& flags) {
  Request request;
  std::filesystem::path folder = "rainbench-shaders";
  device_flags(flags, request);
  flags.heading("Your own passes");
  pass_flag(flags, request);
  flags.heading("Output");
  flags.text({"--out", "DIR", "Where the results go (default rainbench-shaders)"}, folder);
  revision_flag(flags, request);
  flags.parse();

  load(request);
  if (std::filesystem::exists(folder / "junit.xml")) {
    throw InputError(fmt::format("'{}' holds a run, whose results would be replaced: give another --out",
                                 folder.string()));
  }
  os::check_writable(folder / "results.json");
  reports::Results results = compile_passes(request.device);
  results.context.revision = request.revision.name;
  results.context.revision_date = request.revision.date;

  OutputFolder out(folder, "shaders");
  out.begin();
  reports::write_shader_files(out.drafts(), results);
  out.publish();
  print_progress(fmt::format("Results and report.html are in {}", folder.string()));
  print_result(to_console(reports::report_of(results)));
  return exit_for(reports::verdict_of(results));
}

}  // namespace rainbench::cli
