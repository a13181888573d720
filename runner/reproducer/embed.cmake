# Writes OUTPUT, which defines embedded_text() from FILES.
foreach(path ${FILES})
  cmake_path(GET path FILENAME name)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND cases "  if (name == \"${name}\") return \"${escaped}\";\n")
endforeach()
file(WRITE ${OUTPUT} "#include <string_view>
namespace rainbench::reproducer {
std::string_view embedded_text(std::string_view name) {
${cases}  return {};
}
}
")
