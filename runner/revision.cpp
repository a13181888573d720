#include "runner/revision.h"

#include <fmt/chrono.h>

#include "support/lists.h"
#include "support/os/process.h"
#include "support/text.h"

namespace rainbench {

reports::Revision find_revision(const std::string& name) {
  const auto program = os::find_program("git");
  if (!program || name.find("..") != std::string::npos) return {name};  // which is a range to git
  os::Child git({program->string(), "--no-pager", "log", "-1", "--no-show-signature", "--decorate=short",
                 "--format=commit%x09%H%x09%ct%x09%D", "--end-of-options", name + "^{commit}", "--"});
  if (git.finish(std::chrono::seconds(30)).exit_status != 0) return {name};
  for (const std::string& line : split(git.take_output(), '\n')) {  // among which may be warnings
    const Words fields = split(line, '\t');
    if (fields.size() < 3 || fields[0] != "commit") continue;
    const bool stays =
        fields[1].starts_with(name) || std::ranges::count(split(fields.back(), ','), "tag: " + name) > 0;
    const auto date = static_cast<std::time_t>(parse_number(fields[2], "the commit's date"));
    return {stays ? name : fields[1], fmt::format("{:%Y-%m-%dT%H:%M:%S}+00:00", fmt::gmtime(date))};
  }
  return {name};
}

}  // namespace rainbench
