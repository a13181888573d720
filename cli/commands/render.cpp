#include "cli/commands/commands.h"
#include "passes/inputs/sequence.h"

namespace rainbench::cli {

Exit render_command(Flags& flags) {
  OneJob asked;
  Request& request = asked.request;
  std::optional<std::filesystem::path> path;
  std::optional<std::string> variant;
  bool capture = false;
  flags.heading("Job");
  flags.text({"--output", "FILE", "PNG or 32-bit float EXR; CSV for a table (default: standard output)"},
             path);
  flags.text({"--variant", "NAME",
              "tuned (default), plain, in-place, or reference: the CPU's, which needs no device"},
             variant);
  frames_flags(flags, request, "Play the timeline of --config through 'frame', as numbered images",
               max_sequence_frames);
  pass_flag(flags, request);
  flags.toggle("--capture", "Mark the frame for RenderDoc, when that is attached", capture);
  one_job_flags(flags, asked);
  device_flags(flags, request);
  flags.parse();
  return render(asked, variant, capture, path);
}

}  // namespace rainbench::cli
