#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "conformance/dice.h"
#include "conformance/probes/probe.h"
#include "reference/numerics/storage.h"
#include "reference/params/names.h"

namespace rainbench::conformance {
namespace {

// Room for every 16-bit pattern.
constexpr Extent store_size{128, 128};
constexpr std::size_t store_values = std::size_t{store_size.width} * store_size.height * 4;

std::vector<float> decode_texels(std::span<const std::byte> bytes, Format format) {
  std::vector<float> values(store_values);
  reference::decode_texels(bytes, format, values);
  return values;
}

// What an image of `format` holds after a shader has stored the texels of `source` in it.
std::vector<float> stored(gpu::Headless& gpu, const gpu::Image& source, Format format) {
  const std::vector<std::byte> poison(store_size.pixels() * bytes_per_pixel(format), std::byte{0x7f});
  const gpu::Image target = image_of(gpu, store_size, gpu::to_vulkan(format), poison);
  const gpu::Buffer readback(gpu.device(), poison.size(), gpu::Memory::readback);
  std::vector<std::uint32_t> rows(store_size.height);
  std::iota(rows.begin(), rows.end(), 0);
  gpu.run([&](gpu::Recorder& recorder) {
    recorder.dispatch(gpu.device().pipeline("probe_store"),
                      {gpu::sampled(source.view(), gpu::Sampling::fetched), gpu::storage(target.view())},
                      gpu::each_pixel(store_size));
    recorder.copy_rows(target, rows, readback);
  });
  return decode_texels(readback.mapped(), format);
}

std::vector<float> stored(gpu::Headless& gpu, const std::vector<float>& values, Format format) {
  return stored(gpu,
                image_of(gpu, store_size, VK_FORMAT_R32G32B32A32_SFLOAT, std::as_bytes(std::span(values))),
                format);
}

// Of either sign, and of every magnitude from `least` to `most`.
float draw_float(Dice& dice, double least, double most) {
  const double sign = dice.chance(0.5) ? 1 : -1;
  return static_cast<float>(sign * std::exp2(dice.between(std::log2(least), std::log2(most))));
}

bool was_flushed(Trial& trial, float wanted, float result, Channel channel) {
  if (result != 0 || std::abs(wanted) < 0x1p-24F || !reference::may_be_flushed(wanted, channel)) return false;
  trial.note("the device flushes half-float denormals to zero, as Vulkan allows");
  return true;
}

// Either neighbour; UNORM clamps.
void stores_a_neighbour(Trial& trial, Format format) {
  Dice dice("store", trial.session().options.seed);
  const std::array channels = info_of(format).channels;
  const bool unorm = channels[0].encoding == Encoding::unorm;
  std::vector<float> values(store_values);
  for (float& value : values) {
    value =
        unorm ? static_cast<float>(dice.between(-0.1, 1.1)) : draw_float(dice, 0x1p-26, reference::max_half);
  }
  const std::vector<float> results = stored(trial.gpu(), values, format);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const float wanted = unorm ? std::clamp(values[i], 0.0F, 1.0F) : values[i];
    if (was_flushed(trial, wanted, results[i], channels[i % 4])) continue;
    trial.expect_near(fmt::format("the store of {}", values[i]), results[i], wanted,
                      wanted == values[i] ? reference::spacing(wanted, channels[i % 4]) : 0);
  }
}

// The largest half or infinity. The kernels clamp before they store, so only a port may rest on this.
void overflows_to_the_top(Trial& trial) {
  constexpr float top = reference::max_half;
  Dice dice("overflow", trial.session().options.seed);
  std::vector<float> values(store_values);
  for (float& value : values) value = draw_float(dice, top, 1e6);
  values.front() = 70000;
  const std::vector<float> results = stored(trial.gpu(), values, Format::rgba16f);
  for (std::size_t i = 0; i < values.size(); ++i) {
    trial.expect_near(fmt::format("the store of {}", values[i]), std::clamp(results[i], -top, top),
                      std::copysign(top, values[i]), 0);
  }
}

// What lets a pass leave a pixel untouched, bit for bit.
void copies_every_value(Trial& trial, Format format) {
  std::vector<std::uint16_t> words(store_values * bytes_per_pixel(format) / 8);
  std::iota(words.begin(), words.end(), 0);
  const auto bytes = std::as_writable_bytes(std::span(words));
  std::vector<float> values = decode_texels(bytes, format);
  std::ranges::replace_if(values, [](float value) { return !std::isfinite(value); }, 0.0F);
  reference::encode_texels(values, format, bytes);
  const std::vector<float> results =
      stored(trial.gpu(), image_of(trial.gpu(), store_size, gpu::to_vulkan(format), bytes), format);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!was_flushed(trial, values[i], results[i], info_of(format).channels[i % 4]))
      trial.expect_near("a copied value", results[i], values[i], 0);
  }
}

}  // namespace

Cases storage_probes(Suite suite) {
  Cases cases;
  for (const Format format : all_formats()) {
    cases.push_back(
        {"store/" + to_string(format), [format](Trial& trial) { stores_a_neighbour(trial, format); }});
    cases.push_back(
        {"copy/" + to_string(format), [format](Trial& trial) { copies_every_value(trial, format); }});
  }
  if (suite == Suite::full) cases.push_back({"store/half-overflow", overflows_to_the_top});
  return cases;
}

}  // namespace rainbench::conformance
