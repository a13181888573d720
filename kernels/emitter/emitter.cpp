#include "kernels/emitter/emitter.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/params/settings.h"
#include "support/error.h"
#include "support/lists.h"

namespace rainbench::kernels {
namespace {

constexpr double frame_seconds = 1.0 / 60;
constexpr std::uint32_t spawn_words = sizeof(Spawn) / sizeof(std::uint32_t);

// `Source` of spawn.glsl.
struct EmitterSource {
  Float3 velocity;
  std::uint32_t clock;
  Float3 camera;
  float life;
  Float3 heading;
  float ceiling;
  Spawner::Stretch fresh;
  float sight;
  std::uint32_t count;
};

struct UploadPush {
  std::uint32_t first_word;
  std::uint32_t fresh_words;
  std::uint32_t ring_words;
};

Spawner::Stretch expired_in_frame(const Spawner& spawner, double time) {
  return spawner.expired(time - frame_seconds, time);
}

decltype(StreakSource::push) source_push(const ParticleParams& rain, const Spawner& spawner,
                                         Spawner::Stretch fresh) {
  const auto [x, y, z] = rain.velocity;
  const double speed = std::hypot(x, y, z);
  const EmitterSource source{.velocity = narrow(rain.velocity),
                             .clock = spawner.clock(rain.time),
                             .camera{0, narrow(rain.camera[1]), 0},
                             .life = narrow(spawner.life()),
                             .heading = narrow({x / speed, y / speed, z / speed}),
                             .ceiling = narrow(rain.ceiling),
                             .fresh = fresh,
                             .sight = narrow(rain.sight),
                             .count = spawner.count()};
  return std::bit_cast<decltype(StreakSource::push)>(source);
}

}  // namespace

EmitterParams check_emitter(const EmitterParams& params) {
  check_ranges(params);
  if (params.rain.velocity[1] > -0.01) {
    throw InputError(
        "parameter velocity is out of range: the emitter's rain must fall, with y at most -0.01");
  }
  return params;
}

Emitter::Emitter(gpu::Recorder& setup, Extent size, const EmitterParams& params, Variant variant)
    : params_(check_emitter(params)),
      rings_(make_rings(setup, params)),
      painter_(setup, size, params.rain, rings_.size() > 1 ? Variant::plain : variant) {}

Emitter::Emitter(gpu::Recorder& setup, Extent size, const Emitter& model, Variant variant)
    : params_(model.params_),
      rings_(mapped(model.rings_,
                    [&](const Ring& ring) {
                      return Ring{ring.spawner,
                                  copy_of(setup, ring.spawns),
                                  {setup.device(), ring.fresh.bytes(), gpu::Memory::upload}};
                    })),
      painter_(setup, size, params_.rain, rings_.size() > 1 ? Variant::plain : variant) {}

std::vector<Emitter::Ring> Emitter::make_rings(gpu::Recorder& setup, const EmitterParams& params) {
  const ParticleParams& rain = params.rain;
  gpu::Device& device = setup.device();
  const auto most = static_cast<std::uint32_t>(device.limits().storage_buffer_bytes / sizeof(Spawn));
  std::vector<Ring> rings;
  for (std::uint32_t first = 0; first < rain.count || rings.empty(); first += most) {
    Spawner spawner(params, {first, std::min(most, rain.count - first)});
    std::vector<Spawn> before(spawner.count());
    spawner.spawn(0, rain.time - frame_seconds, before);
    gpu::Buffer spawns = buffer_holding(setup, std::as_bytes(std::span(before)));
    gpu::Buffer fresh(device, expired_in_frame(spawner, rain.time).count * sizeof(Spawn),
                      gpu::Memory::upload);
    rings.push_back(
        {std::make_shared<const Spawner>(std::move(spawner)), std::move(spawns), std::move(fresh)});
  }
  return rings;
}

std::uint64_t Emitter::uploaded_bytes() const {
  std::uint64_t bytes = 0;
  for (const Ring& ring : rings_) bytes += ring.fresh.bytes();
  return bytes;
}

StreakSource Emitter::respawn(gpu::Recorder& recorder, const Ring& ring, Extent size) const {
  const Spawner::Stretch fresh = expired_in_frame(*ring.spawner, params_.rain.time);
  ring.spawner->spawn(fresh.first, params_.rain.time,
                      {reinterpret_cast<Spawn*>(ring.fresh.mapped().data()), fresh.count});
  // Else the painter uploads as it lists.
  if (fresh.count > 0 && painter_.scatters(size, params_.rain)) {
    const UploadPush push{fresh.first * spawn_words, fresh.count * spawn_words,
                          ring.spawner->count() * spawn_words};
    const gpu::Pipeline& upload = recorder.device().pipeline("emitter_upload");
    recorder.dispatch(upload, {gpu::storage(ring.fresh), gpu::storage(ring.spawns)}, push,
                      gpu::each_of(recorder.device(), upload, push.fresh_words));
  }
  return {.shaders = emitter_shaders,
          .push = source_push(params_.rain, *ring.spawner, fresh),
          .buffer = gpu::storage(ring.spawns),
          .fresh = gpu::storage(ring.fresh)};
}

void Emitter::record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth) const {
  const Extent size = frames.size.value_or(frames.input.size);
  if (rings_.size() > 1 && size != frames.input.size) {
    throw gpu::Unsupported(
        "these particles need several of this device's buffers, so the emitter cannot draw a frame smaller "
        "than its images");
  }
  const auto sources = mapped(rings_, [&](const Ring& ring) { return respawn(recorder, ring, size); });
  painter_.record(recorder, frames, depth, params_.rain, sources.front(), std::span(sources).subspan(1));
}

}  // namespace rainbench::kernels
