#include "passes/own/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "passes/inputs/decode.h"
#include "passes/inputs/spirv_file.h"
#include "passes/own/keys.h"
#include "passes/own/link.h"
#include "passes/own/spirv/rewrite.h"
#include "passes/own/values.h"
#include "reference/numerics/storage.h"
#include "support/digest.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

using Origin = ImageRole::Origin;

ImageRole read_texture(const std::filesystem::path& file, std::optional<Format> given) {
  const std::string extension = to_lower(file.extension().string());
  const Format format =
      given.value_or(extension == ".exr" || extension == ".hdr" ? Format::rgba16f : Format::rgba8);
  Image texels = decode_file(file, "a texture", [&](std::string_view bytes) {
    return decode_finite_image(bytes,
                               {.transfer = format == Format::srgb8 ? Transfer::srgb : Transfer::linear}, {});
  });
  reference::quantise(texels, format);
  return {
      .origin = Origin::file, .format = format, .texels = std::make_shared<const Image>(std::move(texels))};
}

void add_images(Program& program, const Manifest& manifest, const std::filesystem::path& folder) {
  const bool blurs = manifest.implements == "blur";
  const Origin copies = blurs ? Origin::steps : Origin::our_blur;
  program.images = {{"input", {Origin::input}},     {"depth", {Origin::depth}},
                    {"normals", {Origin::normals}}, {"streaks", {Origin::streaks}},
                    {"quarter", {copies, 1.0 / 4}}, {"sixteenth", {copies, 1.0 / 16}}};
  program.outputs =
      blurs ? std::vector<std::string>{"quarter", "sixteenth"} : std::vector<std::string>{"output"};
  if (!blurs) program.images["output"] = {};
  for (const auto& named : manifest.images) {
    const ImageEntry& entry = named.second;
    at_key("images." + named.first, [&] {
      if (program.images.contains(named.first))
        throw InputError("one of rainbench's own images has this name: choose another");
      program.images[named.first] = entry.file.empty() ? ImageRole{Origin::steps, entry.scale, entry.format}
                                                       : read_texture(folder / entry.file, entry.format);
    });
  }
}

Step read_step(const StepEntry& entry, const std::filesystem::path& folder, const ShaderLoader& load) {
  const auto about_file = [&](auto work) {
    try {
      return work();
    } catch (const InputError& error) {
      throw KeyError("shader", fmt::format("cannot use '{}': {}", entry.shader.string(), error.what()));
    }
  };
  const gpu::Spirv given = about_file([&] { return load(folder / entry.shader, entry.entry); });
  about_file([&] { return interface_of(given, entry.entry); });
  Step step{.spirv = at_key("constants", [&] { return with_constants(given, entry.constants); })};
  step.interface = about_file([&] { return interface_of(step.spirv, entry.entry); });
  return step;
}

// By its file, so that it keeps its name in results when other steps come and go.
std::string name_step(const Program& program, const StepEntry& entry) {
  const std::string file = entry.shader.filename().string();
  const std::string first =
      program.name + '/' +
      (entry.entry.empty() || entry.entry == "main" ? file.substr(0, file.find('.')) : entry.entry);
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
  for (const Step& step : program.steps) digest.add(std::as_bytes(std::span(step.spirv)));
  for (const auto& [name, image] : program.images) {
    if (image.texels) digest.add(std::as_bytes(image.texels->texels()));
  }
  return digest.hex();
}

Program link_program(const std::string& text, const std::filesystem::path& folder, const ShaderLoader& load) {
  const Manifest manifest = parse_manifest(text);
  Program program{.name = manifest.name, .parameters = manifest.parameters};
  if (!manifest.implements.empty())
    program.implements = manifest.implements == "copy" ? &copy_pass() : &find_pass(manifest.implements);
  add_images(program, manifest, folder);
  check_parameter_names(program);
  for (const StepEntry& entry : manifest.steps) {
    program.steps.push_back(at_key(step_key(program.steps.size()), [&] {
      Step step = read_step(entry, folder, load);
      step.name = name_step(program, entry);
      link_step(program, step, entry);
      return step;
    }));
  }
  at_key("steps", [&] { check_outputs(program); });
  program.digest = digest_of(program, text);
  return program;
}

}  // namespace

Extent ImageRole::size(Extent frame) const {
  // 0.1 is a little more than a tenth, and must not round 100 up to 11.
  const auto side = [&](std::uint32_t pixels) {
    return static_cast<std::uint32_t>(std::max(std::ceil(pixels * scale - 1e-9), 1.0));
  };
  return texels ? texels->size() : Extent{side(frame.width), side(frame.height)};
}

bool Program::uses(Origin origin) const {
  return std::ranges::any_of(
      images, [&](const auto& named) { return named.second.used && named.second.origin == origin; });
}

Program load_program(const std::filesystem::path& manifest, const ShaderLoader& load) {
  const std::string text = read_text_file(manifest, max_manifest_bytes);
  try {
    return link_program(text, manifest.parent_path(), load);
  } catch (const InputError& error) {
    throw InputError(fmt::format("manifest '{}': {}", manifest.string(), error.what()));
  }
}

}  // namespace rainbench::own
