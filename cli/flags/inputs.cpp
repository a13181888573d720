#include "cli/flags/inputs.h"

#include "cli/console.h"

namespace rainbench::cli {

FlagGroup source_flags() {
  return {"Inputs",
          {{"--input", "FILE", "Your frame: PNG, JPEG, TGA, HDR or EXR (default: a built-in scene)"},
           {"--depth", "FILE", "Its depth in metres: an EXR of the same size"},
           {"--normals", "FILE", "A page of the splash's flip book; repeat for each page", true},
           {"--normals-green", "down|up", "Where the pages' green points (default down)"},
           {"--texture", "FILE", "A seamless streak texture, for the passes that scroll one"},
           {"--png", "srgb|linear", "How 8-bit colour files are read and written (default srgb)"}}};
}

SourceFiles read_source_files(const Arguments& arguments) {
  const std::vector<std::string> normals = arguments.all("--normals");
  return {.input = arguments.text("--input"),
          .depth = arguments.text("--depth"),
          .normals = {normals.begin(), normals.end()},
          .texture = arguments.text("--texture"),
          .png = arguments.choice("--png", {"srgb", "linear"}) == "srgb" ? Transfer::srgb : Transfer::linear,
          .green = arguments.choice("--normals-green", {"down", "up"}) == "down" ? Green::down : Green::up};
}

Sources read_sources(const Arguments& arguments) {
  return Sources(read_source_files(arguments), print_warning);
}

}  // namespace rainbench::cli
