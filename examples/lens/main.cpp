// Records rain on the glasses into a renderer's own command buffer and images, and checks what comes back.
#include <cstdio>
#include <exception>

#include "engine.h"
#include "kernels/lens/lens.h"

namespace {

constexpr rainbench::Extent size{320, 180};

void draw_checker(const Engine::Texture& texture) {
  for (std::size_t i = 0; i < size.pixels(); ++i) {
    texture.pixels[i] = (i % size.width / 16 + i / size.width / 16) % 2 == 0 ? 0xff202020 : 0xffe0e0e0;
  }
}

double percent_changed(const Engine::Texture& from, const Engine::Texture& to) {
  double changed = 0;
  for (std::size_t i = 0; i < size.pixels(); ++i) changed += from.pixels[i] != to.pixels[i] ? 1 : 0;
  return 100 * changed / static_cast<double>(size.pixels());
}

bool run() {
  using namespace rainbench;

  Engine engine;
  const Engine::Texture scene = engine.make_texture(size.width, size.height, VK_IMAGE_USAGE_SAMPLED_BIT);
  const Engine::Texture dry = engine.make_texture(size.width, size.height, VK_IMAGE_USAGE_STORAGE_BIT);
  const Engine::Texture wet = engine.make_texture(size.width, size.height, VK_IMAGE_USAGE_STORAGE_BIT);
  draw_checker(scene);
  engine.upload(scene);

  gpu::Device device({vkGetInstanceProcAddr, engine.instance, engine.physical, engine.device});
  gpu::Recorder recorder(device, engine.commands);
  const kernels::Lens lens(recorder, size, Format::rgba8);
  lens.record(recorder, {.input{scene.view, size}, .output{dry.view, size}}, {.wetness = 0});
  lens.record(recorder, {.input{scene.view, size}, .output{wet.view, size}}, {.wetness = 1});

  engine.download(dry);
  engine.download(wet);
  engine.submit_and_wait();

  const double dry_percent = percent_changed(scene, dry), wet_percent = percent_changed(scene, wet);
  std::printf("%s: dry glasses change %.1f %% of the pixels, wet ones %.1f %%\n", device.info().name.c_str(),
              dry_percent, wet_percent);
  return dry_percent == 0 && wet_percent > 10 && wet_percent < 90;
}

}  // namespace

int main() {
  try {
    return run() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
