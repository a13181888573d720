#include "cli/commands/commands.h"
#include "runner/reproducer/reproducer.h"

namespace rainbench::cli {

Exit export_command(Flags& flags) {
  OneJob asked;
  Request& request = asked.request;
  std::optional<std::string> folder, name;
  flags.heading("Job");
  CLI::Option* kit =
      flags.text({"PASS", "", "Write a porting kit for one that 'rainbench passes' lists"}, asked.pass_name);
  flags.text({"--case", "NAME", "Or a reproducer in plain C, for a case that 'rainbench conform' runs"},
             name);
  flags.text({"--job", "WORDS", "The job of a soak's case, as the soak prints it"}, request.soak_job);
  flags.text(
      {"--out", "DIR", std::string("Where it goes (default PASS-kit, or ") + usual_reproducer_folder + ")"},
      folder);
  timeout_flag(flags, request, "Work that takes the device longer has hung (default 120)");
  suite_flags(flags, request);
  own_pass_flags(flags, request);
  device_flags(flags, request);
  input_flags(flags, request);
  parameter_flags(flags, request);
  flags.get_option("--suite")->description("In which --case is looked up (default full)");
  flags.get_option("--size")->description(
      "A kit's, as WxH or 720p (default: that of --input, or 1080p); or a run's");
  flags.get_option("--job")->excludes("--seed", "--size", "--format", "--variant", "--set", "--config",
                                      "--input", "--depth", "--depth-format");
  flags.parse();

  if (kit->empty() && (name || request.soak_job))
    return export_case(request, name.value_or(""), folder.value_or(usual_reproducer_folder));
  if (kit->empty()) throw InputError("PASS is required, or else --case (see 'rainbench export --help')");
  for (const char* flag : {"--case", "--job", "--timeout", "--suite", "--seed", "--variant", "--pass",
                           "--device", "--require-gpu", "--validate", "--shaders", "--tuning"}) {
    if (flags.count(flag) > 0)
      throw InputError(std::string(flag) + " is for a reproducer, and PASS asks for a porting kit");
  }
  const SuiteOptions& lists = request.options.suite;
  if (lists.sizes.size() > 1 || lists.formats.size() > 1)
    throw InputError("a kit has one --size and one --format");
  if (!lists.sizes.empty()) asked.size = lists.sizes.front();
  if (!lists.formats.empty()) asked.format = lists.formats.front();
  return export_kit(asked, folder);
}

}  // namespace rainbench::cli
