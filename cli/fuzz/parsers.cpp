// A libFuzzer harness for the parser that FUZZ_PARSER names. A parser may throw InputError and nothing else.
#include <cstdlib>
#include <map>

#include "kernels/tuning/tunables.h"
#include "passes/own/manifest/manifest.h"
#include "passes/own/source/dialect.h"
#include "passes/own/source/opengl.h"
#include "reference/params/names.h"
#include "reference/params/settings.h"
#include "reports/exports.h"
#include "reports/results/file.h"
#include "reports/sections/report.h"
#include "runner/config.h"
#include "runner/gate/tuning_json.h"
#include "runner/rules/budget.h"
#include "runner/rules/expectations.h"
#include "runner/run/journal.h"
#include "support/error.h"

namespace rainbench::cli {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

void fuzz_set(const std::string& text) {
  Settings settings;
  assign(settings, text);
  check_ranges(with_settings(FrameParams{}, settings));
}

void fuzz_size(const std::string& text) {
  const Extent size = parse_extent(text);
  require(size.pixels() > 0 && size.width <= max_side && size.height <= max_side);
}

void fuzz_budget(const std::string& text) { require(parse_budget(text).microseconds > 0); }

void fuzz_expectations(const std::string& text) {
  ExpectedStatuses statuses;
  ExpectedStatuses again;
  parse_expected(text, "input", statuses);
  parse_expected(expected_text(statuses), "output", again);
  require(again == statuses);
}

void fuzz_config(const std::string& text) {
  const Config config = parse_config(text);
  require(exposure_timeline(config.timeline, config.settings).size() == config.timeline.size());
}

void fuzz_manifest(const std::string& text) {
  const own::Manifest manifest = own::parse_manifest(text);
  require(!manifest.name.empty() && !manifest.steps.empty());
}

// All that is done to a source before the compiler sees it, but for following its includes.
void fuzz_source(const std::string& text) {
  for (const own::Language language : {own::Language::glsl, own::Language::shadertoy, own::Language::hlsl}) {
    own::Sources sources(text);
    own::hint_at_language(language, sources);
    own::adapt_to_vulkan(sources, language, own::entry_point_of({}, language, sources).stage);
    const std::string edited = sources.files.front().edited();
    require(std::ranges::count(edited, '\n') <= std::ranges::count(text, '\n'));
  }
}

void fuzz_tuning(const std::string& text) {
  const kernels::Tuning tuning = kernels::parse_tuning(text);
  require(kernels::parse_tuning(tuning_json(tuning)).shapes == tuning.shapes);
}

// Whatever the reader accepts must also get through everything that is made from it.
void fuzz_results(const std::string& text) {
  const reports::Results results = reports::parse_results(text);
  reports::results_json(results);
  reports::junit_xml(results);
  to_console(reports::report_of(results));
  to_first_screen(reports::report_of(results));
  const std::vector runs{results, results};
  to_html(report_of(runs, history_of(runs)));
  to_console(report_of(reports::compare(results, results, {})));
}

void fuzz_records(const std::string& text) {
  if (text.find('\n') != std::string::npos) replay_journal(text);
  require(encode_record(decode_record(text)).find('\n') == std::string::npos);
}

}  // namespace
}  // namespace rainbench::cli

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rainbench::cli;
  static const auto parse =
      std::map<std::string, void (*)(const std::string&)>{
          {"set", fuzz_set},         {"size", fuzz_size},
          {"budget", fuzz_budget},   {"expectations", fuzz_expectations},
          {"config", fuzz_config},   {"results", fuzz_results},
          {"records", fuzz_records}, {"manifest", fuzz_manifest},
          {"tuning", fuzz_tuning},   {"source", fuzz_source}}
          .at(std::getenv("FUZZ_PARSER"));
  try {
    parse(std::string(data, data + size));
  } catch (const rainbench::InputError&) {
    return 0;
  }
  return 0;
}
