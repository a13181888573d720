#pragma once

#include "cli/command.h"
#include "passes/inputs/sources.h"

// The flags that name the user's files and say how to read them. Readers throw InputError.
namespace rainbench::cli {

FlagGroup source_flags();  // --input, --depth, --normals, --normals-green, --texture, --png
SourceFiles read_source_files(const Arguments& arguments);
Sources read_sources(const Arguments& arguments);

}  // namespace rainbench::cli
