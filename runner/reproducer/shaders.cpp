#include <fmt/core.h>

#include <spirv-tools/libspirv.hpp>

#include "passes/own/program.h"
#include "passes/own/source/sources.h"
#include "passes/own/spirv/validate.h"
#include "runner/porting/porting.h"
#include "runner/reproducer/parts.h"
#include "support/files.h"

namespace rainbench::reproducer {
namespace {

namespace fs = std::filesystem;

std::string disassembly_of(const gpu::Spirv& spirv) {
  std::string text;
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(spirv, &text))
    throw gpu::Error("cannot disassemble a shader");
  return text;
}

// With all that it includes, as they lie to each other. Gives its path in the folder.
std::string copy_source(const own::ShaderRequest& request, const fs::path& folder, const fs::path& below) {
  const std::vector<fs::path> paths = own::Sources(request).places();
  fs::path root = paths.front().parent_path();
  for (const fs::path& path : paths) {
    while (root.has_relative_path() && *path.lexically_relative(root).begin() == "..")
      root = root.parent_path();
  }
  const auto place = [&](const fs::path& path) {
    return below / (path.root_path() == root.root_path() ? path.lexically_relative(root) : path.filename());
  };
  for (const fs::path& path : paths) write_file(folder / place(path), read_file(path, own::max_shader_bytes));
  return place(paths.front()).generic_string();
}

std::optional<own::ShaderRequest> users_request(const Trace::Object& shader) {
  for (const Pass& pass : all_passes()) {
    for (const own::Program* each = pass.program.get(); each != nullptr; each = each->reference.get()) {
      const auto step = std::ranges::find(each->steps, shader.pipeline, &own::Step::name);
      if (step == each->steps.end()) continue;
      const auto request =
          shader.stage == VK_SHADER_STAGE_VERTEX_BIT ? step->entry.vertex : step->entry.shader;
      return request ? std::optional(request->from(each->folder)) : std::nullopt;
    }
  }
  return std::nullopt;
}

std::string users_source(const own::ShaderRequest& request, const std::string& name, const fs::path& folder) {
  if (read_file(request.file, own::max_shader_bytes).starts_with("\x03\x02\x23\x07"))
    return "given as SPIR-V, so its source is not here";
  std::string text = "compiled from " + copy_source(request, folder, fs::path("source") / name);
  for (const auto& [macro, value] : request.defines) text += fmt::format(" -D{}={}", macro, value);
  return text + ", and then fitted to its bindings and formats";
}

// Empty for a shader that is none of kernels/.
std::string our_name(const Trace::Object& shader, const gpu::Device& device) {
  for (const gpu::EmbeddedFile& each : gpu::embedded_shaders()) {
    if (shader.stage == VK_SHADER_STAGE_VERTEX_BIT ? device.state().spirv_of(each.name) == shader.spirv
                                                   : each.name == shader.pipeline)
      return std::string(each.name);
  }
  return {};
}

// --shaders takes only SPIR-V. Its source may lie beside it, or where a kit has it.
std::string replacement_source(const std::string& name, const fs::path& given, const fs::path& folder) {
  const fs::path ours = shader_source_path(name), kit = given / ".." / "source";
  for (const fs::path& file : {given / ours.filename(), kit / ours}) {
    if (!fs::is_regular_file(file)) continue;
    own::ShaderRequest request{file};
    if (fs::is_directory(kit)) request.include = {kit};
    return fmt::format("given with --shaders; {} lay beside it, and was not checked against it",
                       copy_source(request, folder, fs::path("source") / "given" / name));
  }
  write_shader_source(name, folder);
  return fmt::format("given with --shaders, so its source is not here; it replaces source/{}",
                     ours.generic_string());
}

std::string write_source(const Trace::Object& shader, const Request& request, const gpu::Device& device,
                         const fs::path& folder) {
  if (const auto users = users_request(shader)) return users_source(*users, shader.name, folder);
  const std::string name = our_name(shader, device);
  if (name.empty()) {
    const char* helper = shader.stage == VK_SHADER_STAGE_VERTEX_BIT ? "triangle.vert"
                         : shader.pipeline.ends_with("-mips")       ? "mip_chain.comp"
                                                                    : "clear_buffer.comp";
    write_file(folder / "source" / helper, embedded_text(helper));
    return fmt::format("compiled from source/{}", helper);
  }
  if (device.state().replaces(name)) return replacement_source(name, *request.shader_folder, folder);
  write_shader_source(name, folder);
  const std::string command =
      fmt::format("glslc --target-env=vulkan1.1 -I source source/{} -o shaders/{}.spv",
                  shader_source_path(name), shader.name);
  return shader.spirv == gpu::embedded_spirv(name) ? command
                                                   : command + ", and then fitted to a tuning or a format";
}

}  // namespace

Words write_shaders(const Shaders& shaders, const Request& request, gpu::Device& device,
                    const fs::path& folder) {
  return mapped(shaders, [&](const Trace::Object* shader) {
    const std::string stem = "shaders/" + shader->name;
    write_file(folder / (stem + ".spv"),
               {reinterpret_cast<const char*>(shader->spirv.data()), std::span(shader->spirv).size_bytes()});
    write_file(folder / (stem + ".spvasm"), disassembly_of(shader->spirv));
    return fmt::format("{}: {}", shader->name, write_source(*shader, request, device, folder));
  });
}

}  // namespace rainbench::reproducer
