#include "reference/answers.h"
#include "reference/numerics/hash.h"

namespace rainbench::reference {
namespace {

struct Spark {
  Point at;
  Bounded radius;
};

class Hit {
 public:
  Hit(const Canvas& canvas, const FlipBook& pages, const SplashParams& params)
      : canvas_(canvas),
        params_(params),
        width_(canvas.frame.width()),
        height_(canvas.frame.height()),
        alive_(left_of(params.duration)),
        spark_light_(canvas.precision.ported ? left_of(0.5) * alive_
                                             : Bounded(left_of(0.5).value * alive_.value)),
        turned_(std::floor(params.age * params.fps)),
        page_(pages[static_cast<std::size_t>(turned_) % pages.size()]),
        next_page_(pages[static_cast<std::size_t>(turned_ + 1) % pages.size()]) {
    const Bounded age = params.age;
    for (std::uint32_t i = 0; i < params.burst && spark_light_.high() > 0; ++i) {
      const Words v = hash(i, 0, 3, params.seed);
      sparks_.push_back({{params.impact[0] * width_ + height_ * (1.2 * (2 * Bounded(unit(v.x)) - 1) * age),
                          params.impact[1] * height_ +
                              height_ * (-(0.4 + 1.2 * Bounded(unit(v.y))) * age + 1.5 * age * age)},
                         height_ * mix(0.006, 0.02, unit(v.z))});
    }
  }

  [[nodiscard, gnu::flatten]] Rgb shade(std::uint32_t x, std::uint32_t y) const {
    if (alive_.is_exactly(0)) return canvas_.own(x, y);
    const Point p = canvas_.centre(x, y);
    const auto [across, down, tilt] = normal_at(p);
    const Bounded push = tilt * (down + 0.5) * while_alive(params_.strength) * height_;
    const auto own = [&](std::uint32_t i, std::uint32_t j) { return canvas_.texel(i, j); };
    Rgb colour = push.is_exactly(0) && !canvas_.precision.ported
                     ? own(x, y)
                     : sample(canvas_.frame.size(), {p.x - across * push, p.y - down * push}, canvas_, own);

    // Through (0, 0.4), (0.5, 1) and (1, 1.8), with g = down + 0.5.
    const ColourMath math = canvas_.math();
    const Bounded ramp = math.narrow(1 + 1.2 * min(down, 0) + 1.6 * max(down, 0), 5, 1.8);
    const Bounded relief = sat(4 * math.narrow(tilt, 2, 1));
    const Bounded light = math.blend(1, ramp, math.narrow(relief * while_alive(params_.shading), 4));
    const Bounded rim = length(2 * p.x / width_ - 1, 2 * p.y / height_ - 1);
    const Bounded red = math.narrow(math.ease((rim - 0.8) / 0.7) * while_alive(params_.vignette), 4);
    constexpr Vec3 blood{0.8, 0.02, 0.02};
    for (std::size_t c = 0; c < 3; ++c)
      colour[c] = math.blend(math.times(colour[c], light), math.narrow(blood[c]), red);
    add_sparks(colour, p);
    return colour;
  }

 private:
  // Our host works these two out in doubles. A port may do so in its shader.
  [[nodiscard]] Bounded left_of(double seconds) const {
    if (canvas_.precision.ported) return sat(1 - Bounded(params_.age) / seconds);
    return {std::clamp(1 - params_.age / seconds, 0.0, 1.0), 0};
  }
  [[nodiscard]] Bounded while_alive(double parameter) const {
    return canvas_.precision.ported ? parameter * alive_ : Bounded(parameter * alive_.value);
  }

  // (r - 0.5, g - 0.5, 1 - b).
  [[nodiscard]] Texel<3> normal_at(const Point& p) const {
    const Point u{p.x / height_ * params_.tiling,
                  p.y / height_ * params_.tiling - reduced(params_.flow * params_.age * params_.tiling)};
    const auto from = [&](const NormalPage& page) {
      return tile<3>(page.size(), u, canvas_.precision, [&](std::uint32_t x, std::uint32_t y) {
        constexpr double per_code = 1.0 / 255;
        const Rgba8& codes = page.at(x, y);
        return Texel<3>{{{(codes[0] - 127.5) * per_code, 0},
                         {(codes[1] - 127.5) * per_code, 0},
                         {(255 - codes[2]) * per_code, 0}}};
      });
    };
    const Texel<3> now = from(page_);
    const Texel<3> next = from(next_page_);
    const Bounded turn = params_.age * params_.fps - turned_;
    return {mix(now[0], next[0], turn), mix(now[1], next[1], turn), mix(now[2], next[2], turn)};
  }

  void add_sparks(Rgb& colour, const Point& p) const {
    constexpr Vec3 spray{0.5, 0.6, 0.7};
    for (const auto& [at, radius] : sparks_) {
      const double far = 1.01 * radius.high() + 1;
      if (std::abs(p.x.value - at.x.value) > far || std::abs(p.y.value - at.y.value) > far) continue;
      const ColourMath math = canvas_.math();
      const Bounded light =
          math.narrow(math.ease(1 - length(p.x - at.x, p.y - at.y) / radius) * spark_light_, 4);
      for (std::size_t c = 0; c < 3; ++c)
        colour[c] = math.plus(colour[c], math.times(math.narrow(spray[c]), light));
    }
  }

  const Canvas& canvas_;
  const SplashParams& params_;
  double width_;
  double height_;
  Bounded alive_;
  Bounded spark_light_;
  double turned_;
  const NormalPage& page_;
  const NormalPage& next_page_;
  std::vector<Spark> sparks_;
};

}  // namespace

Expected splash(const Canvas& canvas, const FlipBook& pages, const SplashParams& params) {
  const Hit hit(canvas, pages, params);
  return paint("splash", canvas, [&](std::uint32_t x, std::uint32_t y) { return hit.shade(x, y); });
}

}  // namespace rainbench::reference
