#include "cli/commands/commands.h"

namespace rainbench::cli {

Exit check_command(Flags& flags) {
  OneJob asked;
  std::filesystem::path file;
  Precision precision{.subtexel_bits = 8};
  std::filesystem::path folder = "rainbench-check";
  flags.heading("Job");
  flags.text({"--actual", "FILE", "Your port's output: EXR, PNG or TGA; CSV for a table"}, file)->required();
  flags.number<unsigned>({"--subtexel-bits", "N", "Of the linear filter that made it (default 8)"},
                         precision.subtexel_bits, 4, 23);
  flags.text({"--out", "DIR", "Where a failure's pictures go (default rainbench-check)"}, folder);
  one_job_flags(flags, asked);
  flags.heading("Verdict on a port");
  bar_flags(flags, asked.request.bar);
  flags.parse();
  return check_port(asked, file, precision, folder);
}

}  // namespace rainbench::cli
