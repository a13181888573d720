#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "conformance/dice.h"
#include "conformance/inputs.h"
#include "conformance/probes/probe.h"
#include "passes/harness/transfer.h"
#include "reference/numerics/storage.h"
#include "reference/params/names.h"

namespace rainbench::conformance {
namespace {

// Room for every 16-bit pattern.
constexpr Extent store_size{128, 128};
constexpr std::size_t store_values = std::size_t{store_size.width} * store_size.height * 4;

// What an image of `format` holds after a shader has stored the texels of `source` in it.
std::vector<float> stored(gpu::Headless& gpu, const gpu::Image& source, Format format) {
  const std::vector<std::byte> poison(store_size.pixels() * bytes_per_pixel(format), std::byte{0x7f});
  const gpu::Image target = image_of(gpu, store_size, gpu::to_vulkan(format), poison);
  gpu.run([&](gpu::Recorder& recorder) {
    recorder.dispatch(gpu.device().pipeline("probe_store"),
                      {gpu::sampled(source.view(), gpu::Sampling::fetched), gpu::storage(target.view())},
                      gpu::each_pixel(store_size));
  });
  return read_image(gpu, "stored", target, format, {}).values;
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

void expect_stored(Trial& trial, std::size_t index, std::string_view what, float result, float wanted,
                   double bound, Channel channel) {
  const bool may_flush =
      std::abs(wanted) >= reference::spacing(0, channel) && reference::may_be_flushed(wanted, channel);
  if (may_flush && result == 0) {
    trial.allow(Probed::floats, index, wanted, bound);
    trial.note(fmt::format("the device flushes {}-float denormals to zero, as Vulkan allows",
                           channel == half_channel ? "half" : "unsigned"));
  } else {
    trial.expect_result(Probed::floats, index, what, result, wanted, bound);
  }
  if (may_flush) trial.allow(Probed::floats, index, 0);
}

// Either neighbour, of the value clamped to the format's range. So an unsigned float makes a negative 0.
void stores_a_neighbour(Trial& trial, Format format) {
  Dice dice("store", trial.session().options.seed);
  const std::array channels = info_of(format).channels;
  std::vector<float> values(store_values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Channel channel = channels[i % 4];
    values[i] = channel.is_float() ? draw_float(dice, 0x1p-26, reference::range_of(channel).second)
                                   : static_cast<float>(dice.between(-0.1, 1.1));
  }
  const std::vector<float> results = stored(trial.gpu(), values, format);
  bool rounds_up = false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Channel channel = channels[i % 4];
    const auto [least, most] = reference::range_of(channel);
    const float wanted = std::clamp(values[i], least, most);
    expect_stored(trial, i, fmt::format("the store of {}", values[i]), results[i], wanted,
                  wanted == values[i] ? reference::spacing(wanted, channel) : 0, channel);
    rounds_up = rounds_up || std::abs(results[i]) > std::abs(wanted);
  }
  if (!rounds_up) trial.note("stores round towards zero, as Vulkan allows, so each darkens a frame a little");
}

// The largest float or infinity. The kernels clamp before they store, so only a port may rest on this.
void overflows_to_the_top(Trial& trial, Format format) {
  const auto range_at = [&](std::size_t i) { return reference::range_of(info_of(format).channels[i % 4]); };
  Dice dice("overflow", trial.session().options.seed);
  std::vector<float> values(store_values);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = draw_float(dice, range_at(i).second, 1e6);
  values.front() = 70000;
  const std::vector<float> results = stored(trial.gpu(), values, format);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto [least, most] = range_at(i);
    trial.expect_result(Probed::floats, i, fmt::format("the store of {}", values[i]),
                        std::clamp(results[i], least, most), std::clamp(values[i], least, most));
    trial.allow(Probed::floats, i, std::copysign(HUGE_VAL, values[i]));
  }
}

// What lets a pass leave a pixel untouched, bit for bit.
void copies_every_value(Trial& trial, Format format) {
  const Image image = every_value(format);
  const gpu::Buffer texels = stage_image(trial.gpu().device(), image, format);
  const std::vector<float> results =
      stored(trial.gpu(), image_of(trial.gpu(), store_size, gpu::to_vulkan(format), texels.mapped()), format);
  for (std::size_t i = 0; i < results.size(); ++i) {
    expect_stored(trial, i, "a copied value", results[i], image.texels()[i / 4][i % 4], 0,
                  info_of(format).channels[i % 4]);
  }
}

// What shows a pixel that no kernel wrote.
void keeps_its_poison(Trial& trial, Format format) {
  const std::vector<std::byte> black(bytes_per_pixel(format));
  const gpu::Image image = image_of(trial.gpu(), {1, 1}, gpu::to_vulkan(format), black);
  const auto poisoned = [&] {
    const Output texel = read_image(trial.gpu(), "texel", image, format, {});
    return holds_poison(std::span(texel.values).first<4>(), format);
  };
  trial.expect(!poisoned(), "a black texel reads as poison");
  trial.gpu().run([&](gpu::Recorder& recorder) { poison_image(recorder, image, format); });
  trial.expect(poisoned(), "a clear did not leave the poison, so an unwritten pixel may go unseen");
}

}  // namespace

Cases storage_probes(Suite suite) {
  Cases cases;
  const auto add = [&](const std::string& name, void (*probe)(Trial&, Format), Format format) {
    cases.push_back({name, [=](Trial& trial) { probe(trial, format); }});
  };
  for (const Format format : all_formats()) {
    add("store/" + to_string(format), stores_a_neighbour, format);
    add("copy/" + to_string(format), copies_every_value, format);
    add("poison/" + to_string(format), keeps_its_poison, format);
  }
  if (suite == Suite::quick) return cases;
  add("store/half-overflow", overflows_to_the_top, Format::rgba16f);
  add("store/r11g11b10-overflow", overflows_to_the_top, Format::r11g11b10);
  return cases;
}

}  // namespace rainbench::conformance
