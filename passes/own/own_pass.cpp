#include "passes/own/own_pass.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "passes/catalogue.h"
#include "passes/own/keys.h"
#include "passes/own/prepare.h"
#include "passes/own/values.h"
#include "support/digest.h"

namespace rainbench {
namespace {

using own::Program;
using ImageOrigin = own::ImageRole::Origin;

// Each step moves each of its frames and intermediates once. Textures are left out, as they are of our
// passes.
Workload own_workload(const Program& program, const Settings& settings, Extent size, Format format) {
  const own::KnownValues known(program, settings, {size, format});
  const auto bytes = [&](const std::string& name) -> std::uint64_t {
    const own::ImageRole& image = program.images.at(name);
    if (image.origin == ImageOrigin::normals || image.origin == ImageOrigin::streaks ||
        image.origin == ImageOrigin::file)
      return 0;
    return image.size(size).pixels() * (image.origin == ImageOrigin::depth
                                            ? sizeof(float)
                                            : bytes_per_pixel(program.format_of(name, format)));
  };
  Workload workload{.items = size.pixels(), .item_name = "pixels"};
  std::set<std::string> held;
  if (program.uses(ImageOrigin::our_blur)) {
    workload = blur_workload({}, size, format);
    held = {"input", "quarter", "sixteenth"};
  }
  for (const own::Step& step : program.steps) {
    for (const own::FilledBlock& block : step.blocks)
      own::at_key(step.name, [&] { return known.fill(block, step); });
    std::set<std::string> read, written{step.target};
    for (const own::BoundResource& bound : step.resources) {
      if (bound.read) read.insert(bound.image);
      if (bound.written) written.insert(bound.image);
    }
    for (const auto& [names, total] :
         {std::pair(&read, &workload.bytes_read), std::pair(&written, &workload.bytes_written)}) {
      for (const std::string& name : *names) {
        *total += bytes(name);
        if (held.insert(name).second) workload.set_bytes += bytes(name);
      }
    }
  }
  return workload;
}

// The first run must equal the second, which began from other poison.
std::vector<Expected> expect_repeat(const Program& program, const Bar& bar, const ReferenceRequest& request) {
  if (request.actual == nullptr)
    throw InputError(fmt::format("{} has no reference: its manifest implements no pass", program.name));
  std::vector<Expected> second{exactly(request.actual->back())};
  second[0].rules = {.judged_channels = bar.ignore_alpha ? 3U : 4U, .second_run = true};
  return second;
}

}  // namespace

Pass load_own_pass(const std::filesystem::path& manifest, const Bar& bar, const ShaderLoader& load) {
  const auto program = std::make_shared<const Program>(own::load_program(manifest, load));
  Pass pass{.summary = "your pass, which has no reference",
            .chained = true,
            .bar{.ignore_alpha = bar.ignore_alpha, .only_repeats = true}};
  pass.reference = [program, bar](const Job&, const ReferenceRequest& request) {
    return expect_repeat(*program, bar, request);
  };
  if (const Pass* model = program->implements) {
    const bool our_blur = program->images.at("quarter").used && program->images.at("sixteenth").used &&
                          program->uses(ImageOrigin::our_blur);
    pass = as_port(*model, bar, our_blur);
    pass.summary = "your " + model->name;
    pass.implements = model;
    pass.reference = [program, of_model = pass.reference](Job job, const ReferenceRequest& request) {
      job.settings = own::inherited_settings(*program, job.settings);
      return of_model(job, request);
    };
    pass.shown_stage = [program](const Settings& settings) {
      return program->implements->shown_stage(own::inherited_settings(*program, settings));
    };
  }
  pass.name = program->name;
  pass.reads = {.frame = true,
                .depth = program->uses(ImageOrigin::depth),
                .pages = pass.reads.pages || program->uses(ImageOrigin::normals),
                .streaks = pass.reads.streaks || program->uses(ImageOrigin::streaks)};
  pass.has_scratch = false;
  pass.rows = {.count = ""};
  pass.shaders.clear();
  for (const own::Step& step : program->steps) pass.shaders.push_back(step.name);
  pass.implementations = {{own_variant, [program](gpu::Headless& gpu, const Job& job, std::size_t sets) {
                             return own::prepare_program(gpu, *program, job, sets);
                           }}};
  pass.parameters = [program](const Settings& settings) { return own::parameters_of(*program, settings); };
  pass.workload = [program](const Settings& settings, Extent size, Format format) {
    return own_workload(*program, settings, size, format);
  };
  pass.is_own = true;
  pass.program = program;
  return pass;
}

std::string shader_digest(const Pass& pass) {
  Digest digest;
  for (const own::Step& step : pass.program->steps) digest.add(std::as_bytes(std::span(step.spirv)));
  return digest.hex();
}

std::vector<gpu::OwnShader> own_shaders() {
  std::vector<gpu::OwnShader> shaders;
  for (const Pass& pass : all_passes()) {
    if (!pass.program) continue;
    for (const own::Step& step : pass.program->steps)
      shaders.push_back({step.shader(), pass.program->digest + pass.bar.text()});
  }
  return shaders;
}

const gpu::Pipeline& compile_own_shader(gpu::LogicalDevice& logical, const std::string& name) {
  const Program& program = *find_pass(name.substr(0, name.find('/'))).program;
  return own::compile_step(logical, program, *std::ranges::find(program.steps, name, &own::Step::name),
                           Format::rgba16f);
}

}  // namespace rainbench
