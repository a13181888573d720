#include <span>

#include "reference/image/builtin.h"
#include "reference/image/street.h"
#include "support/parallel.h"

namespace rainbench {
namespace paint {
namespace {

constexpr float tan_half_fov = 0.57735027F;  // 60 degrees from top to bottom
constexpr Point most_bend{0.012F, 0.03F};    // of a reflected ray, by rough water

// One row of pixels. Props are drawn over the few columns that they cover, which keeps hundreds of them
// cheap.
class StreetRow {
 public:
  StreetRow(Extent size, std::size_t y)
      : spread_(2 * tan_half_fov / static_cast<float>(size.height)),
        middle_(static_cast<float>(size.width) / 2),
        v_((static_cast<float>(size.height) / 2 - static_cast<float>(y) - 0.5F) * spread_),
        pixels_(size.width) {}

  void draw(const Props& props, std::span<Rgba> colour, std::span<float> depth) {
    for (std::size_t x = 0; x < pixels_.size(); ++x) trace(x);
    if (v_ < 0) {
      for (const Cutout& cutout : props.cutouts)
        draw_cutout(cutout, &Pixel::mirrored, -v_, -eye_height, most_bend);
      for (const Glow& glow : props.glows) draw_streak(glow);
      for (Pixel& pixel : pixels_) add_reflection(pixel);
    }
    for (const Cutout& cutout : props.cutouts) draw_cutout(cutout, &Pixel::direct, v_, eye_height, {});
    for (const Glow& glow : props.glows) draw_halo(glow);
    for (std::size_t x = 0; x < pixels_.size(); ++x) {
      const Hit& hit = pixels_[x].direct.hit;
      colour[x] = {hit.colour.r, hit.colour.g, hit.colour.b, 1};
      depth[x] = hit.z;
    }
  }

 private:
  struct Sight {
    Ray ray;
    Hit hit;
  };
  struct Pixel {
    Sight direct, mirrored;  // away from the ground, the mirrored one ends at z = 0
    float puddle = 0, gloss = 0;
  };

  void trace(std::size_t x) {
    Pixel& pixel = pixels_[x];
    const float u = (static_cast<float>(x) + 0.5F - middle_) * spread_;
    const Ray ray{u, v_, eye_height, spread_};
    const float z = v_ < 0 ? eye_height / -v_ : street_end;
    if (z >= street_end || u * z <= left_wall || u * z >= right_wall) {
      pixel.direct = {ray, backdrop(ray)};
      return;
    }
    const Ground wet = ground(ray, z);
    const float nearness = clamp01(-v_ * 6);
    const Ray mirrored{u + wet.tilt.x * most_bend.x * nearness, -v_ + wet.tilt.y * most_bend.y * nearness,
                       -eye_height, spread_ + 0.012F * (1 - wet.puddle)};
    // What rough asphalt mirrors is dim and blurred, so neighbours can share it.
    const bool shared = wet.puddle == 0 && x % 4 != 0 && pixels_[x - 1].mirrored.hit.z > 0;
    const Hit seen = shared ? pixels_[x - 1].mirrored.hit : backdrop(mirrored);
    pixel = {{ray, {hazed(wet.colour, z), z}}, {mirrored, seen}, wet.puddle, wet.gloss};
  }

  void add_reflection(Pixel& pixel) const {
    const float fresnel = 0.25F + 0.6F * squared(squared(1 + v_));
    // Rough asphalt scatters a bright light into its streak, and mirrors little of it.
    const Rgb seen = pixel.mirrored.hit.colour;
    const float rough = 0.35F / (1 + seen.r + seen.g + seen.b);
    pixel.direct.hit.colour += seen * (fresnel * blend(rough, 1.0F, squared(pixel.puddle)));
  }

  std::span<Pixel> columns(float least_u, float most_u) {
    const auto column = [&](float u) {
      return static_cast<std::ptrdiff_t>(std::clamp(u / spread_ + middle_, 0.0F, 2 * middle_));
    };
    return {pixels_.begin() + column(least_u - spread_), pixels_.begin() + column(most_u + 2 * spread_)};
  }

  static float distance_to(const Cutout& cutout, Point at) {
    const Point span{cutout.to.x - cutout.from.x, cutout.to.y - cutout.from.y};
    const Point offset{at.x - cutout.from.x, at.y - cutout.from.y};
    Point nearest{std::min(std::max(offset.x, 0.0F), span.x), std::min(std::max(offset.y, 0.0F), span.y)};
    if (cutout.is_line) {
      const float share =
          clamp01((offset.x * span.x + offset.y * span.y) / (squared(span.x) + squared(span.y) + 1e-9F));
      nearest = {span.x * share, span.y * share};
    }
    return std::sqrt(squared(offset.x - nearest.x) + squared(offset.y - nearest.y));
  }

  // The rays of `which` start at `height`, and stray at most `bend` from the row's own.
  void draw_cutout(const Cutout& cutout, Sight Pixel::* which, float v, float height, Point bend) {
    const float z = cutout.z, pixel_size = spread_ * z, y = height + v * z;
    const auto [bottom, top] = std::minmax(cutout.from.y, cutout.to.y);
    const float margin = cutout.radius + pixel_size + bend.y * z;
    if (y < bottom - margin || y > top + margin) return;
    const auto [left, right] = std::minmax(cutout.from.x, cutout.to.x);
    for (Pixel& pixel : columns((left - cutout.radius) / z - bend.x, (right + cutout.radius) / z + bend.x)) {
      auto& [ray, hit] = pixel.*which;
      if (hit.z < z) continue;
      const Point at{ray.u * z, height + ray.v * z};
      const float distance = distance_to(cutout, at);
      const float cover =
          distance == 0 && !cutout.is_line ? 1 : band(distance, -cutout.radius, cutout.radius, pixel_size);
      if (cover == 0) continue;
      const float rise = clamp01((at.y - bottom + cutout.radius) / (top - bottom + 2 * cutout.radius));
      hit.colour = blend(hit.colour, cutout.colour + cutout.sheen * squared(rise), cover);
      if (cover >= 0.5F) hit.z = z;
    }
  }

  void draw_halo(const Glow& glow) {
    const float rise = squared((eye_height + v_ * glow.z - glow.centre.y) / glow.reach.y);
    if (rise >= 1) return;
    const float u = glow.centre.x / glow.z, reach = glow.reach.x / glow.z * std::sqrt(1 - rise);
    const float scale = glow.z / glow.reach.x;
    for (Pixel& pixel : columns(u - reach, u + reach)) {
      auto& [ray, hit] = pixel.direct;
      const float unhidden = hit.z < glow.z - 4 ? 0.5F : 1;
      hit.colour += glow.colour * (unhidden * falloff(rise + squared((ray.u - u) * scale)));
    }
  }

  // Wet asphalt draws a light out from its foot towards the eye.
  void draw_streak(const Glow& glow) {
    const float foot = eye_height / glow.z, image = (eye_height + glow.centre.y) / glow.z;
    const float along = -v_ < image ? (-v_ - foot) / (image - foot) : 1 - (-v_ - image) / (0.3F + image);
    if (along <= 0 || glow.streak == 0) return;
    const float u = glow.centre.x / glow.z, reach = 0.4F * glow.reach.x / glow.z - 0.06F * v_;
    const Rgb colour = glow.colour * (0.6F * glow.streak * squared(along) / (1 + glow.z / 40));
    for (Pixel& pixel : columns(u - reach - most_bend.x, u + reach + most_bend.x)) {
      pixel.direct.hit.colour +=
          colour * (pixel.gloss * falloff(squared((pixel.mirrored.ray.u - u) / reach)));
    }
  }

  float spread_;
  float middle_;
  float v_;
  std::vector<Pixel> pixels_;
};

}  // namespace
}  // namespace paint

Plane street_shelter() {
  constexpr std::uint32_t texels = 256;
  // An awning spans the street behind the camera, where the picture does not show it.
  constexpr float awning_from = -12, awning_to = -2, awning_height = 4.5F;
  const auto metres = [](std::uint32_t texel) {
    return (static_cast<float>(texel) + 0.5F) * 64 / texels - 32;
  };
  return painted({texels, texels}, [&](std::uint32_t column, std::uint32_t row) {
    const float x = metres(column), z = metres(row);
    const bool awning = z > awning_from && z < awning_to && x > paint::left_wall && x < paint::right_wall;
    return awning ? awning_height : paint::roof_height(x, z);
  });
}

Scene night_street(Extent size) {
  const paint::Props props = paint::street_props();
  Scene scene{Image(size), Plane(size)};
  parallel_for(size.height, [&](std::size_t y) {
    paint::StreetRow(size, y).draw(props, scene.colour.texels().subspan(y * size.width, size.width),
                                   scene.depth.texels().subspan(y * size.width, size.width));
  });
  return scene;
}

}  // namespace rainbench
