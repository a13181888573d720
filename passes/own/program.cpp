#include "passes/own/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "passes/inputs/decode.h"
#include "passes/own/draft.h"
#include "passes/own/link/blanks.h"
#include "passes/own/link/link.h"
#include "passes/own/manifest/keys.h"
#include "passes/own/source/opengl.h"
#include "passes/own/source/tokens.h"
#include "passes/own/spirv/validate.h"
#include "passes/own/values/sizes.h"
#include "passes/own/values/values.h"
#include "reference/numerics/storage.h"
#include "support/digest.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

using Origin = ImageRole::Origin;

ImageRole read_texture(const std::filesystem::path& file, std::optional<ImageFormat> given) {
  const std::string extension = to_lower(file.extension().string());
  const ImageFormat format = given.value_or(
      ImageFormat::of(extension == ".exr" || extension == ".hdr" ? Format::rgba16f : Format::rgba8));
  Image texels = decode_file(file, "a texture", [&](std::string_view bytes) {
    return decode_finite_image(
        bytes, {.transfer = format.like == Format::srgb8 ? Transfer::srgb : Transfer::linear}, {});
  });
  if (format.name != "r32f") reference::quantise(texels, format.like);
  return {.origin = Origin::file,
          .fixed_size = texels.size(),
          .format = format,
          .texels = std::make_shared<const Image>(std::move(texels))};
}

void add_images(Program& program, const Manifest& manifest, const std::filesystem::path& folder) {
  const bool blurs = manifest.implements == "blur";
  const Origin copies = blurs ? Origin::steps : Origin::our_blur;
  const ImageFormat halves = ImageFormat::of(Format::rgba16f);
  program.images = {{"input", {Origin::input}},
                    {"depth", {.origin = Origin::depth, .format = ImageFormat::named("r32f")}},
                    {"normals", {.origin = Origin::normals, .format = halves}},
                    {"streaks", {.origin = Origin::streaks, .format = halves}},
                    {"quarter", {copies, 1.0 / 4}},
                    {"sixteenth", {copies, 1.0 / 16}}};
  program.outputs =
      blurs ? std::vector<std::string>{"quarter", "sixteenth"} : std::vector<std::string>{"output"};
  if (!blurs) program.images["output"] = {};
  if (manifest.implements == "positions") {
    program.outputs.clear();
    program.images.clear();
  }
  for (const auto& named : manifest.images) {
    const ImageEntry& entry = named.second;
    at_key("images." + named.first, [&] {
      if (program.outputs.empty() && entry.file.empty() && !entry.size)
        throw InputError(R"(a pass that implements positions has no frame to scale: give a "size")");
      if (program.images.contains(named.first))
        throw InputError("one of rainbench's own images has this name: choose another");
      program.images[named.first] = entry.file.empty() ? ImageRole{.scale = entry.scale,
                                                                   .fixed_size = entry.size,
                                                                   .format = entry.format,
                                                                   .written = entry.keep,
                                                                   .keep = entry.keep}
                                                       : read_texture(folder / entry.file, entry.format);
    });
  }
}

void add_buffers(Program& program, const Manifest& manifest, const std::filesystem::path& folder) {
  constexpr std::uint64_t largest_file = 1U << 30;
  if (program.outputs.empty())
    program.buffers["positions"] = {
        {.count{3, {"regions", "count"}}, .stride = sizeof(float)}, nullptr, true};
  const KnownValues defaults(program, {}, {});
  for (const auto& named : manifest.buffers) {
    at_key("buffers." + named.first, [&] {
      if (program.buffers.contains(named.first) || program.images.contains(named.first))
        throw InputError("an image or buffer has this name already: choose another");
      BufferRole& buffer = program.buffers[named.first] = {named.second};
      const std::uint64_t bytes = defaults.bytes_of(buffer);
      if (buffer.file.empty()) return;
      buffer.contents = std::make_shared<const std::string>(read_file(folder / buffer.file, largest_file));
      if (buffer.count.names.empty() && buffer.contents->size() > bytes)
        throw KeyError("file",
                       fmt::format("it has {} bytes, and the buffer {}", buffer.contents->size(), bytes));
    });
  }
}

// By its file, so that it keeps its name in results when other steps come and go.
std::string name_step(const Program& program, const StepEntry& entry) {
  const std::string file = entry.shader.file.filename().string();
  const std::string& function = entry.shader.entry;
  const std::string first =
      program.name + '/' +
      (function.empty() || function == "main" ? file.substr(0, file.find('.')) : function);
  std::string name = first;
  for (int number = 2; std::ranges::count(program.steps, name, &Step::name) > 0; ++number)
    name = fmt::format("{}-{}", first, number);
  return name;
}

std::string digest_of(const Program& program, std::string_view manifest) {
  Digest digest;
  for (const char letter : manifest) {
    if (letter > ' ') digest.add({&letter, 1});
  }
  for (const Step& step : program.steps) add_shaders(digest, step);
  for (const auto& [name, buffer] : program.buffers) {
    if (buffer.contents) digest.add(*buffer.contents);
  }
  for (const auto& [name, image] : program.images) {
    if (image.texels) digest.add(std::as_bytes(image.texels->texels()));
  }
  if (program.reference) digest.add(program.reference->digest);
  return digest.hex();
}

// With `judged`, it is the reference of the pass of that name.
Program link_program(const std::string& text, const std::filesystem::path& folder, ShaderCache& shaders,
                     const std::string& judged = {});

Program load_manifest(const std::filesystem::path& file, const std::string& text, ShaderCache& shaders,
                      const std::string& judged = {}) {
  try {
    return link_program(text, file.parent_path(), shaders, judged);
  } catch (const InputError& error) {
    throw InputError(fmt::format("manifest '{}': {}", file.string(), error.what()));
  }
}

void add_reference(Program& program, const std::filesystem::path& file, const std::string& text,
                   ShaderCache& shaders) {
  Program reference = load_manifest(file, read_text_file(file, max_manifest_bytes), shaders, program.name);
  if (reference.outputs != program.outputs) throw InputError("it draws no 'output'");
  if (reference.digest == digest_of(program, text))
    throw InputError("it is this manifest, which would judge nothing");
  program.reference = std::make_shared<const Program>(std::move(reference));
}

Program link_program(const std::string& text, const std::filesystem::path& folder, ShaderCache& shaders,
                     const std::string& judged) {
  const Manifest manifest = parse_manifest(text);
  Program program = outline_of(manifest, folder);
  if (!judged.empty()) program.name = judged + "/reference";
  Blanks blanks;
  for (const StepEntry& entry : manifest.steps) {
    Step step = at_key(entry.key, [&] { return load_step(entry, folder, shaders); });
    step.name = name_step(program, entry);
    at_key(entry.key, [&] { blanks.add(program.steps.emplace_back(std::move(step))); });
  }
  if (const std::string missing = blanks.text(program); !missing.empty())
    throw InputError("it has blanks:" + missing);
  for (Step& step : program.steps) at_key(step.entry.key, [&] { link_step(program, step); });
  at_key("steps", [&] { check_outputs(program); });
  buffer_layouts(program, KnownValues(program, {}, {}));
  if (!manifest.reference.empty() && judged.empty())
    at_key("reference", [&] { add_reference(program, folder / manifest.reference, text, shaders); });
  program.digest = digest_of(program, text);
  return program;
}

std::string what_is_bound(const Program& program) {
  const Step& step = program.steps.front();
  std::vector<std::string> pairs;
  for (const BoundResource& bound : step.resources) {
    if (bound.name.starts_with(added_prefix)) continue;
    const bool sampler = bound.kind == Kind::sampler || bound.kind == Kind::sampled_image;
    pairs.push_back(fmt::format("{} = {}", bound.name.empty() ? bound.declared.text() : bound.name,
                                trim(bound.image + ' ' + (sampler ? sampler_name(bound.sampling) : ""))));
  }
  return fmt::format("a {} shader{}{}{}", step.interface.draws ? "fragment" : "compute",
                     pairs.empty() ? "" : " with ", join(pairs, ", "),
                     program.works_in_place() ? ", and the output starts as the input" : "");
}

// After any comments and byte-order mark.
bool starts_as_object(const std::string& bytes) {
  return Code(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0, max_manifest_bytes)).at(0) == "{";
}

Program load_alone(const std::filesystem::path& file, ShaderCache& shaders) {
  const Draft draft = draft_manifest({{file.filename()}}, file.parent_path(), shaders);
  if (!draft.blanks.empty()) {
    throw InputError(fmt::format("'{0}' needs a manifest. 'rainbench manifest {0}' prints one, where{1}",
                                 file.string(), draft.blanks));
  }
  Program program =
      about_shader({file}, [&] { return link_program(draft.manifest, file.parent_path(), shaders); });
  program.remark =
      fmt::format("'{}' is the pass {}: {}", file.string(), program.name, what_is_bound(program));
  return program;
}

}  // namespace

Extent ImageRole::size(Extent frame) const {
  // 0.1 is a little more than a tenth, and must not round 100 up to 11.
  const auto side = [&](std::uint32_t pixels) {
    return static_cast<std::uint32_t>(std::max(std::ceil(pixels * scale - 1e-9), 1.0));
  };
  return fixed_size.value_or(Extent{side(frame.width), side(frame.height)});
}

std::vector<std::string> Program::image_names() const {
  std::vector<std::string> names;
  names.reserve(images.size());
  for (const auto& named : images) names.push_back(named.first);
  return names;
}

bool Program::uses(Origin origin) const {
  return std::ranges::any_of(
      images, [&](const auto& named) { return named.second.used && named.second.origin == origin; });
}

bool Program::has_state() const {
  const auto changes = [](const auto& named) {
    return named.second.changes && !named.second.is_output && !named.second.clear;
  };
  return std::ranges::any_of(buffers, changes) ||
         any_step([&](const Step& step) { return !step.entry.is_setup && writes_kept_image(*this, step); });
}

bool writes_kept_image(const Program& program, const Step& step) {
  const auto is_kept = [&](const BoundResource& bound) {
    return bound.kind == Kind::storage_image && bound.written && program.images.at(bound.image).keep;
  };
  return (!step.target.empty() && program.images.at(step.target).keep) ||
         std::ranges::any_of(step.resources, is_kept);
}

void add_shaders(Digest& digest, const Step& step) {
  digest.add(std::as_bytes(std::span(step.spirv)));
  if (step.mesh) digest.add(std::as_bytes(std::span(step.mesh->spirv)));
}

Program outline_of(const Manifest& manifest, const std::filesystem::path& folder) {
  Program program{.name = manifest.name,
                  .parameters = manifest.parameters,
                  .warm_up = manifest.warm_up,
                  .has_particles = manifest.has_particles(),
                  .folder = folder};
  if (!manifest.implements.empty())
    program.implements = manifest.implements == "copy" ? &copy_pass() : &find_pass(manifest.implements);
  add_images(program, manifest, folder);
  check_parameter_names(program);
  add_usual_parameters(program);
  add_buffers(program, manifest, folder);
  return program;
}

Program load_program(const std::filesystem::path& file, ShaderCache& shaders) {
  const bool named_json = to_lower(file.extension().string()).starts_with(".json");
  if (!named_json && !starts_as_object(read_file(file, max_shader_bytes))) return load_alone(file, shaders);
  return load_manifest(file, read_text_file(file, max_manifest_bytes), shaders);
}

}  // namespace rainbench::own
