#include "passes/harness/transfer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernels/gpu/trace.h"
#include "reference/numerics/srgb.h"
#include "reference/numerics/storage.h"
#include "support/parallel.h"

namespace rainbench {
namespace {

// As codes from 0 to 1. No colour is at an end of its range, where clamping would bring a real one.
constexpr VkClearColorValue poison_codes{.float32{0.93F, 0.07F, 0.89F, 0.37F}};

bool has_nan(Format format) { return info_of(format).channels[0].is_float(); }

// Copies the listed rows of one part, column after column, as one region for each run of neighbours.
std::vector<VkBufferCopy> regions_of(ColumnLayout part, std::size_t columns,
                                     std::span<const std::uint32_t> rows) {
  std::vector<VkBufferCopy> regions;
  VkDeviceSize written = 0;
  for (std::uint64_t column = 0; column < columns; ++column) {
    for (const std::uint32_t row : rows) {
      const VkDeviceSize offset = (column * part.stride + row - part.first_row) * sizeof(float);
      if (regions.empty() || regions.back().srcOffset + regions.back().size != offset)
        regions.push_back({offset, written, 0});
      regions.back().size += sizeof(float);
      written += sizeof(float);
    }
  }
  return regions;
}

}  // namespace

gpu::Buffer stage_image(gpu::Device& device, const Image& image, Format format) {
  gpu::Buffer staging(device, image.size().pixels() * bytes_per_pixel(format), gpu::Memory::upload);
  const std::span values(reinterpret_cast<const float*>(image.texels().data()), 4 * image.texels().size());
  reference::encode_texels(values, format, staging.mapped());
  return staging;
}

gpu::Buffer stage_depth(gpu::Device& device, const Plane& metres, const std::optional<DepthBuffer>& buffer) {
  const std::size_t bytes = buffer ? buffer->info().bytes : sizeof(float);
  gpu::Buffer staging(device, metres.size().pixels() * bytes, gpu::Memory::upload);
  parallel_for(metres.height(), [&](std::size_t y) {
    for (std::size_t index = y * metres.width(); index < (y + 1) * metres.width(); ++index) {
      const float distance = metres.texels()[index];
      const std::uint32_t code = buffer ? buffer->encode(distance) : std::bit_cast<std::uint32_t>(distance);
      std::memcpy(&staging.mapped()[index * bytes], &code, bytes);
    }
  });
  return staging;
}

VkFormat depth_format_on(const gpu::Device& device, const std::optional<DepthBuffer>& buffer) {
  if (!buffer) return VK_FORMAT_R32_SFLOAT;
  const auto format = static_cast<VkFormat>(buffer->info().vulkan);
  if (!device.offers(format,
                     VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT))
    throw gpu::Unsupported(
        fmt::format("the device has no {} depth buffer that shaders can sample", buffer->info().name));
  if (!device.info().queue_has_graphics)
    throw gpu::Unsupported("the device's compute queue cannot fill a depth buffer, since it has no graphics");
  return format;
}

Output read_image(gpu::Headless& gpu, const std::string& name, const gpu::Image& image, Format format,
                  RowSample sample) {
  Output output = Output::blank(name, image.size(), 4, sample);
  const gpu::Buffer readback(gpu.device(), output.values.size() / 4 * bytes_per_pixel(format),
                             gpu::Memory::readback);
  gpu.run([&](gpu::Recorder& recorder) { recorder.copy_rows(image, output.rows, readback); });
  reference::decode_texels(readback.mapped(), format, output.values);
  if (gpu::is_tracing()) {
    const auto texels = std::make_shared<std::string>(items_in<char>(readback).data(), readback.bytes());
    gpu::note_read(image.handle(), {name, image.size(), gpu::to_vulkan(format), texels});
  }
  return output;
}

void read_columns(gpu::Headless& gpu, const gpu::Buffer& buffer, ColumnLayout layout, Output& output) {
  const std::size_t columns = output.row_length();
  const std::span rows(std::ranges::lower_bound(output.rows, layout.first_row),
                       std::ranges::lower_bound(output.rows, layout.first_row + layout.rows));
  gpu::note_read(
      buffer.handle(),
      {.name = output.name, .first_row = layout.first_row, .rows = layout.rows, .stride = layout.stride});
  if (rows.empty()) return;
  const gpu::Buffer readback(gpu.device(), rows.size() * columns * sizeof(float), gpu::Memory::readback);
  gpu.run(
      [&](gpu::Recorder& recorder) { recorder.copy(buffer, readback, regions_of(layout, columns, rows)); });
  const std::span<const float> values = items_in<float>(readback);
  const std::span into = std::span(output.values).subspan((rows.data() - output.rows.data()) * columns);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < columns; ++column)
      into[row * columns + column] = values[column * rows.size() + row];
  }
}

Output read_table(gpu::Headless& gpu, const std::string& name, const kernels::DeviceTable& table,
                  std::uint32_t channels, RowSample sample) {
  Output output =
      Output::blank(name, {table.shape().columns / channels, table.shape().rows}, channels, sample);
  for (const kernels::DeviceTable::Part& part : table.parts())
    read_columns(gpu, part.values, {part.first_row, part.rows, part.stride}, output);
  return output;
}

void poison_image(gpu::Recorder& recorder, const gpu::Image& image, Format format) {
  recorder.fill(image, has_nan(format) ? VkClearColorValue{.float32{NAN, NAN, NAN, NAN}} : poison_codes);
}

bool holds_poison(std::span<const float, 4> texel, Format format) {
  if (has_nan(format)) return std::ranges::any_of(texel, [](float value) { return std::isnan(value); });
  const FormatInfo& info = info_of(format);
  for (std::size_t c = 0; c < 4; ++c) {
    const double code = info.channels[c] == srgb_channel ? srgb_from_light(texel[c]) : texel[c];
    // A clear may take either neighbour.
    if (std::abs(code - poison_codes.float32[c]) >=
        reference::spacing(code, info_of(info.stored_as).channels[c]))
      return false;
  }
  return true;
}

void poison_table(gpu::Recorder& recorder, const kernels::DeviceTable& table) {
  for (const kernels::DeviceTable::Part& part : table.parts())
    recorder.fill(part.values, std::bit_cast<std::uint32_t>(NAN));
}

void poison_scratch(gpu::Recorder& recorder, const kernels::Blur& blur) {
  poison_image(recorder, blur.quarter(), blur.format());
  poison_image(recorder, blur.sixteenth(), blur.format());
}

void poison_scratch(gpu::Recorder& recorder, const kernels::Lens& lens) {
  poison_scratch(recorder, lens.blur());
}

void poison_scratch(gpu::Recorder& recorder, const kernels::Frame& frame) {
  poison_scratch(recorder, frame.rain());
  poison_scratch(recorder, frame.lens());
  for (const gpu::Image* stage : {&frame.after_rain(), &frame.after_splash()})
    poison_image(recorder, *stage, frame.lens().blur().format());
}

}  // namespace rainbench
