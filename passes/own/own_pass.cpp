#include "passes/own/own_pass.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "passes/catalogue.h"
#include "passes/own/manifest/keys.h"
#include "passes/own/run/expect.h"
#include "passes/own/run/pipelines.h"
#include "passes/own/run/prepare.h"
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
    return image.size(size).pixels() * program.format_of(name, format).bytes;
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
    // A chain reads its image, and writes a third as much.
    for (const std::string& name : step.chains) {
      workload.bytes_read += bytes(name);
      workload.bytes_written += bytes(name) / 3;
      if (held.insert(name + " levels").second) workload.set_bytes += bytes(name) / 3;
    }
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

}  // namespace

Pass load_own_pass(const std::filesystem::path& file, Bar bar, own::ShaderCache& shaders,
                   const std::function<void(const std::string&)>& tell) {
  const auto program = std::make_shared<const Program>(own::load_program(file, shaders));
  if (!program->remark.empty()) tell(program->remark);
  Pass pass{.summary = "your pass, which has no reference",
            .chained = true,
            .bar{.ignore_alpha = bar.ignore_alpha, .only_repeats = true}};
  if (program->reference) {
    constexpr double usual_psnr = 50;
    pass.summary = "your pass, held to another manifest of yours";
    pass.bar = {false, bar.max_error, bar.is_users() ? bar.min_psnr : usual_psnr, bar.ignore_alpha};
    pass.bar.against_manifest = true;
  }
  pass.reference = [program, held_to = pass.bar](const Job& job, const ReferenceRequest& request) {
    if (request.actual != nullptr) return own::expect_of_runs(job, held_to, request);
    throw InputError(
        fmt::format("{} has no reference on the CPU: its manifest implements no pass", program->name));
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
  const auto uses = [&](ImageOrigin origin) {
    return program->uses(origin) || (program->reference && program->reference->uses(origin));
  };
  pass.reads = {.frame = true,
                .depth = uses(ImageOrigin::depth),
                .pages = pass.reads.pages || uses(ImageOrigin::normals),
                .streaks = pass.reads.streaks || uses(ImageOrigin::streaks),
                .clock = own::reads_clock(*program)};
  pass.at_frame = [program](const Settings& start, std::uint32_t frame, double fps) {
    return own::at_frame(*program, start, frame, fps);
  };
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

std::string reference_digest(const Pass& pass) {
  return pass.program->reference ? pass.program->reference->digest : "";
}

std::vector<gpu::OwnShader> own_shaders() {
  std::vector<gpu::OwnShader> shaders;
  for (const Pass& pass : all_passes()) {
    if (!pass.program) continue;
    for (const Program* each = pass.program.get(); each != nullptr; each = each->reference.get()) {
      for (const own::Step& step : each->steps)
        shaders.push_back({step.shader(), pass.program->digest + pass.bar.text()});
    }
  }
  return shaders;
}

const gpu::Pipeline& compile_own_shader(gpu::LogicalDevice& logical, const std::string& name) {
  const Program& mine = *find_pass(name.substr(0, name.find('/'))).program;
  const Program& program =
      std::ranges::count(mine.steps, name, &own::Step::name) > 0 ? mine : *mine.reference;
  return own::compile_step(logical, program, *std::ranges::find(program.steps, name, &own::Step::name),
                           Format::rgba16f);
}

}  // namespace rainbench
