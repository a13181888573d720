#pragma once

#include <string>

namespace rainbench {

struct BuildIdentity {
  std::string version;
  std::string commit;  // ends in "-dirty" if tracked files had changed; "unknown" outside a checkout
  std::string compiler;
};

// Defined in a file that runner/Version.cmake writes at build time.
BuildIdentity build_identity();

inline std::string version_line() {
  const BuildIdentity build = build_identity();
  return "rainbench " + build.version + " (commit " + build.commit + ", " + build.compiler + ")";
}

}  // namespace rainbench
