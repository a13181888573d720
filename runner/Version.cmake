# Runs at every build. OUTPUT is rewritten only when the commit has changed, and is all that then recompiles.
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
                  WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "runner/version.h"

rainbench::BuildIdentity rainbench::build_identity() {
  return {"@VERSION@", "@commit@", "@COMPILER@"};
}
]] @ONLY)
