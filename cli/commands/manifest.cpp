#include "passes/own/manifest/manifest.h"
#include "cli/commands/commands.h"
#include "passes/own/draft.h"
#include "runner/output/console.h"

namespace rainbench::cli {

Exit manifest_command(Flags& flags) {
  Words files;
  own::ShaderRequest each;
  flags.heading("Shaders");
  flags.texts({"SHADER", "", "SPIR-V or source, a step each, in the order that they run"}, files)->required();
  flags.text({"--entry", "NAME", "The entry point of each"}, each.entry);
  flags.parsed({"--language", "glsl|hlsl|shadertoy", "Default: by the file's ending"}, each.language,
               own::parse_language);
  flags.parsed({"--stage", "compute|fragment", "Default: by the file's name, or its code"}, each.stage,
               own::parse_stage);
  flags.repeated({"--define", "NAME[=TEXT]", "A macro, which is 1 by default; repeat for several"},
                 [&](const std::string& given) {
                   const std::size_t equals = given.find('=');
                   const std::string name = given.substr(0, equals);
                   own::check_define(name, each.defines[name] =
                                               equals == std::string::npos ? "1" : given.substr(equals + 1));
                 });
  flags.texts({"--include", "DIR", "A folder that includes are looked for in; repeat for several"},
              each.include);
  flags.parse();

  own::ShaderCache shaders;
  const auto request_for = [&](const std::string& file) {
    each.file = file;
    return each;
  };
  const own::Draft draft = own::draft_manifest(mapped(files, request_for), {}, shaders);
  print_result(draft.manifest);
  if (!draft.blanks.empty()) print_note("fill in each null:" + draft.blanks);
  return Exit::passed;
}

}  // namespace rainbench::cli
