#include "kernels/emitter/spawner.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/common/dispatch.h"

namespace rainbench::kernels {
namespace {

// The first two words of common.glsl's hash. Not on an array, which GCC would store by the word and load
// whole, at five times the cost.
std::array<std::uint32_t, 2> spawn_hash(std::uint32_t x, std::uint32_t y, std::uint32_t z, std::uint32_t w) {
  const auto step = [](std::uint32_t& word) { word = word * 1664525U + 1013904223U; };
  const auto fold = [](std::uint32_t& word) { word ^= word >> 16; };
  const auto each = [&](auto change) {
    change(x);
    change(y);
    change(z);
    change(w);
  };
  const auto stir = [&] {
    x += y * w;
    y += z * x;
    z += x * y;
    w += y * z;
  };
  each(step);
  stir();
  each(fold);
  stir();
  return {x, y};
}

}  // namespace

Spawner::Spawner(const EmitterParams& params, Stretch numbers)
    : params_(params), life_(params.rain.ceiling / -params.rain.velocity[1]), ring_(numbers.count) {
  for (std::uint32_t i = 0; i < ring_.size(); ++i) {
    const std::uint32_t number = numbers.first + i;
    ring_[i] = {spawn_hash(number, 0, 5, params.rain.seed)[0] & 0xffffff00U, number};
  }
  // A radix sort on the phase's 24 bits: millions of particles would take seconds to compare.
  constexpr std::uint32_t digits = 1U << 12;
  std::vector<Member> sorted(ring_.size());
  for (const int shift : {8, 20}) {
    std::vector<std::uint32_t> starts(digits);
    for (const Member member : ring_) ++starts[(member.phase >> shift) % digits];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const Member member : ring_) sorted[starts[(member.phase >> shift) % digits]++] = member;
    ring_.swap(sorted);
  }
}

std::uint32_t Spawner::clock(double time) const {
  return static_cast<std::uint32_t>(std::min(fraction(time / life_) * 0x1p32, 0x1p32 - 1));
}

Spawner::Stretch Spawner::expired(double since, double time) const {
  const std::uint32_t all = count();
  if (all == 0 || time - since > 0.99 * life_) return {0, all};
  // A particle is reborn when the clock and its phase together pass a whole life.
  const auto first_reborn_by = [&](std::uint32_t now) {
    const std::uint64_t least_phase = (std::uint64_t{1} << 32) - now;
    return static_cast<std::uint32_t>(std::ranges::lower_bound(ring_, least_phase, {}, &Member::phase) -
                                      ring_.begin());
  };
  const std::uint32_t first = first_reborn_by(clock(time));
  const std::uint32_t end = first_reborn_by(clock(since)) + (clock(time) < clock(since) ? all : 0);
  return {first % all, end - first};
}

void Spawner::spawn(std::uint32_t first, double time, std::span<Spawn> spawns) const {
  const ParticleParams& rain = params_.rain;
  const std::uint32_t now = clock(time);
  const auto lives = static_cast<std::uint32_t>(static_cast<std::int64_t>(std::floor(time / life_)));
  std::size_t place = first;
  for (Spawn& spawned : spawns) {
    const Member member = ring_[place];
    place = place + 1 < ring_.size() ? place + 1 : 0;
    const std::uint32_t age = now + member.phase;
    const auto [x, z] = spawn_hash(member.number, lives + (age < now ? 1 : 0), 6, rain.seed);
    const double ago = age * 0x1p-32 * life_ + (rain.time - time);
    const auto beside_camera = [&](std::uint32_t word, double speed) {
      return narrow(((word >> 8) * 0x1p-23 - 1) * rain.sight - speed * ago);
    };
    spawned = {beside_camera(x, params_.camera_velocity[0]), beside_camera(z, params_.camera_velocity[2]),
               member.phase};
  }
}

}  // namespace rainbench::kernels
