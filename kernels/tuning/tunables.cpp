#include "kernels/tuning/tunables.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernels/gpu/spirv.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::kernels {
namespace {

// Of those that every shader has; empty if none.
std::string_view broken_rule(const Shape& shape) {
  const auto counts = [](std::uint32_t count) { return std::has_single_bit(count) && count <= 8; };
  if (shape.patch_width % 4 != 0 || !counts(shape.patch_width / 2)) return "'patch_width' is 4, 8 or 16";
  if (!std::ranges::all_of(shape.patches, counts) || shape.pixels_each() > 16)
    return "'patches' are powers of two up to 8, and at most 16 in all";
  if (!std::ranges::all_of(shape.runs, counts) || shape.group_size() > 256)
    return "'runs' are powers of two, and at most 8 in all";
  return shape.band > 1024 ? "'band' is at most 1024" : "";
}

// Larger tiles would outgrow the 16 KiB of shared memory that every device has.
bool holds_sixteenths(const Shape& shape, std::size_t most_pixels) {
  const Extent tile = shape.tile();
  return tile.width % 16 == 0 && tile.height % 16 == 0 && tile.pixels() <= most_pixels;
}

// The values become the constants' defaults, so that reflection reads the footprint and the group's size.
gpu::Spirv specialised(std::string_view shaped, const Shape& shape) {
  // Numbers from the SPIR-V specification, section 3.
  constexpr std::uint32_t execution_mode = 16, local_size = 17;
  const std::map<std::uint32_t, std::uint64_t> values{
      // by the ids of common.glsl
      {100, shape.tile().width}, {101, shape.tile().height}, {106, shape.group_size()},
      {107, shape.patch_width},  {108, shape.patches[0]},    {109, shape.patches[1]},
      {110, shape.runs[0]},      {111, shape.runs[1]},       {112, shape.band}};
  gpu::Spirv spirv(shaped.size() / sizeof(std::uint32_t));
  std::memcpy(spirv.data(), shaped.data(), shaped.size());
  for (const auto& [op, words] : gpu::instructions_of(spirv)) {
    if (op == execution_mode && words[2] == local_size) spirv[&words[3] - spirv.data()] = shape.group_size();
  }
  return gpu::with_defaults(std::move(spirv), values);
}

}  // namespace

bool Tunable::takes(const Shape& shape) const { return broken_rule(shape).empty() && allows(shape); }

void Tunable::check(const Shape& shape) const {
  if (!takes(shape))
    throw InputError(fmt::format("{} takes only shapes where {}", name,
                                 broken_rule(shape).empty() ? rule : broken_rule(shape)));
}

gpu::ShaderOverrides Tunable::shaders_in(const Shape& shape) const {
  check(shape);
  gpu::ShaderOverrides shaders;
  for (const gpu::EmbeddedFile& file : gpu::shaped_shaders()) {
    if (file.name.starts_with(name)) shaders.emplace(file.name, specialised(file.content, shape));
  }
  return shaders;
}

const std::vector<Tunable>& tunables() {
  constexpr auto any = [](const Shape&) { return true; };
  static const std::vector<Tunable> all{
      // It reads only the tile's and the group's size from its shape.
      {"blur_tuned",
       {4, {4, 2}, {2, 2}, 128},
       "'patch_width' is 4, and the tile is a multiple of 16 each way, of at most 2048 pixels",
       [](const Shape& shape) { return shape.patch_width == 4 && holds_sixteenths(shape, 2048); }},
      {"lens_tuned",
       {8, {1, 4}, {2, 2}, 128},
       "a run has at least 2 patches",
       [](const Shape& shape) { return shape.pixels_each() >= 2; }},
      {"splash_tuned", {8, {1, 2}, {2, 2}, 128}, "", any},
      {"sheets_tuned", {8, {1, 1}, {2, 2}, 128}, "", any},
      // A tile is a bin, and the lists' lengths count on the size of the group.
      {"streaks_draw",
       {8, {1, 4}, {2, 2}, 128},
       "the tile is 16x32, and a group has 4 runs",
       [](const Shape& shape) { return shape.tile() == Extent{16, 32} && shape.group_size() == 128; }},
      {"splash_blur",
       {8, {2, 2}, {2, 2}, 128},
       "the tile is a multiple of 16 each way, of at most 1024 pixels",
       [](const Shape& shape) { return holds_sixteenths(shape, 1024); }}};
  return all;
}

const Tunable& find_tunable(std::string_view name) {
  return find_named(tunables(), "tunable shader", name, &Tunable::name);
}

std::string to_string(const Shape& shape) {
  return fmt::format("{}x{} patches of {}x{}, {}x{} runs, band {}", shape.patches[0], shape.patches[1],
                     shape.patch_width, 32 / shape.patch_width, shape.runs[0], shape.runs[1], shape.band);
}

std::string to_string(const Tuning& tuning) {
  const auto text = [](const auto& each) {
    return fmt::format("{} ({})", each.first, to_string(each.second));
  };
  return join(mapped(tuning.shapes, text), ", ");
}

}  // namespace rainbench::kernels
