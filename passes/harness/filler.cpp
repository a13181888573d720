#include "passes/harness/filler.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "kernels/copy/copy.h"
#include "kernels/gpu/recorder_state.h"
#include "kernels/headless/logical_device.h"
#include "passes/harness/transfer.h"
#include "reference/params/formats.h"

namespace rainbench {
namespace {

const gpu::Spirv triangle_vec2_spirv{
#include <triangle_vec2.inc>
};
const gpu::Spirv triangle_vec3_spirv{
#include <triangle_vec3.inc>
};
const gpu::Spirv triangle_vec4_spirv{
#include <triangle_vec4.inc>
};
const gpu::Spirv fill_colour_spirv{
#include <fill_colour.frag.inc>
};
const gpu::Spirv fill_depth_spirv{
#include <fill_depth.frag.inc>
};

// The format of the texture that such images are drawn from. sRGB goes as its codes, past the curve.
VkFormat source_format(VkFormat target) {
  if (target == VK_FORMAT_D16_UNORM) return VK_FORMAT_R16_UINT;
  if (gpu::holds_depth(target)) return VK_FORMAT_R32_UINT;
  return target == VK_FORMAT_R8G8B8A8_SRGB ? VK_FORMAT_R8G8B8A8_UNORM : target;
}

// It takes the source, and the target's VkFormat as a push constant.
gpu::PipelineInfo filling(VkFormat target) {
  const bool depth = gpu::holds_depth(target);
  const gpu::ShaderInterface takes{.draws = true,
                                   .bindings{{0, {"source", gpu::BindingKind::sampled_image}}},
                                   .push_bytes = sizeof target};
  return {.shader{takes, "fill", depth ? fill_depth_spirv : fill_colour_spirv},
          .drawing{covering_triangle(), depth ? target : source_format(target)}};
}

gpu::ImageView without_curve(gpu::ImageView image) {
  if (image.unorm_view != VK_NULL_HANDLE) image.view = image.unorm_view;
  return image;
}

// Makes any 32 bits into texels that a frame or depth may hold: no NaN, and no depth beyond 1.
std::uint32_t valid_texels(VkFormat format, std::uint32_t bits) {
  switch (format) {
    case VK_FORMAT_R16G16B16A16_SFLOAT:
      return bits & 0xbfffbfffU;
    case VK_FORMAT_B10G11R11_UFLOAT_PACK32:
      return bits & 0x7fdffbffU;
    case VK_FORMAT_D24_UNORM_S8_UINT:
      return bits & 0x00ffffffU;
    case VK_FORMAT_D32_SFLOAT:
    case VK_FORMAT_R32_SFLOAT:
      return (bits & 0x1f7fffffU) | 0x20000000U;
    default:
      return bits;
  }
}

}  // namespace

const gpu::Spirv& covering_triangle(std::uint32_t coordinates) {
  return coordinates == 2   ? triangle_vec2_spirv
         : coordinates == 3 ? triangle_vec3_spirv
                            : triangle_vec4_spirv;
}

const Filler& Filler::of(gpu::Headless& gpu, VkFormat format) {
  return gpu.logical().keep(fmt::format("filler of {}", static_cast<int>(format)),
                            [&] { return Filler(&gpu, format); });
}

Filler::Filler(gpu::Headless* gpu, VkFormat format) : format_(format) {
  const gpu::Device& device = gpu->device();
  if (!device.info().queue_has_graphics) {
    obstacle_ = "the device's queue cannot draw";
  } else if (!gpu::holds_depth(format) && !device.offers(format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)) {
    obstacle_ = "the device cannot draw into its format";
  } else {
    pipeline_.emplace(device, filling(format));
    if (!draws_exactly(*gpu)) obstacle_ = "the device changes the values that it draws";
  }
}

// Vulkan lets a device round to either neighbour and flush small floats, and the kernels would get the blame.
bool Filler::draws_exactly(gpu::Headless& gpu) const {
  constexpr Extent size{64, 64};
  std::vector<std::uint32_t> rows(size.height);
  std::iota(rows.begin(), rows.end(), 0);
  std::shared_ptr<const gpu::Image> image;
  gpu.run([&](gpu::Recorder& setup) {
    image = std::make_shared<gpu::Image>(setup, size, format_, gpu::Access::drawn);
  });
  const gpu::Buffer texels(gpu.device(), size.pixels() * image->texel_bytes(), gpu::Memory::readback);
  const gpu::Buffer drawn(gpu.device(), texels.bytes(), gpu::Memory::readback);
  constexpr std::uint32_t golden_step = 0x9e3779b9;  // spreads the values evenly in every field
  std::uint32_t bits = 0;
  for (std::uint32_t& word : items_in<std::uint32_t>(texels))
    word = valid_texels(format_, bits += golden_step);
  gpu.run([&](gpu::Recorder& recorder) {
    fill(recorder, texels, {&image, 1});
    recorder.copy_rows(*image, rows, drawn);
  });
  // The 8 bits beside a depth of 24 may hold anything.
  const std::uint32_t mask = format_ == VK_FORMAT_D24_UNORM_S8_UINT ? 0x00ffffffU : UINT32_MAX;
  return std::ranges::equal(items_in<std::uint32_t>(texels), items_in<std::uint32_t>(drawn),
                            [&](std::uint32_t given, std::uint32_t got) { return given == (got & mask); });
}

void Filler::fill(gpu::Recorder& recorder, const gpu::Buffer& texels,
                  std::span<const std::shared_ptr<const gpu::Image>> images) const {
  if (obstacle_ || !recorder.device().limits().can_draw(images.front()->size())) {
    for (const auto& image : images) recorder.copy(texels, *image);
    return;
  }
  gpu::Image source(recorder, images.front()->size(), source_format(format_), gpu::Access::read_only);
  recorder.copy(texels, source);
  for (const auto& image : images) draw(recorder, source.view(), image->view());
  recorder.keep(std::move(source));
}

void Filler::refill(gpu::Recorder& recorder, const gpu::ImageView& from, const gpu::ImageView& to) const {
  if (obstacle_ || !recorder.device().limits().can_draw(to.size))
    return kernels::record_fastest_copy(recorder, {from, to}, find_format(format_)->format);
  recorder.full_barrier();
  draw(recorder, from, to);
}

void Filler::draw(gpu::Recorder& recorder, const gpu::ImageView& from, const gpu::ImageView& to) const {
  const std::array source{gpu::sampled(without_curve(from), gpu::Sampling::fetched)};
  recorder.state().draw(*pipeline_, source, std::as_bytes(std::span(&format_, 1)), without_curve(to));
  recorder.full_barrier();
}

std::vector<std::string> unlike_a_game(gpu::Headless& gpu, const Job& job) {
  std::vector<std::string> notes;
  const auto note_if_copied = [&](std::string_view image, VkFormat format) {
    std::optional<std::string> obstacle = Filler::of(gpu, format).obstacle();
    if (!gpu.device().limits().can_draw(job.frame->size()))
      obstacle = "the device cannot draw so large an image";
    if (obstacle)
      notes.push_back(
          fmt::format("the {} was copied, and may be less compressed than a game's: {}", image, *obstacle));
  };
  if (job.frame) note_if_copied("frame", gpu::to_vulkan(job.format));
  if (job.depth) note_if_copied("depth", depth_format_on(gpu.device(), job.depth_buffer));
  if (job.frame && info_of(job.format).stored_as != job.format && !gpu.device().handles().format_lists)
    notes.emplace_back(
        "the frames may be less compressed than a game's: the device lacks VK_KHR_image_format_list");
  return notes;
}

}  // namespace rainbench
