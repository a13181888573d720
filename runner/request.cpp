#include "runner/request.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "passes/own/own_pass.h"
#include "passes/own/replacement_shaders.h"
#include "runner/output/console.h"
#include "runner/output/json.h"
#include "support/files.h"
#include "support/text.h"

namespace rainbench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimelineEntry, time, changes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Config, settings, timeline)

namespace {

void load_own_passes(Request& request, bool quietly) {
  const Bar& bar = request.bar;
  if (bar.half && bar.is_users()) print_warning("--precision has no effect beside a bar of your own");
  std::vector<Pass> passes;
  for (const std::string& file : request.manifests) {
    if (std::error_code ignored; std::filesystem::is_other(file, ignored))
      throw InputError(
          fmt::format("--pass: '{}' must be a plain file, since its paths start from its folder", file));
    passes.push_back(load_own_pass(file, bar, request.compiled, [&](const std::string& bound) {
      if (!quietly) print_note(bound);
    }));
  }
  const auto takes_bar = [&](const Pass& pass) {
    return pass.implements != nullptr || (pass.bar.against_manifest && !bar.half);
  };
  if ((bar.half || (bar.is_users() && !request.bar_judges_pictures)) && !passes.empty() &&
      std::ranges::none_of(passes, takes_bar)) {
    throw InputError(bar.half
                         ? R"(a precision needs a reference of ours, and no manifest has "implements")"
                         : R"(a bar needs a reference, and no manifest has "implements" or "reference")");
  }
  set_own_passes(std::move(passes));
  request.device.own_shaders = own_shaders();
}

void load_shaders(Request& request) {
  gpu::HeadlessOptions& device = request.device;
  if (request.shader_folder) device.shaders = load_replacement_shaders(*request.shader_folder);
  const auto unchanged = [](const auto& shader) {
    return shader.second == gpu::embedded_spirv(shader.first);
  };
  if (!device.shaders.empty() && std::ranges::all_of(device.shaders, unchanged))
    print_warning("no file of --shaders differs from the built-in shader of its name");
  if (request.tuning_file) device.tuning = read_tuning(*request.tuning_file);
  for (const auto& shader : device.shaders) {
    for (const auto& [name, shape] : device.tuning.shapes) {
      if (shader.first.starts_with(name) && !unchanged(shader))
        throw InputError(fmt::format(
            "--shaders replaces {}, so --tuning cannot shape it: remove it from either", shader.first));
    }
  }
}

// The user's passes, the rows of ours that they implement, and the ceilings; and all that runs a replaced
// shader.
Pattern own_selection(const Request& request) {
  Words whole{fmt::format("[^/]+/{}", own_variant)},
      rows{"copy", "read", "write", "atomics", "dispatch", "arithmetic", "sampling"};
  const auto is_replaced = [&](const std::string& shader) { return request.device.shaders.contains(shader); };
  for (const Pass& pass : all_passes()) {
    if (pass.implements != nullptr) rows.push_back(pass.implements->name);
    if (std::ranges::any_of(pass.shaders, is_replaced)) whole.push_back(pass.name);
  }
  return {fmt::format("^({})/|^({})/(.*/)?(cold|hot)(/|$)", join(whole, "|"), join(rows, "|")), "--filter"};
}

// A file gives way to a flag, but one flag does not give way to another.
void check_counts_agree(const Settings& set, const std::vector<std::uint32_t>& counts) {
  for (const Pass& pass : all_passes()) {
    const Settings share = settings_for(pass, set);
    const auto count = share.find(pass.rows.count);
    if (counts.empty() || count == share.end()) continue;
    if (std::ranges::count(counts, parse_number(count->second, count->first)) == 0) {
      throw InputError(fmt::format("--count and --set both give the {} of {}, and differ: give only one",
                                   count->first, pass.name));
    }
  }
}

void check_sweeps(const std::vector<bench::Sweep>& sweeps) {
  std::set<std::string> of_vectors;
  for (const Pass& pass : all_passes()) {
    const std::vector<Parameter> parameters = pass.parameters({});
    std::set<std::string> swept;
    for (const bench::Sweep& sweep : sweeps) {
      for (const auto& [name, unused] : settings_for(pass, {{sweep.name, ""}})) {
        if (!swept.insert(name).second)
          throw InputError(fmt::format("--sweep: {} of {} is swept twice", name, pass.name));
        if (std::ranges::find(parameters, name, &Parameter::name)->components > 1)
          of_vectors.insert(sweep.name);
      }
    }
  }
  for (const bench::Sweep& sweep : sweeps) {
    for (const std::string& value : sweep.values) {
      try {
        check_settings({{sweep.name, bench::swept_setting(value)}});
      } catch (const InputError& error) {
        const bool lacks_colons = of_vectors.contains(sweep.name) && value.find(':') == std::string::npos;
        throw InputError(
            fmt::format("--sweep: {}{}", error.what(),
                        lacks_colons ? ". In a sweep, write colons for those, as in 0:1.7:0,0:5:0" : ""));
      }
    }
  }
}

}  // namespace

void load(Request& request, std::string_view from_parent) {
  if (from_parent.empty()) {
    request.config = read_config(request.config_file, parse_assignments(request.set));
  } else {
    const auto given = nlohmann::json::parse(from_parent);
    given.at("config").get_to(request.config);
    request.compiled = own::ShaderCache(given.at("compiled").get<std::string>());
  }
  load_own_passes(request, !from_parent.empty());
  load_shaders(request);
}

std::string loaded_text(const Request& request) {
  return nlohmann::json{{"config", request.config}, {"compiled", request.compiled.text()}}.dump();
}

void load_suite(Request& request, std::string_view from_parent) {
  load(request, from_parent);
  const Config& config = request.config;
  bench::Options& options = request.options;
  check_settings(config.settings);
  for (const std::string& variant : options.suite.variants) {
    if (std::ranges::count(all_variants(), variant) == 0) throw_unknown("variant", variant, all_variants());
  }
  check_counts_agree(parse_assignments(request.set), options.counts);
  check_sweeps(options.sweeps);
  options.suite.suite = request.suite.value_or(Suite::quick);
  options.suite.settings = config.settings;
  options.suite.timeline = exposure_timeline(config.timeline, config.settings);
  if (request.takes_filters && request.filters.empty() && !request.manifests.empty())
    request.filters = {own_selection(request)};
  if (!request.filters.empty())
    options.selects = [filters = request.filters](const auto& name) { return any_matches(filters, name); };
  if (request.frames)
    options.play = std::make_shared<bench::Play>(bench::Play{config.timeline, *request.frames, request.fps});
}

Sources read_sources(const Request& request) {
  for (const Pass& pass : all_passes()) {
    if (request.files.shelter && pass.implements != nullptr && pass.implements->reads.shelter &&
        !pass.reads.shelter) {
      throw InputError(
          fmt::format("--shelter: your own passes take no shelter, so {} could not draw this {}: leave out "
                      "--shelter or the pass",
                      pass.name, pass.implements->name));
    }
  }
  return Sources(request.files, print_warning, print_note);
}

kernels::Tuning read_tuning(const std::filesystem::path& file) {
  const std::string text = read_text_file(file, 1 << 16);
  return blaming(fmt::format("cannot use the tuning '{}'", file.string()),
                 [&] { return kernels::parse_tuning(text); });
}

// A slower one would skip most rows of the full suite, and its host spend an hour on the cases.
bool is_fast_gpu(const reports::Context& context) { return context.write_speed.value_or(0) >= 12e9; }

std::string settle_suite(Request& request, const reports::Context& context) {
  if (request.suite) return {};
  request.suite = request.options.suite.suite = is_fast_gpu(context) ? Suite::full : Suite::quick;
  if (!context.write_speed || is_fast_gpu(context) || request.soaks()) return {};
  return fmt::format(
      "This GPU writes about {:.1f} GB/s, so the default suite is quick. That leaves out the cases and rows "
      "of 720p to 8K and of large counts; --size and --count add some, and --suite full all.",
      *context.write_speed / 1e9);
}

std::string to_string(Suite suite) { return suite == Suite::full ? "full" : "quick"; }

Words device_words(const Request& request) {
  Words words = request.words.device;
  if (request.shader_folder) extend(words, {"--shaders", *request.shader_folder});
  if (request.tuning_file) extend(words, {"--tuning", *request.tuning_file});
  for (const std::string& file : request.manifests) extend(words, {"--pass", file});
  return words;
}

Words job_words(const Request& request) {
  Words words = device_words(request);
  extend(words, request.words.inputs);
  extend(words, request.words.job);
  if (request.suite && !request.soaks()) extend(words, {"--suite", to_string(*request.suite)});
  return words;
}

}  // namespace rainbench
