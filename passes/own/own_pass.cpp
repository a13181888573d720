#include "passes/own/own_pass.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "passes/catalogue.h"
#include "passes/own/manifest/keys.h"
#include "passes/own/run/expect.h"
#include "passes/own/run/pipelines.h"
#include "passes/own/run/prepare.h"
#include "passes/own/values/sizes.h"
#include "passes/own/values/values.h"
#include "support/digest.h"
#include "support/lists.h"

namespace rainbench {

using own::Program;
using ImageOrigin = own::ImageRole::Origin;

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
    if (request.actual != nullptr) return own::expect_of_runs(*program, job, held_to, request);
    throw InputError(
        fmt::format("{} has no reference on the CPU: its manifest implements no pass", program->name));
  };
  if (const Pass* model = program->implements) {
    const bool our_blur = program->uses(ImageOrigin::our_blur) && program->images.at("quarter").used &&
                          program->images.at("sixteenth").used;
    pass = as_port(*model, bar, our_blur);
    pass.summary = "your " + model->name;
    pass.implements = model;
    pass.reference = [program, of_model = pass.reference](Job job, ReferenceRequest request) {
      request.precision.blended =
          program->any_step([](const own::Step& step) { return step.mesh.has_value(); });
      job.settings = own::inherited_settings(*program, job.settings);
      return of_model(job, request);
    };
    if (model->particles)
      pass.particles = [program](const Settings& settings) {
        return program->implements->particles(own::inherited_settings(*program, settings));
      };
    pass.shown_stage = [program](const Settings& settings) {
      return program->implements->shown_stage(own::inherited_settings(*program, settings));
    };
  }
  pass.name = program->name;
  const auto uses = [&](ImageOrigin origin) {
    return program->uses(origin) || (program->reference && program->reference->uses(origin));
  };
  const auto tests_depth = [](const Program& each) {
    return each.any_step([](const own::Step& step) { return step.entry.depth_test; });
  };
  pass.reads = {.frame = !program->outputs.empty(),
                .depth = pass.reads.depth || uses(ImageOrigin::depth) || tests_depth(*program) ||
                         (program->reference && tests_depth(*program->reference)),
                .pages = pass.reads.pages || uses(ImageOrigin::normals),
                .streaks = pass.reads.streaks || uses(ImageOrigin::streaks),
                .clock = own::reads_clock(*program)};
  pass.has_plain_clock = pass.reads.clock && pass.implements == nullptr && own::plain_time(*program, {});
  pass.at_frame = [program](const Settings& start, std::uint32_t frame, double fps) {
    return own::at_frame(*program, start, frame, fps);
  };
  pass.has_scratch = false;
  pass.rows = {.count = program->has_particles ? "count" : "",
               .technique = program->has_particles && pass.writes_image() ? program->name : "",
               .changes_frame = program->works_in_place()};
  pass.repeats_exactly = !program->is_unordered();
  if (!pass.repeats_exactly && pass.implements == nullptr) pass.compared_stage = own::summed_stage;
  pass.followed = program->camera;
  if (pass.particles) extend(pass.followed, {"count", "time", "velocity", "blown"});
  pass.shaders.clear();
  for (const own::Step& step : program->steps) pass.shaders.push_back(step.name);
  pass.implementations = {{own_variant, [program](gpu::Headless& gpu, const Job& job, std::size_t sets) {
                             return own::prepare_program(gpu, *program, job, sets);
                           }}};
  pass.parameters = [program](const Settings& settings) { return own::parameters_of(*program, settings); };
  pass.workload = [program](const Settings& settings, Extent size, Format format) {
    return own::workload_of(*program, settings, size, format);
  };
  pass.is_own = true;
  pass.program = program;
  return pass;
}

std::string shader_digest(const Pass& pass) {
  Digest digest;
  for (const own::Step& step : pass.program->steps) own::add_shaders(digest, step);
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
      const auto stores = [](const own::Interface& interface) {
        return interface.draws && std::ranges::any_of(interface.resources, [](const own::Resource& one) {
                 return one.used && one.written;
               });
      };
      for (const own::Step& step : each->steps) {
        const std::string identity = pass.program->digest + pass.bar.text();
        const bool vertex_stores = step.mesh && stores(step.mesh->interface);
        shaders.push_back({step.shader(), identity, false, stores(step.interface)});
        if (step.mesh)
          shaders.push_back(
              {{step.mesh->interface, step.name, step.mesh->spirv}, identity, true, vertex_stores});
      }
    }
  }
  return shaders;
}

const gpu::Pipeline& compile_own_shader(gpu::LogicalDevice& logical, const std::string& name) {
  const Program& mine = *find_pass(name.substr(0, name.find('/'))).program;
  const Program& program =
      std::ranges::count(mine.steps, name, &own::Step::name) > 0 ? mine : *mine.reference;
  return own::compile_step(logical, program, *std::ranges::find(program.steps, name, &own::Step::name), {});
}

}  // namespace rainbench
