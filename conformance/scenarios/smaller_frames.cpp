#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "conformance/inputs.h"
#include "conformance/scenarios/scenario.h"
#include "kernels/headless/headless.h"
#include "passes/harness/verify.h"
#include "reference/params/names.h"

// Dynamic resolution: a kernel and images that were made for a larger size draw a frame in their corner.
namespace rainbench::conformance {
namespace {

constexpr Extent margin_around{53, 38};

struct Corner {
  std::string pass;
  std::string label;
  std::string settings;
  Extent size;
  Format format = Format::rgba16f;
  std::optional<DepthBuffer> depth_buffer;
  Extent margin = margin_around;
};

std::vector<Corner> corners() {
  // These send many samples past the frame's edges.
  const std::string lens = "reach=0.5";
  const std::string splash = "strength=2 age=0.11";
  const std::string rain = "count=4096 radius=0.03 opacity=2 sight=8";
  const std::string all = "rain.count=4096 rain.radius=0.03 splash.strength=2 lens.reach=0.5";
  std::vector<Corner> list{
      {"blur", "", "", {67, 45}},
      {"blur", "", "", {64, 33}, Format::r11g11b10},
      // The sampler's clamp serves only an edge that the frame shares with its image.
      {"blur", "-as-wide", "", {67, 45}, Format::r11g11b10, {}, {0, 1}},
      {"blur", "-as-tall", "", {67, 45}, Format::r11g11b10, {}, {1, 0}},
      {"lens", "", lens, {131, 97}},
      {"lens", "", lens, {128, 64}, Format::rgba8},
      {"lens", "", lens, {3, 2}},
      {"lens", "", lens, {45, 721}},
      {"lens", "-dry", "wetness=0", {67, 45}},
      // The cells' numbers have 19 bits.
      {"lens", "", lens, {max_side - margin_around.width, 1}},
      {"splash", "", splash, {131, 97}},
      {"splash", "", splash, {1, 9}},
      {"splash", "", splash, {300, 20}},
      {"sheets", "", "", {67, 45}},
      {"rain", "", rain, {131, 97}},
      {"rain", "-d16", rain, {64, 32}, Format::rgba16f, DepthBuffer{DepthFormat::d16}},
      // Crowded at the larger size too, or a GPU's kernel would have no sums to scatter into.
      {"rain", "-crowded", "count=120000 radius=0.005 opacity=0.05 sight=3 ceiling=3", {67, 45}},
      // In floats, a copy of the input's NaN beyond the frame would look like the output's poison.
      {"rain", "-crowded", "count=65536 radius=0.01", {35, 21}, Format::rgba8},
      {"emitter", "", rain, {67, 45}},
      {"frame", "", all, {131, 97}, Format::rgba16f, DepthBuffer{DepthFormat::d32, true}},
      {"frame", "", all, {67, 45}, Format::srgb8},
      {"frame", "-light-rain", all + " splash.age=3 rain.count=900", {67, 45}},
      {"frame", "-no-splash", all + " splash.age=3", {67, 45}, Format::r11g11b10}};
  // These shaders have code of their own for the edge of such a frame.
  for (const auto& [pass, shader, settings] :
       {std::tuple("lens", "lens_tuned", lens), std::tuple("splash", "splash_tuned", splash),
        std::tuple("rain", "streaks_draw_particles", rain)}) {
    for (const Extent size : remainder_sizes(shader)) list.push_back({pass, "-remainder", settings, size});
  }
  return list;
}

template <class Texel>
std::shared_ptr<const Grid<Texel>> surrounded(const Grid<Texel>& inner, Extent margin, Texel outside) {
  const auto texel = [&](std::uint32_t x, std::uint32_t y) {
    return x < inner.width() && y < inner.height() ? inner.at(x, y) : outside;
  };
  return std::make_shared<Grid<Texel>>(
      painted({inner.width() + margin.width, inner.height() + margin.height}, texel));
}

// NaN spoils a filter even at a weight of 0, and a depth of 0 hides everything.
Job in_larger_images(Job job, Extent margin) {
  const float spoiler = info_of(job.format).channels[0].is_float() ? NAN : 1;
  job.drawn = job.frame->size();
  job.frame = surrounded(*job.frame, margin, Rgba{spoiler, spoiler, spoiler, spoiler});
  if (job.depth) job.depth = surrounded(*job.depth, margin, 0.0F);
  return job;
}

Output corner_of(const Output& whole, Extent size) {
  Output corner = Output::blank(whole.name, size, whole.channels, {});
  for (std::size_t y = 0; y < size.height; ++y)
    std::copy_n(&whole.values[y * whole.row_length()], corner.row_length(),
                &corner.values[y * corner.row_length()]);
  return corner;
}

double written_outside(const Output& before, const Output& after, Extent size) {
  double count = 0;
  for (std::size_t i = 0; i < after.values.size(); ++i) {
    const std::size_t pixel = i / after.channels;
    if ((pixel % after.size.width >= size.width || pixel / after.size.width >= size.height) &&
        std::bit_cast<std::uint32_t>(before.values[i]) != std::bit_cast<std::uint32_t>(after.values[i]))
      ++count;
  }
  return count;
}

void draw_in_corner(Trial& trial, const Corner& corner, const std::string& variant) {
  const Pass& pass = find_pass(corner.pass);
  Dice dice("smaller frames");
  const Job job{.settings = parse_settings(corner.settings),
                .format = corner.format,
                .frame = noise_frame(corner.size, corner.format, dice),
                .depth = pass.reads.depth ? noise_depth(corner.size, 10, dice) : nullptr,
                .pages = noise_pages({13, 11}, 2, dice),
                .streaks = noise_streaks({13, 11}, dice),
                .depth_buffer = corner.depth_buffer};
  const std::vector<Output> actual = run_in_corner(trial, pass, variant, job, corner.margin);
  trial.expect_reference(pass, job, pass.reference(job, {precision_of(trial.gpu(), variant), {}, &actual}),
                         actual);
}

}  // namespace

std::vector<Output> run_in_corner(Trial& trial, const Pass& pass, const std::string& variant, const Job& job,
                                  Extent margin) {
  const std::unique_ptr<Prepared> kernel =
      pass.prepare(trial.gpu(), in_larger_images(job, margin), variant, 1);
  if (trial.onlooker != nullptr) trial.onlooker->in_larger_images = true;
  kernel->poison();
  const std::vector<Output> before = kernel->read(0, {});
  const std::vector<Output> after = run_kernel(trial.gpu(), *kernel).outputs;

  // The blur's copies are smaller than the frame, and the reference knows by how much.
  const std::vector<Expected> shapes = pass.reference(job, {.sample{.at_most = 1}});
  std::vector<Output> corners;
  corners.reserve(after.size());
  for (std::size_t stage = 0; stage < after.size(); ++stage) {
    corners.push_back(corner_of(after[stage], shapes.at(stage).size));
    trial.expect_near(fmt::format("the number of values that {} wrote outside the frame", after[stage].name),
                      written_outside(before[stage], after[stage], corners.back().size), 0, 0);
  }
  return corners;
}

void add_smaller_frame_cases(Cases& cases, const SuiteOptions& options) {
  for (const Corner& corner : corners()) {
    if (!options.selects(corner.format)) continue;
    for (const std::string& variant : options.variants_of(find_pass(corner.pass))) {
      if (variant == to_string(Variant::plain)) continue;
      // The labelled ones aim at the tuned shaders.
      if (variant == billboards_variant && !corner.label.empty()) continue;
      cases.push_back({fmt::format("{}/{}/{}/{}/in-larger-images{}", corner.pass, variant,
                                   to_string(corner.size), to_string(corner.format), corner.label),
                       [corner, variant](Trial& trial) { draw_in_corner(trial, corner, variant); },
                       &find_pass(corner.pass)});
    }
  }
}

}  // namespace rainbench::conformance
