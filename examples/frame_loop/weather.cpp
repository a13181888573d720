#include "weather.h"

#include <cstdio>
#include <optional>
#include <vector>

#include "arena.h"
#include "kernels/frame/frame.h"
#include "kernels/particles/camera.h"
#include "reference/params/tables.h"

using namespace rainbench;

namespace {

constexpr Format format = Format::rgba8;
constexpr FrameParams downpour{.rain{.radius = 0.004, .count = 30000, .sight = 10}};

Extent extent_of(VkExtent2D size) { return {size.width, size.height}; }

// A game would load its flip book. This is one page with one tilted texel.
kernels::Frame make_effects(gpu::Recorder& setup, VkExtent2D window) {
  constexpr Extent page_size{8, 8};
  std::vector<std::array<std::uint8_t, 4>> page(page_size.pixels(), {128, 128, 255, 255});
  page[27] = {200, 170, 220, 255};
  return {setup, extent_of(window), format, downpour, std::array{kernels::PageTexels(page)}, page_size};
}

}  // namespace

// In the order in which they are made; they go in reverse.
struct Weather::Parts {
  explicit Parts(const Engine& engine)
      : arena(engine.device),
        device({.load = vkGetInstanceProcAddr,
                .instance = engine.instance,
                .physical = engine.physical,
                .device = engine.device,
                .pipeline_cache = engine.pipeline_cache,
                .allocator = &arena}) {
    while (recorders.size() < Engine::frames_in_flight) recorders.emplace_back(device);
  }

  Arena arena;
  gpu::Device device;
  std::vector<gpu::Recorder> recorders;
  gpu::Recorder* recorder = nullptr;  // this frame's
  std::optional<kernels::Frame> effects;
  ParticleParams rain = downpour.rain;
};

Weather::Weather(const Engine& engine, const Engine::Frame& frame, VkExtent2D window, VkExtent2D largest)
    : parts_(std::make_unique<Parts>(engine)) {
  kernels::Frame::compile(parts_->device, format);

  // While a window is dragged, each frame in flight holds the images from before its resize. One set more
  // leaves room for the gaps between blocks of different sizes.
  const gpu::MemoryNeeds needs = gpu::memory_needs(parts_->device, [&](gpu::Recorder& setup) {
    kernels::Frame effects = make_effects(setup, largest);
    for (std::size_t i = 0; i <= Engine::frames_in_flight; ++i) effects.resize(setup, extent_of(largest));
  });
  std::printf("%s: the weather needs %.1f MiB\n", parts_->device.info().name.c_str(),
              static_cast<double>(needs.bytes(gpu::Memory::device)) / (1 << 20));
  parts_->arena.reserve(needs);

  begin(frame);
  parts_->effects = make_effects(*parts_->recorder, window);
}

// After an error, frames may still be in flight.
Weather::~Weather() { vkDeviceWaitIdle(parts_->device.handle()); }

void Weather::begin(const Engine::Frame& frame) {
  parts_->recorder = &parts_->recorders[frame.slot];
  parts_->recorder->begin(frame.commands);
}

void Weather::resize(VkExtent2D window) { parts_->effects->resize(*parts_->recorder, extent_of(window)); }

bool Weather::draw(const Engine::Targets& targets, VkExtent2D size, const Overhead& overhead,
                   const State& state) {
  // The wind is all that lasts from frame to frame.
  parts_->rain.time = state.seconds;
  parts_->rain = kernels::with_wind(parts_->rain, state.wind);

  FrameParams params = downpour;
  params.rain = kernels::seen_through(parts_->rain, {state.view, state.projection}, extent_of(size));
  params.rain.shelter_corner = overhead.corner;
  params.rain.shelter_size = overhead.metres;
  params.rain.count = static_cast<std::uint32_t>(state.rain * downpour.rain.count);
  params.splash.age = state.seconds_since_hit;
  params.lens.wetness = state.wetness;
  params = within_ranges(params);
  if (kernels::changes_nothing(params)) return false;
  // A game would record this earlier, such as before its shadows.
  parts_->effects->record_lists(*parts_->recorder, extent_of(size), params);

  const auto view_of = [&](const Engine::Texture& texture, VkFormat stored, VkImageLayout layout) {
    return gpu::ImageView{
        .view = texture.view, .size = extent_of(targets.size), .format = stored, .layout = layout};
  };
  const kernels::Shelter shelter{.map{.view = overhead.drawn.depth.view,
                                      .size = extent_of(overhead.drawn.size),
                                      .layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL},
                                 .at_zero = 0,
                                 .at_one = overhead.top};
  parts_->effects->record(
      *parts_->recorder,
      {.input = view_of(targets.scene, Engine::colour_format, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL),
       .output = view_of(targets.result, Engine::colour_format, VK_IMAGE_LAYOUT_GENERAL),
       .size = extent_of(size)},
      view_of(targets.depth, Engine::depth_format, VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL), params,
      shelter);
  return true;
}
