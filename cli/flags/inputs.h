#pragma once

#include "cli/command.h"
#include "passes/inputs/sources.h"

// The flags that name the user's files and say how to read them. Readers throw InputError.
namespace rainbench::cli {

FlagGroup source_flags();  // --input, --depth, --normals and --texture, those that qualify them, and --png
SourceFiles read_source_files(const Arguments& arguments);
Remarks console_remarks();                         // to standard error
Sources read_sources(const Arguments& arguments);  // prints how the files were read

}  // namespace rainbench::cli
