#include <cmath>

#include "kernels/particles/region_source.h"
#include "kernels/streaks/geometry.h"
#include "kernels/streaks/view_constants.h"
#include "passes/catalogue.h"
#include "passes/own/values/values.h"

namespace rainbench::own {
namespace {

double past_whole(double turns) { return turns - std::floor(turns); }

std::vector<double> as_doubles(const auto& numbers) { return {numbers.begin(), numbers.end()}; }

std::vector<Derived> region_values(const ParticleParams& params) {
  const kernels::RegionSource source = kernels::region_source(params);
  return {
      {"travel",
       "time · velocity / S in 2⁻³² of a region, less its whole part; a 256th of that along x and z for rain",
       as_doubles(source.travel)},
      {"clock", "time / 2π in 2⁻³² of a turn, less its whole part", {static_cast<double>(source.clock)}},
      {"origin", "the corner of the lowest live region, from the camera", as_doubles(source.origin)},
      {"region", "a region's width and height", as_doubles(source.region)},
      {"flags",
       "in bits 0 to 2 the slot of that region; 8 with 8 regions; 16 for snow; and from bit 8 up, the least "
       "256 · slant at which a particle moves",
       {static_cast<double>(source.flags)}}};
}

std::vector<Derived> view_values(const ParticleParams& params, const Shapes& shapes) {
  const kernels::ViewConstants view = kernels::view_constants(params, shapes.frame);
  return {
      {"row_right", "P · this is z times the pixels right of the frame's middle", as_doubles(view.row_right)},
      {"row_up", "the same for those above it", as_doubles(view.row_up)},
      {"row_forward", "P · this is z", as_doubles(view.row_forward)},
      {"focal", "f", {kernels::focal_length(params, shapes.frame)}},
      {"depth_line", "the slope and offset that take `depth` to 1 / metres; 0, 0 where it holds metres",
       as_doubles(shapes.depth_buffer ? kernels::depth_line(shapes.depth_buffer->range())
                                      : kernels::Float2{})}};
}

using Matrix = std::array<std::array<double, 4>, 4>;  // by rows

std::vector<double> product(const Matrix& left, const Matrix& right) {
  std::vector<double> numbers(16);
  for (std::size_t index = 0; index < 64; ++index)
    numbers[index / 4] += left[index / 4 % 4][index % 4] * right[index % 4][index / 16];
  return numbers;
}

}  // namespace

std::vector<Derived> derived_values(std::string_view pass, const Settings& settings, const Shapes& shapes) {
  if (pass == "positions") return region_values(position_params(settings));
  if (pass == "rain" || pass == "snow") {
    const ParticleParams params = find_pass(pass).particles(settings);
    std::vector<Derived> values = region_values(params);
    for (Derived& value : view_values(params, shapes)) values.push_back(std::move(value));
    return values;
  }
  if (pass == "sheets") {
    const double time = with_settings(SheetsParams{}, settings).time;
    return {{"scroll",
             "scale · speed · time for each of the three layers, less its whole part",
             {past_whole(2 * time), past_whole(2.8 * time), past_whole(3.6 * time)}}};
  }
  if (pass != "splash") return {};
  const SplashParams hit = with_settings(SplashParams{}, settings);
  const double turned = hit.age * hit.fps;
  const auto count = static_cast<double>(shapes.pages);
  return {
      {"alive", "a, which is sat(1 − age / duration)", {std::max(1 - hit.age / hit.duration, 0.0)}},
      {"page", "k mod pages", {std::fmod(std::floor(turned), count)}},
      {"next_page", "(k + 1) mod pages", {std::fmod(std::floor(turned) + 1, count)}},
      {"page_blend", "age · fps − k", {past_whole(turned)}},
      {"pages", "how many there are", {count}},
      {"scroll", "flow · age · tiling, less its whole part", {past_whole(hit.flow * hit.age * hit.tiling)}}};
}

std::vector<Derived> camera_matrices(const Settings& camera, const Shapes& shapes) {
  const ParticleParams params = with_settings(ParticleParams{}, camera);
  ParticleParams centred = params;
  centred.shift = {};
  centred.stretch = 1;
  const kernels::ViewConstants axes = kernels::view_constants(centred, shapes.frame);
  const double focal = kernels::focal_length(params, shapes.frame);
  const auto row = [&](const kernels::Float3& axis, double length) {
    const auto [x, y, z] = params.camera;
    return std::array{axis[0] / length, axis[1] / length, axis[2] / length,
                      -(axis[0] * x + axis[1] * y + axis[2] * z) / length};
  };
  const Matrix view{
      row(axes.row_right, focal), row(axes.row_up, focal), row(axes.row_forward, 1), {0, 0, 0, 1}};
  const DepthRange range = shapes.depth_buffer.value_or(DepthBuffer{}).range();
  const double from = 1 / range.at_zero, span = 1 / range.at_one - from;
  const Matrix projection{{{2 * focal * params.stretch / shapes.frame.width, 0, 2 * params.shift[0], 0},
                           {0, -2 * focal / shapes.frame.height, 2 * params.shift[1], 0},
                           {0, 0, -from / span, 1 / span},
                           {0, 0, 1, 0}}};
  constexpr Matrix same{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
  return {{"view", "", product(same, view)},
          {"projection", "", product(projection, same)},
          {"view_projection", "", product(projection, view)}};
}

}  // namespace rainbench::own
