#include "runner/reproducer/reproducer.h"

#include <fmt/core.h>

#include <cmath>

#include "conformance/catalogue.h"
#include "conformance/soak/soak.h"
#include "reports/results/escape.h"
#include "runner/output/console.h"
#include "runner/output/output_folder.h"
#include "runner/reproducer/parts.h"
#include "runner/version.h"
#include "support/files.h"
#include "support/text.h"

namespace rainbench {
namespace {

constexpr const char* build_and_run = "cc repro.c -lvulkan -o repro && ./repro";

conformance::Case case_to_export(const Request& request, const std::string& name, const Sources& sources) {
  if (request.soak_job) {
    const conformance::Recipe recipe = conformance::parse_recipe(*request.soak_job);
    const std::string of_job = conformance::soak_case(recipe.kernel());
    if (!name.empty() && name != of_job)
      throw InputError(fmt::format("--job is of the case {}, and --case names '{}'", of_job, name));
    return {of_job, conformance::case_of(recipe).run};
  }
  if (name.ends_with(conformance::soak_case("")))
    throw InputError("a soak has many jobs: give --job too, with the words that the soak printed");
  const conformance::Cases cases = conformance::all_cases(request.options.suite, sources);
  const auto found = std::ranges::find(cases, name, &conformance::Case::name);
  if (found == cases.end()) {
    throw InputError(
        fmt::format("unknown case '{}'; did you mean '{}'? 'rainbench conform --suite full --list' with the "
                    "same flags lists "
                    "them all",
                    name, nearest_name(name, mapped(cases, &conformance::Case::name))));
  }
  return *found;
}

// Markdown takes nothing in an indented block for markup.
std::string indented(const Words& lines) {
  std::string text;
  for (const std::string& line : lines) text += "    " + reports::printable_line(line) + '\n';
  return text;
}

std::string reproducer_readme(const reports::CaseResult& result, const Request& request,
                              const gpu::DeviceInfo& device, const reproducer::Checks& checks,
                              const Words& shaders) {
  const bool wrong = result.status == reports::Status::fail;
  Words facts{
      "Case:    " + result.name,
      fmt::format("Device:  {} ({}, vendor {:#06x}, device {:#06x})", device.name, device.type,
                  device.vendor_id, device.device_id),
      fmt::format("Driver:  {} {}, Vulkan {}", device.driver, device.driver_version, device.api_version),
      "Result:  " + (wrong ? result.message : "the case passes on this device")};
  if (request.soak_job) facts.push_back("Job:     " + *request.soak_job);
  for (const std::string& note : result.notes) facts.push_back("Note:    " + note);
  if (!checks.held_stage.empty())
    facts.push_back(
        fmt::format("Stage:   {} alone, from the input that it had on this device", checks.held_stage));
  facts.push_back("Made by: " + version_line());
  return fmt::format(
      R"md(# {0} from a Vulkan shader

{1}
## To reproduce

This folder needs only a C compiler, and Vulkan's headers and loader. In it, run:

```sh
{2}
```

The program prints the first wrong values beside the expected ones. It exits 1 while the output is wrong, 0 once
it is right, and 2 if it cannot run. `./repro NAME` chooses a device by its index or a part of its name, and
`VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation ./repro` runs it under the validation layer.

## What is expected

{3}

Outputs start as NaN, or as another value that no right shader leaves, so one that is never written is wrong too.

## Files

| File | Holds |
| --- | --- |
| `repro.c` | The program, which is the same for every case |
| `steps.txt` | The resources, pipelines, dispatches, draws and checks that it replays, one a line |
| `shaders/`, `source/` | The SPIR-V that the driver gets, with its disassembly, and the source |
| `inputs/` | The bytes of buffers, and the texels of images, row by row |
| `expected/` | Four 32-bit words for each value: its index, what is expected, and the least and most allowed. The last three are floats, unless it is read as integers |
{4}
The shaders come from here:

{5})md",
      wrong ? "Wrong output" : "A check of the output", indented(facts), build_and_run, checks.expectation,
      result.pictures.empty()
          ? ""
          : "| `*.png` | What was expected, what came, and the error: yellow, red and magenta are wrong |\n",
      indented(shaders.empty() ? Words{"No shader runs in this case."} : shaders));
}

void refuse_export(const std::string& name, const std::string& reason) {
  if (!reason.empty()) throw InputError(fmt::format("{} can have no reproducer: {}", name, reason));
}

// Why a replay would not come to the verdict of this run, if it would not.
std::string obstacle_to_replay(const reports::CaseResult& result, const reproducer::Checks& checks) {
  if (result.status == reports::Status::skip) return "it is skipped here, because " + result.message;
  if (result.status == reports::Status::fail && !checks.has_seen_fault)
    return "it fails, but not by a wrong value: " + result.message;
  return checks.verdicts.empty() ? "it has no value to judge" : "";
}

}  // namespace

std::string why_no_reproducer(const std::string& name) {
  if (name.find("/claim/") != std::string::npos)
    return "a claim tests a property of an effect, and has no expected values. Export a reference case of "
           "its pass";
  if (name == "probe/timestamps") return "it tests a clock, and has no expected values";
  if (name.starts_with("probe/poison/"))
    return "it tests rainbench's own marking of outputs, and runs no shader";
  if (reports::is_picture_case(name)) return "it only draws a picture, and judges nothing";
  return {};
}

Exit export_case(Request& request, const std::string& name, const std::filesystem::path& folder) {
  refuse_export(name, why_no_reproducer(name));
  request.suite = request.suite.value_or(Suite::full);
  load_suite(request);
  Sources sources = read_sources(request);
  const conformance::Case test = case_to_export(request, name, sources);
  request.device.wait_limit = std::chrono::seconds(std::lround(std::ceil(request.timeout_seconds)));
  gpu::Headless gpu(request.device);
  gpu.pace_for(HUGE_VAL);  // a replay has each dispatch whole
  OutputFolder out(folder, "export", OutputFolder::Edits::protect);
  out.reserve({"README.md", "repro.c", "steps.txt"});
  out.begin();

  gpu::Trace trace;
  reproducer::Checks checks(trace);
  const auto traced = [&](conformance::Trial& trial) {
    trial.onlooker = &checks;
    gpu::run_traced(gpu.device(), trace, [&] { test.run(trial); });
  };
  conformance::Session session{gpu, request.options.suite, sources, out.drafts()};
  const reports::CaseResult result = conformance::run_case({test.name, traced}, session);
  checks.finish();
  refuse_export(test.name, obstacle_to_replay(result, checks));

  for (const reports::Picture& picture : result.pictures)
    std::filesystem::rename(out.drafts() / picture.path, out.drafts() / (picture.title + ".png"));
  std::filesystem::remove_all(out.drafts() / "failures");
  const auto shaders = reproducer::write_script(trace, checks, request, gpu.device(), out.drafts());
  write_file(out.drafts() / "repro.c", reproducer::embedded_text("repro.c"));
  write_file(out.drafts() / "README.md",
             reproducer_readme(result, request, gpu.info(), checks,
                               reproducer::write_shaders(shaders, request, gpu.device(), out.drafts())));
  out.publish();
  const bool wrong = result.status == reports::Status::fail;
  print_result(fmt::format(
      "{} {} on {}{}\nWrote its reproducer, with a README.md for a bug report. Run it with:\n  {} && {}\n",
      test.name, wrong ? "fails" : "passes", reports::printable_line(gpu.info().name),
      wrong ? ": " + reports::printable_line(result.message) : ".",
      shell_command({"cd", (out.path().string().starts_with('-') ? "./" : "") + out.path().string()}),
      build_and_run));
  return Exit::passed;
}

}  // namespace rainbench
