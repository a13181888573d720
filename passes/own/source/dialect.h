#pragma once

#include "passes/own/source/sources.h"

// What a source is written in, where the manifest does not say. Those that throw give an InputError.
namespace rainbench::own {

// By its file's ending. Throws for a language that glslc does not know.
Language language_of(const ShaderRequest& request, const Sources& sources);
// What to do about a source that failed to compile, if it looks like another language; else empty.
std::string hint_at_language(Language tried, const Sources& sources);

struct EntryPoint {
  std::string name = "main";
  Stage stage = Stage::fragment;
  bool sure = true;  // else it depends on what the preprocessor leaves
};
// Throws if there is no such function in HLSL, or several and no "main".
EntryPoint entry_point_of(const ShaderRequest& request, Language language, const Sources& sources);

}  // namespace rainbench::own
