#include <fmt/core.h>

#include <utility>

#include "reference/answers.h"
#include "reference/params/names.h"
#include "runner/job/one_job.h"
#include "runner/output/console.h"
#include "runner/output/output_folder.h"
#include "runner/porting/porting.h"
#include "support/files.h"
#include "support/text.h"

namespace rainbench {
namespace {

// A chain's parameters have their stages' names as prefixes.
std::vector<std::string> stages_of(const Pass& chain) {
  std::vector<std::string> stages;
  for (const Parameter& parameter : chain.parameters({})) {
    const std::string stage = parameter.name.substr(0, parameter.name.find('.'));
    if (stages.empty() || stages.back() != stage) stages.push_back(stage);
  }
  return stages;
}

std::string page_file(std::size_t page) { return fmt::format("normals-{:02}.png", page); }

void write_kit_inputs(const Pass& pass, const Job& job, const std::filesystem::path& kit) {
  write_file(kit / "config.json", config_json(pass.parameters(job.settings), job.timeline));
  if (pass.reads.frame) write_colour(kit / "input.exr", *job.frame, Transfer::linear);
  if (pass.reads.depth && job.depth) write_depth(kit / "depth.exr", *job.depth);
  if (job.shelter) write_depth(kit / "shelter.exr", *job.shelter);
  if (pass.reads.streaks) write_streaks(kit / "streaks.png", *job.streaks);
  for (std::size_t page = 0; pass.reads.pages && page < job.pages->size(); ++page)
    write_page(kit / page_file(page), job.pages->at(page));
}

std::string check_line(const Pass& pass, const Job& job, const std::string& input,
                       const std::string& actual) {
  Words words{"rainbench", "check", pass.name, "--actual", actual, "--config", "config.json"};
  if (pass.reads.frame) extend(words, {"--input", input, "--format", to_string(job.format)});
  if (pass.reads.depth && job.depth) extend(words, {"--depth", "depth.exr"});
  if (const auto& buffer = job.depth_buffer; buffer && pass.reads.depth) {
    extend(words, {"--depth-format", buffer->name(), "--depth-planes",
                   fmt::format("{},{}", buffer->near_metres, buffer->far_metres)});
  }
  if (pass.reads.shelter && job.shelter) extend(words, {"--shelter", "shelter.exr"});
  if (pass.reads.streaks) extend(words, {"--texture", "streaks.png"});
  for (std::size_t page = 0; pass.reads.pages && page < job.pages->size(); ++page)
    extend(words, {"--normals", page_file(page)});
  return shell_command(words) + '\n';
}

void write_soft_copies(const Image& frame, Format format, const std::filesystem::path& kit) {
  for (const Expected& copy : reference::blur({frame, format}))
    write_colour(kit / (copy.name + ".exr"), to_image(values_of(copy)), Transfer::linear);
}

void write_expected(const Image& values, const std::filesystem::path& kit) {
  write_colour(kit / "expected.exr", values, Transfer::linear);
  write_colour(kit / "expected.png", values, Transfer::srgb);
}

void write_table_outputs(const Pass& pass, const Job& job, const std::filesystem::path& kit) {
  const Expected expected = std::move(pass.reference(job, {}).at(pass.shown_stage(job.settings)));
  Output table = values_of(expected);
  write_file(kit / "expected.csv", pass.to_csv(job, table));
  table.values = mapped(expected.values, &Allowed::bound);
  write_file(kit / "bounds.csv", pass.to_csv(job, table));
}

void write_chain_outputs(const Pass& pass, const Job& job, const std::filesystem::path& kit) {
  const std::vector<Expected> stages = pass.reference(job, {});
  write_soft_copies(to_image(values_of(stages.at(1))), job.format, kit);
  write_expected(to_image(values_of(stages.at(pass.shown_stage(job.settings)))), kit);
  for (const Expected& stage : stages)
    write_colour(kit / (stage.name + ".exr"), to_image(values_of(stage)), Transfer::linear);
}

// In bands, since a whole answer is three times the frame, and fresh memory is a quarter of the time.
void write_image_outputs(const Pass& pass, const Job& job, const std::filesystem::path& kit) {
  if (pass.name == "blur" || pass.name == "lens") write_soft_copies(*job.frame, job.format, kit);
  Image values, bounds;
  const TakeBand take_band = [&](const Expected& band) {
    if (values.texels().empty()) {
      values = Image(band.size);
      bounds = Image(band.size);
    }
    const Allowed* allowed = band.values.data();
    for (const std::uint32_t y : band.rows) {
      for (std::uint32_t x = 0; x < band.size.width; ++x) {
        for (std::size_t c = 0; c < 4; ++c, ++allowed) {
          values.at(x, y)[c] = allowed->value;
          bounds.at(x, y)[c] = allowed->bound;
        }
      }
    }
  };
  take_band(pass.reference(job, {.take_band = take_band}).at(pass.shown_stage(job.settings)));
  write_colour(kit / "bounds.exr", std::exchange(bounds, {}), Transfer::linear);
  write_expected(values, kit);
}

void write_kit_outputs(const Pass& port, const Job& job, const std::filesystem::path& kit) {
  if (!port.writes_image()) return write_table_outputs(port, job, kit);
  if (port.chained) return write_chain_outputs(port, job, kit);
  write_image_outputs(port, job, kit);
}

std::string how_to_check_a_chain(const Pass& chain, const Job& job) {
  std::string lines;
  std::string input = "input.exr";
  for (const std::string& stage : stages_of(chain)) {
    lines += check_line(find_pass(stage), job, input, stage + ".exr");
    input = stage + ".exr";
  }
  return fmt::format("{}. These are the reference's stages; give yours in their place:\n\n```sh\n{}```",
                     stage_by_stage_advice(chain), lines);
}

std::string how_to_check_the_blur(const Job& job) {
  std::string lines;
  for (const auto& [level, file] :
       {std::pair("level=4", "quarter.exr"), std::pair("level=16", "sixteenth.exr")})
    lines += shell_command({"rainbench", "check", "blur", "--actual", file, "--set", level, "--input",
                            "input.exr", "--format", to_string(job.format)}) +
             '\n';
  return fmt::format(
      "\n\nTo find a fault a stage at a time, check the blur's two copies first:\n\n```sh\n{}```", lines);
}

std::string kit_readme(const Pass& pass, const Job& job) {
  const std::string extension = pass.writes_image() ? "exr" : "csv";
  const std::string checking =
      pass.chained
          ? how_to_check_a_chain(pass, job)
          : fmt::format(
                "Compute the pass from these inputs, and give your output in place of `expected.{0}`:\n\n"
                "```sh\n{1}```\n\n"
                "A correct value lies within its entry of `bounds.{0}` of the expected one.",
                extension, check_line(pass, job, "input.exr", "expected." + extension));
  return fmt::format(
      R"md(# Porting kit for {0}

{0}: {1}. Run the commands in this folder.

| File | Holds |
| --- | --- |
| `config.json` | Every parameter's value |
| `expected.{2}` | The CPU reference's output |
| `source/`, `spirv/` | The shaders; the plain ones read like the formulas |
| `interface.json` | Each shader's bindings, push constants and group size |

Colour in EXR files is linear light, with row 0 at the top. Depth is in metres. Normal pages and streaks are
data, never sRGB, and green points down.

## Check a port

{3}{4}

## Change a shader

Edit any file in `source/`, then compile them all:

```sh
for s in $(find source -name '*.comp' -o -name '*.vert' -o -name '*.frag'); do glslc --target-env=vulkan1.1 -I source "$s" -o "spirv/$(basename "${{s%.*}}").spv"; done
rainbench conform --filter '^{0}/' --shaders spirv
rainbench gate --filter '^{0}/' --shaders spirv
```
)md",
      pass.name, pass.summary, extension, checking,
      (pass.name == "lens" ? how_to_check_the_blur(job) : "") + starters_readme(pass, job.format));
}

}  // namespace

std::string stage_by_stage_advice(const Pass& chain) {
  return fmt::format(
      "{} is a chain, and is checked stage by stage: save each stage's output as EXR, then check {}, "
      "each with the output before it as --input",
      chain.name, join(stages_of(chain), ", then "));
}

Exit export_kit(OneJob& asked, const std::optional<std::string>& folder) {
  asked.load();
  const Pass& pass = *asked.pass;
  const Job job = asked.take_job();
  OutputFolder out(folder.value_or(pass.name + "-kit"), "export", OutputFolder::Edits::protect);
  out.reserve({"README.md", "config.json"});
  out.begin();
  write_kit_inputs(pass, job, out.drafts());
  write_kit_outputs(as_port(pass, {}), job, out.drafts());
  write_shader_kit(pass, out.drafts());
  write_starters(pass, out.drafts());
  write_file(out.drafts() / "README.md", kit_readme(pass, job));
  out.publish();
  print_result(fmt::format("Wrote the kit; start with {}\n", (out.path() / "README.md").string()));
  return Exit::passed;
}

}  // namespace rainbench
