#include "cli/commands/commands.h"

namespace rainbench::cli {

Exit export_command(Flags& flags) {
  OneJob asked;
  std::optional<std::string> folder;
  flags.heading("Job");
  flags.text({"--out", "DIR", "Where the kit goes (default PASS-kit)"}, folder);
  one_job_flags(flags, asked);
  flags.parse();
  return export_kit(asked, folder);
}

}  // namespace rainbench::cli
